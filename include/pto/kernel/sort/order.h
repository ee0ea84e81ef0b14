/* The order of the sorting ops, as integer keys: of two elements, that with the larger key comes
 * first. Both zeros have one key, and so do all NaNs, above infinity's. */
#ifndef PTO_KERNEL_SORT_ORDER_H_
#define PTO_KERNEL_SORT_ORDER_H_

#include "../../simd/cross_lane.h"

typedef struct {
    uint64_t flip;     /* the bits to invert first */
    uint64_t infinity; /* its bits, or 0 for an integer dtype */
} pto_order_;

/* NaN comes first in either direction. */
PTO_INLINE_ pto_order_ pto_order_of_(int dtype, bool descending)
{
    const uint64_t sign = (uint64_t)1 << (8 * pto_size_of_(dtype) - 1);
    pto_order_ order = {descending ? 0 : sign, 0};
    if (!PTO_IS_FLOAT_ID_(dtype))
        order.flip = (PTO_IS_SIGNED_ID_(dtype) ? 0 : sign) ^ (descending ? 0 : ~(uint64_t)0);
    else
        order.infinity = dtype == pto_id_f16_    ? 0x7c00
                         : dtype == pto_id_bf16_ ? 0x7f80
                         : dtype == pto_id_f32_  ? 0x7f800000
                                                 : (uint64_t)0x7ff << 52;
    return order;
}

#define PTO_BODY_ "../../kernel/sort/order.inc"
#include "../../core/instantiate/each_width.h"

#endif
