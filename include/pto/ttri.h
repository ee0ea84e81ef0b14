#ifndef PTO_TTRI_H_
#define PTO_TTRI_H_

#include "core.h"
#include "ops/select.h"

/** pto_ttri(&dst, diagonal, upper[, rows, cols]): make a triangle of ones.
 *
 *      dst[r][c] = (upper ? c >= r + diagonal : c <= r + diagonal) ? 1 : 0
 *
 *  Any dtype. A dynamic dst needs `rows` and `cols`; any other keeps its region.
 */
#define pto_ttri(dst, diagonal, ...)                                                               \
    PTO_TTRI_("pto_ttri", PTO_COUNT_(__VA_ARGS__) - 1, dst, diagonal, __VA_ARGS__, 0, 0, 0)

/** pto_tmask_tri(&dst, &a, diagonal, upper, fill): keep a triangle of a tile.
 *
 *      dst[r][c] = (upper ? c >= r + diagonal : c <= r + diagonal) ? a[r][c] : fill
 *
 *  Any dtype. Both share dtype and valid region.
 */
#define pto_tmask_tri(dst, a, diagonal, upper, fill)                                               \
    do {                                                                                           \
        PTO_ASSERT_UNARY_("pto_tmask_tri", ANY_, dst, a);                                          \
        PTO_ASSERT_INTEGER_ARGUMENT_("pto_tmask_tri", "diagonal", diagonal);                       \
        PTO_ASSERT_SCALAR_("pto_tmask_tri", a, fill);                                              \
        PTO_SELECT_("pto_tmask_tri", dst, PTO_BELOW_DIAGONAL_,                                     \
                    PTO_LEAD_(x, a) && PTO_STORE_(y, a, fill) &&                                   \
                        pto_plan_triangle_(&pto_rule_, (int64_t)(diagonal), upper));               \
    } while (0)

#define PTO_TTRI_(op, given, dst, diagonal, upper, rows, cols, ...)                                \
    do {                                                                                           \
        PTO_ASSERT_WRITABLE_(op, dst);                                                             \
        PTO_ASSERT_VECTOR1_(op, dst);                                                              \
        PTO_ASSERT_INTEGER_ARGUMENT_(op, "diagonal", diagonal);                                    \
        PTO_ASSERT_EXTENTS_(op, dst, given, rows, cols);                                           \
        PTO_SELECT_(op, dst, PTO_BELOW_DIAGONAL_,                                                  \
                    PTO_SIZED_(given, rows, cols) && PTO_STORE_(x, dst, 1) &&                      \
                        pto_plan_triangle_(&pto_rule_, (int64_t)(diagonal), upper));               \
    } while (0)

#endif
