#ifndef PTO_TSEL_H_
#define PTO_TSEL_H_

#include "core.h"
#include "ops/select.h"

/** pto_tsel(&dst, &m, &a, &b): choose between two tiles by a mask.
 *
 *      dst[r][c] = bit c % 8 of m[r][c / 8] ? a[r][c] : b[r][c]
 *
 *  Any dtype. dst, a and b share dtype and valid region. m is a mask as pto_tcmp makes, and may not
 *  overlap dst.
 */
#define pto_tsel(dst, m, a, b)                                                                     \
    do {                                                                                           \
        PTO_ASSERT_BINARY_("pto_tsel", MOVED_, dst, a, b);                                         \
        PTO_ASSERT_POINTER_("pto_tsel", m);                                                        \
        PTO_ASSERT_MASK_FOR_("pto_tsel", m, a);                                                    \
        pto_plan_ pto_op_ = PTO_START_PLAN_("pto_tsel", dst);                                      \
        pto_select_rule_ pto_rule_ = {PTO_BY_MASK_, 0, 0};                                         \
        PTO_RUN_SELECT_(pto_op_, pto_rule_, dst,                                                   \
                        pto_bind_first_(&pto_op_, &pto_op_.x, PTO_OPERAND_(a)) &&                  \
                            pto_bind_same_shape_(&pto_op_, &pto_op_.y, PTO_OPERAND_(b)) &&         \
                            pto_plan_mask_(&pto_op_, PTO_OPERAND_(m)));                            \
    } while (0)

#endif
