/* A permutation of a tensor, reduced to the fewest axes, and a walk over its indices. */
#ifndef PTO_KERNEL_PERMUTATION_H_
#define PTO_KERNEL_PERMUTATION_H_

#include "../core/layout.h"

typedef struct {
    int64_t extent;
    ptrdiff_t dst, src; /* strides in bytes */
} pto_axis_;

/* A copy along axes that ascend by destination stride, which is positive. There are at least two.
 */
typedef struct {
    int rank;
    pto_axis_ axis[PTO_MAX_RANK];
    ptrdiff_t dst, src; /* where it starts, in bytes from the two pointers */
    ptrdiff_t size;
    int64_t count; /* of elements */
} pto_permutation_;

/* A position among the indices, as a byte offset on each side. pto_walk_next_ skips the axes whose
 * bits are set in `held`.
 */
typedef struct {
    int64_t at[PTO_MAX_RANK];
    ptrdiff_t dst, src;
} pto_walk_;

PTO_INLINE_ void pto_start_walk_(pto_walk_ *walk, int rank)
{
    walk->dst = walk->src = 0;
    for (int k = 0; k < rank; k++)
        walk->at[k] = 0;
}

PTO_INLINE_ bool pto_walk_next_(pto_walk_ *walk, int rank, const pto_axis_ *axis, unsigned held)
{
    for (int k = 0; k < rank; k++) {
        if (held >> k & 1)
            continue;
        if (++walk->at[k] < axis[k].extent) {
            walk->dst += axis[k].dst;
            walk->src += axis[k].src;
            return true;
        }
        walk->dst -= (ptrdiff_t)(axis[k].extent - 1) * axis[k].dst;
        walk->src -= (ptrdiff_t)(axis[k].extent - 1) * axis[k].src;
        walk->at[k] = 0;
    }
    return false;
}

PTO_INLINE_ void pto_insert_axis_(pto_permutation_ *p, int64_t extent, ptrdiff_t dst, ptrdiff_t src)
{
    if (dst < 0) {
        p->dst += (ptrdiff_t)(extent - 1) * dst;
        p->src += (ptrdiff_t)(extent - 1) * src;
        dst = -dst;
        src = -src;
    }
    int k = p->rank++;
    for (; k > 0 && p->axis[k - 1].dst > dst; k--) {
        p->axis[k].extent = p->axis[k - 1].extent;
        p->axis[k].dst = p->axis[k - 1].dst;
        p->axis[k].src = p->axis[k - 1].src;
    }
    p->axis[k].extent = extent;
    p->axis[k].dst = dst;
    p->axis[k].src = src;
}

/* Joins each axis that continues the one before it on both sides. */
PTO_INLINE_ void pto_merge_axes_(pto_permutation_ *p)
{
    const int rank = p->rank;
    p->rank = rank > 0;
    for (int k = 1; k < rank; k++) {
        pto_axis_ *const last = &p->axis[p->rank - 1];
        if (p->axis[k].dst == last->dst * last->extent &&
            p->axis[k].src == last->src * last->extent)
            last->extent *= p->axis[k].extent;
        else
            pto_insert_axis_(p, p->axis[k].extent, p->axis[k].dst, p->axis[k].src);
    }
    for (; p->rank < 2; p->rank++) {
        p->axis[p->rank].extent = 1;
        p->axis[p->rank].dst = p->axis[p->rank].src = p->size;
    }
}

#endif
