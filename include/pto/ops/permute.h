/* pto_tpermute: its checks and dispatch. */
#ifndef PTO_OPS_PERMUTE_H_
#define PTO_OPS_PERMUTE_H_

#include "../core/check/static.h"
#include "../kernel/backend.h"
#include "window.h"
#include PTO_PERMUTE_KERNELS_

/* The length of perm is known only if it is an array. */
#define PTO_PERM_BYTES_(perm)                                                                      \
    (PTO_IS_ARRAY_(perm) ? sizeof(__typeof__(perm)) : PTO_MAX_RANK * sizeof(int))

PTO_INLINE_ bool pto_check_axes_(pto_site_ site, const pto_layout *dst, const pto_layout *src,
                                 const int *perm, int perm_length)
{
    if (!pto_check_layout_(site, dst) || !pto_check_layout_(site, src))
        return false;
    PTO_REQUIRE_(site, perm, "perm is a null pointer");
    PTO_REQUIRE_(site, dst->rank == src->rank,
                 "the destination has rank %ld and the source rank %ld", (int64_t)dst->rank,
                 (int64_t)src->rank);
    PTO_REQUIRE_(site, perm_length >= src->rank, "perm has length %ld, but the rank is %ld",
                 (int64_t)perm_length, (int64_t)src->rank);
    unsigned seen = 0;
    for (int k = 0; k < src->rank; k++) {
        PTO_REQUIRE_(site, perm[k] >= -src->rank && perm[k] < src->rank,
                     "perm is no permutation: perm[%ld] is %ld, but the rank is %ld", (int64_t)k,
                     (int64_t)perm[k], (int64_t)src->rank);
        const int axis = (perm[k] + src->rank) % src->rank;
        PTO_REQUIRE_(site, !(seen >> axis & 1), "perm is no permutation: it names axis %ld twice",
                     (int64_t)axis);
        seen |= 1U << axis;
    }
    for (int k = 0; k < src->rank; k++) {
        const int axis = (perm[k] + src->rank) % src->rank;
        PTO_REQUIRE_(
            site, dst->shape[k] == src->shape[axis],
            "the shapes do not match perm: destination axis %ld has extent %ld, but source "
            "axis %ld has %ld",
            (int64_t)k, dst->shape[k], (int64_t)axis, src->shape[axis]);
    }
    return true;
}

PTO_INLINE_ bool pto_sides_overlap_(const pto_permutation_ *p, uintptr_t dst, uintptr_t src)
{
    pto_range_ to = pto_element_range_(dst + (uintptr_t)p->dst, p->size);
    pto_range_ from = pto_element_range_(src + (uintptr_t)p->src, p->size);
    for (int k = 0; k < p->rank; k++) {
        to = pto_widen_range_(to, p->axis[k].dst, p->axis[k].extent);
        from = pto_widen_range_(from, p->axis[k].src, p->axis[k].extent);
    }
    if (!pto_ranges_overlap_(to, from))
        return false;
    pto_terms_ terms;
    terms.count = 0;
    pto_add_term_(&terms, 1, 2 * (uint64_t)p->size - 2);
    for (int k = 0; k < p->rank; k++) {
        pto_add_term_(&terms, pto_magnitude_(p->axis[k].dst), (uint64_t)p->axis[k].extent - 1);
        pto_add_term_(&terms, pto_magnitude_(p->axis[k].src), (uint64_t)p->axis[k].extent - 1);
    }
    return pto_terms_reach_(&terms, from.last - to.first);
}

/* Whether each axis steps over all the axes before it, which rules out repeats without a search. */
PTO_INLINE_ bool pto_axes_nest_(const pto_permutation_ *p)
{
    int64_t span = p->size;
    for (int k = 0; k < p->rank; k++) {
        if (p->axis[k].extent > 1 && p->axis[k].dst < span)
            return false;
        span += p->axis[k].dst * (p->axis[k].extent - 1);
    }
    return true;
}

/* On success p->count is 0 if there is nothing to copy. */
PTO_NOINLINE_PRINTER_ bool pto_plan_permutation_(pto_site_ site, pto_permutation_ *p,
                                                 ptrdiff_t size, uintptr_t dst,
                                                 const pto_layout *to, uintptr_t src,
                                                 const pto_layout *from, const int *perm,
                                                 int perm_length)
{
    if (!pto_check_axes_(site, to, from, perm, perm_length))
        return false;
    p->dst = pto_in_bytes_(to->offset, size);
    p->src = pto_in_bytes_(from->offset, size);
    p->count = 1;
    for (int k = 0; k < to->rank; k++)
        p->count = (int64_t)pto_span_product_((uint64_t)p->count, (uint64_t)to->shape[k]);
    if (p->count == 0)
        return true;
    PTO_REQUIRE_(site, dst && src, "a tensor of %ld elements is a null pointer", p->count);
    PTO_REQUIRE_(site, (uint64_t)p->count < PTO_MAX_SPAN_,
                 "the tensors have 2^58 elements or more");

    p->rank = 0;
    p->size = size;
    for (int k = 0; k < to->rank; k++) {
        if (!pto_check_written_axis_(site, to, k))
            return false;
        if (to->shape[k] > 1)
            pto_insert_axis_(p, to->shape[k], pto_in_bytes_(to->stride[k], size),
                             pto_in_bytes_(from->stride[(perm[k] + to->rank) % to->rank], size));
    }
    pto_merge_axes_(p);
    PTO_REQUIRE_(site, pto_axes_nest_(p) || !pto_repeats_elements_(to->rank, to->shape, to->stride),
                 "the destination overlaps itself: its strides put two elements in one place");
    PTO_REQUIRE_(site, !pto_sides_overlap_(p, dst, src), "the destination overlaps the source");
    return true;
}

#define PTO_BODY_ "../../ops/permute.inc"
#include "../core/instantiate/each_width.h"

#endif
