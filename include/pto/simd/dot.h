/* Integer dot products on vectors. Each adds, to a 32-bit lane of `sum`, the products of the narrow
 * numbers in that lane of the factors. Sums wrap.
 */
#ifndef PTO_SIMD_DOT_H_
#define PTO_SIMD_DOT_H_

#include "resize.h"

/* PTO_NATIVE_DOT_8_ multiplies four bytes by four signed bytes. If it takes the first as unsigned,
 * PTO_DOT_8_BIAS_ is the 128 that makes them so, and otherwise 0. */
#ifdef PTO_NATIVE_DOT_8_
#define PTO_HAS_DOT_8_ 1
#else
#define PTO_HAS_DOT_8_ 0
#define PTO_DOT_8_BIAS_ 0
#endif

/* PTO_NATIVE_DOT_U8_ multiplies four unsigned bytes by four bytes, which it takes as signed unless
 * PTO_DOT_U8_BIAS_ is 128. */
#ifndef PTO_NATIVE_DOT_U8_
#define PTO_DOT_U8_BIAS_ 0
#endif
#if defined(PTO_NATIVE_DOT_U8_) || PTO_DOT_8_BIAS_
#define PTO_HAS_DOT_U8_ 1
#else
#define PTO_HAS_DOT_U8_ 0
#endif

/* As pto_load_as_f32_, but it also takes i8, which becomes i32. It is for factors, which are always
 * in memory: an op on a tile that could stay in registers would be slower with it. */
PTO_INLINE_ pto_reg_u32_ pto_load_factors_(int dtype, const char *p, ptrdiff_t count)
{
#if defined(PTO_NATIVE_LOAD_F16_) && !defined(PTO_SANITIZED_)
    if (count == pto_lanes_u32_ && dtype != pto_id_f32_) {
        pto_reg_u32_ wide;
        if (dtype == pto_id_i8_)
            PTO_NATIVE_LOAD_I8_(wide, p);
        else if (dtype == pto_id_f16_)
            PTO_NATIVE_LOAD_F16_(wide, p);
        else
            PTO_NATIVE_LOAD_U16_(wide, p);
        return dtype == pto_id_bf16_ ? wide << 16 : wide;
    }
#endif
    return dtype == pto_id_i8_ ? pto_load_extended_(p, count, 1, true)
                               : (pto_reg_u32_)pto_load_as_f32_(dtype, p, count);
}

/* The low or the high byte of each 16-bit lane, extended to that lane. */
PTO_INLINE_ pto_reg_u32_ pto_extend_bytes_(bool high, bool is_signed, pto_reg_u32_ v)
{
    const pto_reg_u16_ top = high ? (pto_reg_u16_)v : (pto_reg_u16_)v << 8;
    return is_signed ? (pto_reg_u32_)((pto_reg_i16_)top >> 8) : (pto_reg_u32_)(top >> 8);
}

/* Two i16 by two i16. */
PTO_INLINE_ pto_reg_u32_ pto_dot_16_(pto_reg_u32_ sum, pto_reg_u32_ a, pto_reg_u32_ b)
{
#ifdef PTO_NATIVE_DOT_16_
    PTO_NATIVE_DOT_16_(sum, a, b);
    return sum;
#else
    return sum + (pto_reg_u32_)(((pto_reg_i32_)a >> 16) * ((pto_reg_i32_)b >> 16)) +
           (pto_reg_u32_)(((pto_reg_i32_)(a << 16) >> 16) * ((pto_reg_i32_)(b << 16) >> 16));
#endif
}

/* Four bytes by four i8. Without PTO_HAS_DOT_8_, `codes` must be below 16, the sum is kept as two
 * i16, which have room for eight calls, and pto_finish_dot_8_ joins them. */
PTO_INLINE_ pto_reg_u32_ pto_dot_8_(pto_reg_u32_ sum, pto_reg_u32_ codes, pto_reg_u32_ bytes)
{
#if PTO_HAS_DOT_8_
    PTO_NATIVE_DOT_8_(sum, codes, bytes);
    return sum;
#elif defined(PTO_NATIVE_DOT_8_PAIRS_)
    pto_reg_u16_ pairs;
    PTO_NATIVE_DOT_8_PAIRS_(pairs, codes, bytes);
    return (pto_reg_u32_)((pto_reg_u16_)sum + pairs);
#else
    const pto_reg_u16_ both = (pto_reg_u16_)codes;
    return (pto_reg_u32_)((pto_reg_u16_)sum +
                          (both & 0xff) * (pto_reg_u16_)pto_extend_bytes_(false, true, bytes) +
                          (both >> 8) * (pto_reg_u16_)pto_extend_bytes_(true, true, bytes));
#endif
}

/* Four u8 by four i8 that have PTO_DOT_U8_BIAS_ added. It needs PTO_HAS_DOT_U8_. */
PTO_INLINE_ pto_reg_u32_ pto_dot_u8_(pto_reg_u32_ sum, pto_reg_u32_ a, pto_reg_u32_ b)
{
#ifdef PTO_NATIVE_DOT_U8_
    PTO_NATIVE_DOT_U8_(sum, a, b);
    return sum;
#else
    return pto_dot_8_(sum, a, b);
#endif
}

PTO_INLINE_ pto_reg_u32_ pto_finish_dot_8_(pto_reg_u32_ sum)
{
    return PTO_HAS_DOT_8_ ? sum : pto_dot_16_(pto_splat_u32_(0), sum, pto_splat_u32_(0x10001));
}

#endif
