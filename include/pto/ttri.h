#ifndef PTO_TTRI_H_
#define PTO_TTRI_H_

#include "core.h"
#include "ops/select.h"

/** pto_ttri(&dst, diagonal, upper[, rows, cols]): make a triangle of ones.
 *
 *      dst[r][c] = (upper ? c >= r + diagonal : c <= r + diagonal) ? 1 : 0
 *
 *  Any dtype but 4-bit pairs. A dynamic dst needs `rows` and `cols`; any other keeps its region.
 */
#define pto_ttri(dst, diagonal, ...)                                                               \
    PTO_TTRI_("pto_ttri", PTO_COUNT_(__VA_ARGS__) - 1, dst, diagonal, __VA_ARGS__, 0, 0, 0)

/** pto_tmask_tri(&dst, &a, diagonal, upper, fill): keep a triangle of a tile.
 *
 *      dst[r][c] = (upper ? c >= r + diagonal : c <= r + diagonal) ? a[r][c] : fill
 *
 *  Any dtype but 4-bit pairs. Both share dtype and valid region.
 */
#define pto_tmask_tri(dst, a, diagonal, upper, fill)                                               \
    do {                                                                                           \
        PTO_ASSERT_POINTWISE1_("pto_tmask_tri", MOVED_, dst, a);                                   \
        PTO_ASSERT_NO_PAIRS_("pto_tmask_tri", a);                                                  \
        PTO_ASSERT_INTEGER_ARGUMENT_("pto_tmask_tri", "diagonal", diagonal);                       \
        PTO_ASSERT_SCALAR_("pto_tmask_tri", a, fill);                                              \
        pto_plan_ pto_op_ = PTO_START_PLAN_("pto_tmask_tri", dst);                                 \
        pto_select_rule_ pto_rule_ = {PTO_BELOW_DIAGONAL_, 0, 0};                                  \
        PTO_RUN_SELECT_(pto_op_, pto_rule_, dst,                                                   \
                        pto_bind_first_(&pto_op_, &pto_op_.x, PTO_OPERAND_(a)) &&                  \
                            pto_bind_scalar_(&pto_op_, &pto_op_.y, PTO_STORED_SCALAR_(a, fill)) && \
                            pto_plan_triangle_(&pto_rule_, (int64_t)(diagonal), upper));           \
    } while (0)

#define PTO_TTRI_(op, given, dst, diagonal, upper, rows, cols, ...)                                \
    do {                                                                                           \
        PTO_ASSERT_WRITABLE_(op, dst);                                                             \
        PTO_ASSERT_VECTOR_OR_FRAGMENT1_(op, dst);                                                  \
        PTO_ASSERT_NO_PAIRS_(op, dst);                                                             \
        PTO_ASSERT_INTEGER_ARGUMENT_(op, "diagonal", diagonal);                                    \
        PTO_ASSERT_EXTENTS_(op, dst, given, rows, cols);                                           \
        pto_plan_ pto_op_ = PTO_START_PLAN_(op, dst);                                              \
        pto_select_rule_ pto_rule_ = {PTO_BELOW_DIAGONAL_, 0, 0};                                  \
        PTO_RUN_SELECT_(                                                                           \
            pto_op_, pto_rule_, dst,                                                               \
            pto_bind_extents_(&pto_op_, (given) > 0, (int64_t)(rows), (int64_t)(cols)) &&          \
                pto_bind_scalar_(&pto_op_, &pto_op_.x, PTO_STORED_SCALAR_(dst, 1)) &&              \
                pto_plan_triangle_(&pto_rule_, (int64_t)(diagonal), upper));                       \
    } while (0)

#endif
