#ifndef PTO_TSELS_H_
#define PTO_TSELS_H_

#include "core.h"
#include "ops/select.h"

/** pto_tsels(&dst, &m, &a, s): choose between a tile and a scalar by a mask.
 *
 *      dst[r][c] = bit c % 8 of m[r][c / 8] ? a[r][c] : s
 *
 *  Any dtype. dst and a share dtype and valid region. m is a mask as pto_tcmp makes, and may not
 *  overlap dst.
 */
#define pto_tsels(dst, m, a, s)                                                                    \
    do {                                                                                           \
        PTO_ASSERT_UNARY_("pto_tsels", MOVED_, dst, a);                                            \
        PTO_ASSERT_POINTER_("pto_tsels", m);                                                       \
        PTO_ASSERT_MASK_FOR_("pto_tsels", m, a);                                                   \
        PTO_ASSERT_SCALAR_("pto_tsels", a, s);                                                     \
        pto_plan_ pto_op_ = PTO_START_PLAN_("pto_tsels", dst);                                     \
        pto_select_rule_ pto_rule_ = {PTO_BY_MASK_, 0, 0};                                         \
        PTO_RUN_SELECT_(pto_op_, pto_rule_, dst,                                                   \
                        pto_bind_first_(&pto_op_, &pto_op_.x, PTO_OPERAND_(a)) &&                  \
                            pto_bind_scalar_(&pto_op_, &pto_op_.y, PTO_STORED_SCALAR_(a, s)) &&    \
                            pto_plan_mask_(&pto_op_, PTO_OPERAND_(m)));                            \
    } while (0)

#endif
