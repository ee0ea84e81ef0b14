/* What common/resize.h has, for one lane. */
#ifndef PTO_SIMD_SCALAR_RESIZE_H_
#define PTO_SIMD_SCALAR_RESIZE_H_

#include "lanes.h"

PTO_INLINE_ uint32_t pto_load_extended_(PTO_LOCAL const char *p, ptrdiff_t count, ptrdiff_t size,
                                        bool is_signed)
{
    if (size == 4)
        return pto_load_u32_(p, count);
    if (size == 2)
        return is_signed ? (uint32_t)pto_load_i16_(p, count) : pto_load_u16_(p, count);
    return is_signed ? (uint32_t)pto_load_i8_(p, count) : pto_load_u8_(p, count);
}

PTO_INLINE_ void pto_store_truncated_(PTO_LOCAL char *p, uint32_t v, ptrdiff_t count,
                                      ptrdiff_t size)
{
    if (size == 4)
        pto_store_u32_(p, v, count);
    else if (size == 2)
        pto_store_u16_(p, (uint16_t)v, count);
    else
        pto_store_u8_(p, (uint8_t)v, count);
}

PTO_INLINE_ uint64_t pto_extend_32_(uint32_t v, bool is_signed)
{
    return is_signed ? (uint64_t)(int32_t)v : v;
}

#define pto_truncate_64_(v) ((uint32_t)(v))
#define pto_widen_f32_(v) ((double)(v))
#define pto_narrow_f64_(v) ((float)(v))

PTO_INLINE_ uint32_t pto_half_bits_(int dtype, float v)
{
    return dtype == pto_id_f16_ ? pto_f16_from_f32(v).bits : pto_bf16_from_f32(v).bits;
}

PTO_INLINE_ float pto_half_value_(int dtype, uint32_t bits)
{
    const pto_f16 narrow = {(uint16_t)bits};
    return dtype == pto_id_f16_ ? pto_f16_to_f32(narrow) : pto_f32_of_bits_(bits << 16);
}

#endif
