/* Whether two sets of strided elements share a byte, exactly: interleaved ranges do not count.
 *
 * The question is whether sum(stride[k] * x[k]) = target has a solution with 0 <= x[k] <= most[k].
 * Terms that continue one another are merged first, which leaves usual cases almost no search.
 */
#ifndef PTO_CORE_CHECK_OVERLAP_H_
#define PTO_CORE_CHECK_OVERLAP_H_

#include "../layout.h"

/* The general problem is NP-complete. A search this long gives up and assumes an overlap. */
#define PTO_OVERLAP_EFFORT_ (1L << 24)
#define PTO_MAX_TERMS_ (2 * PTO_MAX_RANK + 1)

typedef struct {
    int count;
    uint64_t stride[PTO_MAX_TERMS_]; /* ascending */
    uint64_t most[PTO_MAX_TERMS_];
} pto_terms_;

PTO_NOINLINE_ void pto_add_term_(pto_terms_ *terms, uint64_t stride, uint64_t most)
{
    if (stride == 0 || most == 0)
        return;
    int k = terms->count++;
    for (; k > 0 && terms->stride[k - 1] > stride; k--) {
        terms->stride[k] = terms->stride[k - 1];
        terms->most[k] = terms->most[k - 1];
    }
    terms->stride[k] = stride;
    terms->most[k] = most;
}

PTO_INLINE_ void pto_merge_terms_(pto_terms_ *terms)
{
    int last = 0;
    for (int k = 1; k < terms->count; k++) {
        const uint64_t ratio = terms->stride[k] / terms->stride[last];
        if (terms->stride[k] % terms->stride[last] == 0 && ratio <= terms->most[last] + 1) {
            terms->most[last] += ratio * terms->most[k];
        } else {
            last++;
            terms->stride[last] = terms->stride[k];
            terms->most[last] = terms->most[k];
        }
    }
    terms->count = last + 1;
}

PTO_INLINE_ uint64_t pto_gcd_(uint64_t a, uint64_t b)
{
    while (b) {
        const uint64_t rest = a % b;
        a = b;
        b = rest;
    }
    return a;
}

/* Depth first from the largest stride, with its own stack, as OpenCL has no recursion. */
PTO_NOINLINE_ bool pto_terms_reach_(pto_terms_ *terms, uint64_t target)
{
    if (terms->count == 0)
        return target == 0;
    pto_merge_terms_(terms);

    uint64_t reach[PTO_MAX_TERMS_], divisor[PTO_MAX_TERMS_]; /* of terms 0..k */
    for (int k = 0; k < terms->count; k++) {
        reach[k] = terms->stride[k] * terms->most[k] + (k ? reach[k - 1] : 0);
        divisor[k] = pto_gcd_(terms->stride[k], k ? divisor[k - 1] : 0);
    }

    uint64_t left[PTO_MAX_TERMS_], untried[PTO_MAX_TERMS_];
    int k = terms->count;
    for (long effort = 0; effort < PTO_OVERLAP_EFFORT_; effort++) {
        if (target <= reach[k - 1] && target % divisor[k - 1] == 0) {
            if (--k == 0)
                return true;
            const uint64_t fits = target / terms->stride[k];
            left[k] = target;
            untried[k] = (fits < terms->most[k] ? fits : terms->most[k]) + 1;
        }
        /* Smaller multiples only leave more, so a level ends once the rest cannot reach it. */
        while (k < terms->count &&
               (untried[k] == 0 || left[k] - (untried[k] - 1) * terms->stride[k] > reach[k - 1]))
            k++;
        if (k == terms->count)
            return false;
        target = left[k] - --untried[k] * terms->stride[k];
    }
    return true;
}

/* The bytes from the lowest to the highest of a non-empty set of elements. */
typedef struct {
    uintptr_t first, last;
} pto_range_;

PTO_INLINE_ pto_range_ pto_element_range_(uintptr_t address, ptrdiff_t size)
{
    const pto_range_ range = {address, address + (uintptr_t)size - 1};
    return range;
}

PTO_INLINE_ pto_range_ pto_widen_range_(pto_range_ range, ptrdiff_t stride, int64_t extent)
{
    const uintptr_t distance = (uintptr_t)stride * (uintptr_t)(extent - 1);
    range.first += stride < 0 ? distance : 0;
    range.last += stride < 0 ? 0 : distance;
    return range;
}

PTO_INLINE_ bool pto_ranges_overlap_(pto_range_ a, pto_range_ b)
{
    return a.first <= b.last && b.first <= a.last;
}

/* Whether two indices of a non-empty tensor name one element. */
PTO_NOINLINE_ bool pto_repeats_elements_(int rank, const int64_t *shape, const int64_t *stride)
{
    /* Let k be the first axis on which they differ; later axes may differ in either direction. */
    for (int k = 0; k < rank; k++) {
        if (shape[k] < 2)
            continue;
        const uint64_t least = pto_magnitude_(stride[k]);
        uint64_t middle = 0;
        pto_terms_ terms;
        terms.count = 0;
        pto_add_term_(&terms, least, (uint64_t)shape[k] - 2);
        for (int later = k + 1; later < rank; later++) {
            pto_add_term_(&terms, pto_magnitude_(stride[later]), 2 * ((uint64_t)shape[later] - 1));
            middle += pto_magnitude_(stride[later]) * ((uint64_t)shape[later] - 1);
        }
        if (middle >= least && pto_terms_reach_(&terms, middle - least))
            return true;
    }
    return false;
}

#endif
