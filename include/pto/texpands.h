#ifndef PTO_TEXPANDS_H_
#define PTO_TEXPANDS_H_

#include "core.h"
#include "ops/select.h"

/** pto_texpands(&dst, s[, rows, cols]): fill a tile with a scalar.
 *
 *      dst[r][c] = s
 *
 *  Any dtype. A dynamic dst needs `rows` and `cols`; any other keeps its region.
 */
#define pto_texpands(dst, ...)                                                                     \
    PTO_TEXPANDS_("pto_texpands", PTO_COUNT_(__VA_ARGS__) - 1, dst, __VA_ARGS__, 0, 0, 0)

#define PTO_TEXPANDS_(op, given, dst, s, rows, cols, ...)                                          \
    do {                                                                                           \
        PTO_ASSERT_WRITABLE_(op, dst);                                                             \
        PTO_ASSERT_VECTOR_OR_FRAGMENT1_(op, dst);                                                  \
        PTO_ASSERT_SCALAR_(op, dst, s);                                                            \
        PTO_ASSERT_EXTENTS_(op, dst, given, rows, cols);                                           \
        pto_plan_ pto_op_ = PTO_START_PLAN_(op, dst);                                              \
        pto_select_rule_ pto_rule_ = {PTO_TAKE_Y_, 0, 0};                                          \
        PTO_RUN_SELECT_(                                                                           \
            pto_op_, pto_rule_, dst,                                                               \
            pto_bind_extents_(&pto_op_, (given) > 0, (int64_t)(rows), (int64_t)(cols)) &&          \
                pto_bind_scalar_(&pto_op_, &pto_op_.y, PTO_STORED_SCALAR_(dst, s)));               \
    } while (0)

#endif
