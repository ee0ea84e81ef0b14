#ifndef PTO_MSCATTER_H_
#define PTO_MSCATTER_H_

#include "core.h"
#include "ops/mscatter.h"

/** pto_mscatter(memory, &layout, &a, &x[, combine]): scatter rows into a matrix.
 *
 *      memory[x[r]][c] = a[r][c]
 *
 *  Any dtype and strides; x is one column or one row of i32, u32 or i64, with an index for each row
 *  of a. combine is PTO_SET (the default), PTO_ADD, PTO_MAX or PTO_MIN. Rows go in order, so equal
 *  indices combine or the last wins. It is not atomic. The matrix may not overlap a or x. A
 *  storage dtype takes no `combine`.
 */
#define pto_mscatter(memory, layout, a, ...)                                                       \
    PTO_CHECKED_SCATTER_("pto_mscatter", true, PTO_COUNT_(__VA_ARGS__) - 1, memory, layout, a,     \
                         __VA_ARGS__, PTO_SET, 0)

/** pto_mscatter_mode(memory, &layout, &a, &x, range[, combine]): the same, for indices that may be
 *  out of range.
 *
 *      as pto_mscatter, or nothing
 *
 *  range is PTO_RANGE_CHECK, PTO_RANGE_CLAMP, PTO_RANGE_WRAP or PTO_RANGE_SKIP.
 */
#define pto_mscatter_mode(memory, layout, a, x, ...)                                               \
    PTO_MSCATTER_("pto_mscatter_mode", true, PTO_COUNT_(__VA_ARGS__) - 1, memory, layout, a, x,    \
                  __VA_ARGS__, PTO_SET, 0)

/** pto_mscatter_elem(memory, &layout, &a, &x[, combine]): scatter elements into a tensor.
 *
 *      element x[r][c] of the tensor, in row-major order = a[r][c]
 *
 *  As pto_mscatter, for any rank; x has a's region.
 */
#define pto_mscatter_elem(memory, layout, a, ...)                                                  \
    PTO_CHECKED_SCATTER_("pto_mscatter_elem", false, PTO_COUNT_(__VA_ARGS__) - 1, memory, layout,  \
                         a, __VA_ARGS__, PTO_SET, 0)

/** pto_mscatter_elem_mode(memory, &layout, &a, &x, range[, combine]): the same, for indices that
 *  may be out of range.
 *
 *      as pto_mscatter_elem, or nothing
 *
 *  range is PTO_RANGE_CHECK, PTO_RANGE_CLAMP, PTO_RANGE_WRAP or PTO_RANGE_SKIP.
 */
#define pto_mscatter_elem_mode(memory, layout, a, x, ...)                                          \
    PTO_MSCATTER_("pto_mscatter_elem_mode", false, PTO_COUNT_(__VA_ARGS__) - 1, memory, layout, a, \
                  x, __VA_ARGS__, PTO_SET, 0)

#endif
