#ifndef PTO_TFILLPAD_H_
#define PTO_TFILLPAD_H_

#include "core.h"
#include "ops/select.h"

/** pto_tfillpad(&dst, &a, pad): copy a tile, and pad it to the capacity of dst.
 *
 *      dst[r][c] = (r, c) is in a's valid region ? a[r][c] : pad
 *
 *  Any dtype, which both share. dst must have room for a's region, and becomes fully valid; a view
 *  must be so already. dst may be a.
 */
#define pto_tfillpad(dst, a, pad)                                                                  \
    do {                                                                                           \
        PTO_ASSERT_UNARY_TYPES_("pto_tfillpad", dst, a);                                           \
        PTO_ASSERT_FITS_IN_("pto_tfillpad", a, dst);                                               \
        PTO_ASSERT_SCALAR_("pto_tfillpad", dst, pad);                                              \
        pto_plan_ pto_op_ = PTO_START_PLAN_("pto_tfillpad", dst);                                  \
        pto_select_rule_ pto_rule_ = {PTO_WITHIN_SOURCE_, 0, 0};                                   \
        PTO_RUN_SELECT_(pto_op_, pto_rule_, dst,                                                   \
                        pto_plan_padding_(&pto_op_, &pto_rule_, PTO_OPERAND_(a)) &&                \
                            pto_bind_scalar_(&pto_op_, &pto_op_.y, PTO_STORED_SCALAR_(dst, pad))); \
    } while (0)

#endif
