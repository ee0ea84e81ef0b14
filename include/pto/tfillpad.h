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
        PTO_ASSERT_WRITABLE_("pto_tfillpad", dst);                                                 \
        PTO_ASSERT_POINTER_("pto_tfillpad", a);                                                    \
        PTO_ASSERT_SAME_DTYPE2_("pto_tfillpad", dst, a);                                           \
        PTO_ASSERT_VECTOR2_("pto_tfillpad", dst, a);                                               \
        PTO_ASSERT_FITS_IN_("pto_tfillpad", a, dst);                                               \
        PTO_ASSERT_SCALAR_("pto_tfillpad", dst, pad);                                              \
        PTO_SELECT_("pto_tfillpad", dst, PTO_WITHIN_SOURCE_,                                       \
                    pto_plan_padding_(&pto_op_, &pto_rule_, PTO_OPERAND_(a)) &&                    \
                        PTO_STORE_(y, dst, pad));                                                  \
    } while (0)

#endif
