#ifndef PTO_TTOPK_H_
#define PTO_TTOPK_H_

#include "core.h"
#include "ops/topk.h"

/** pto_ttopk(&values, &indices, &a[, k]): find the k largest of each row, the largest first.
 *
 *      values[r][j] = a[r][indices[r][j]]
 *
 *  Any dtype, which values and a share; indices is i32 or u32. Ties go to the lower index, -0 ties
 *  with +0, and every NaN is above infinity. Both results take a's rows x k, and none may overlap.
 *  k is from 0 to a's columns. A dynamic `values` needs it; for any other it is the width.
 */
#define pto_ttopk(values, indices, ...)                                                            \
    PTO_TTOPK_("pto_ttopk", PTO_TUNED_TOPK_(values, __VA_ARGS__, ~), PTO_COUNT_(__VA_ARGS__) - 1,  \
               values, indices, __VA_ARGS__, 0, 0)

/** The same, by one of PTO_TTOPK_VARIANTS. */
#define pto_ttopk_with(variant, values, indices, ...)                                              \
    PTO_TTOPK_("pto_ttopk_with", variant, PTO_COUNT_(__VA_ARGS__) - 1, values, indices,            \
               __VA_ARGS__, 0, 0)

#endif
