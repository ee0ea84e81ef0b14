/* Moves between lanes of different widths. 64-bit lanes pair with the first half of 32-bit ones. */
#ifndef PTO_SIMD_COMMON_RESIZE_H_
#define PTO_SIMD_COMMON_RESIZE_H_

#include "transpose.h"

#define PTO_LOW_PART_IS_ODD_ (__BYTE_ORDER__ != __ORDER_LITTLE_ENDIAN__)

typedef PTO_VECTOR_OF_(float, PTO_VEC_BYTES_ / 2) pto_half_the_floats_;

/* Integers of 1, 2 or 4 bytes, each in a 32-bit lane. */
PTO_INLINE_ pto_reg_u32_ pto_load_extended_(const char *p, ptrdiff_t count, ptrdiff_t size,
                                            bool is_signed)
{
    if (size == 4)
        return pto_load_u32_(p, count);
    if (size == 2) {
        const pto_reg_u32_ wide = pto_widen_16_(pto_load_halves_(p, count));
        return is_signed ? (pto_reg_u32_)((pto_reg_i32_)(wide << 16) >> 16) : wide;
    }
#ifdef PTO_NATIVE_WIDEN_8_
    return PTO_NATIVE_WIDEN_8_(pto_load_bytes128_(p, count), is_signed);
#else
    const pto_reg_u8_ bytes = pto_load_u8_(p, count);
    const pto_reg_u16_ twice = (pto_reg_u16_)pto_zip_8_(false, bytes, bytes);
    const pto_reg_u32_ copies = (pto_reg_u32_)pto_zip_16_(false, twice, twice);
    return is_signed ? (pto_reg_u32_)((pto_reg_i32_)copies >> 24) : copies >> 24;
#endif
}

PTO_INLINE_ void pto_store_truncated_(char *p, pto_reg_u32_ v, ptrdiff_t count, ptrdiff_t size)
{
    if (size == 4) {
        pto_store_u32_(p, v, count);
    } else if (size == 2) {
        pto_store_halves_(p, pto_narrow_32_(v & 0xffff), count);
    } else {
#ifdef PTO_NATIVE_NARROW_8_
        pto_vec128_ bytes;
        PTO_NATIVE_NARROW_8_(bytes, v);
        pto_store_bytes128_(p, bytes, count);
#else
        const pto_reg_u8_ pairs =
            (pto_reg_u8_)pto_unzip_16_(PTO_LOW_PART_IS_ODD_, (pto_reg_u16_)v, (pto_reg_u16_)v);
        pto_store_u8_(p, pto_unzip_8_(PTO_LOW_PART_IS_ODD_, pairs, pairs), count);
#endif
    }
}

PTO_INLINE_ pto_reg_u64_ pto_extend_32_(pto_reg_u32_ v, bool is_signed)
{
    const pto_reg_u32_ high = is_signed ? (pto_reg_u32_)((pto_reg_i32_)v >> 31) : pto_splat_u32_(0);
    return (pto_reg_u64_)(PTO_LOW_PART_IS_ODD_ ? pto_zip_32_(false, high, v)
                                               : pto_zip_32_(false, v, high));
}

PTO_INLINE_ pto_reg_u32_ pto_truncate_64_(pto_reg_u64_ v)
{
    return pto_unzip_32_(PTO_LOW_PART_IS_ODD_, (pto_reg_u32_)v, (pto_reg_u32_)v);
}

PTO_INLINE_ pto_reg_f64_ pto_widen_f32_(pto_reg_f32_ v)
{
    return __builtin_convertvector((pto_half_the_floats_)pto_half_of_((pto_vec_)v, 0),
                                   pto_reg_f64_);
}

PTO_INLINE_ pto_reg_f32_ pto_narrow_f64_(pto_reg_f64_ v)
{
    const pto_halves_ narrow = (pto_halves_) __builtin_convertvector(v, pto_half_the_floats_);
    return (pto_reg_f32_)pto_join_halves_(narrow, narrow);
}

/* The nearest f16 or bf16 as bits, and back. */

PTO_INLINE_ pto_reg_u32_ pto_half_bits_(int dtype, pto_reg_f32_ v)
{
    return pto_widen_16_(dtype == pto_id_f16_ ? pto_narrow_f16_(v) : pto_narrow_bf16_(v));
}

PTO_INLINE_ pto_reg_f32_ pto_half_value_(int dtype, pto_reg_u32_ bits)
{
    return dtype == pto_id_f16_ ? pto_widen_f16_(pto_narrow_32_(bits & 0xffff))
                                : (pto_reg_f32_)(bits << 16);
}

#endif
