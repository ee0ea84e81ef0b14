/* Between f32 lanes and the codes of minifloats, which core/narrow.h describes. */
#ifndef PTO_KERNEL_MATH_MINIFLOAT_H_
#define PTO_KERNEL_MATH_MINIFLOAT_H_

#include "../../core/narrow.h"
#include "../../simd/pack.h"
#include "cast.h"

PTO_INLINE_ pto_reg_f32_ pto_splat_f32_bits_(uint32_t bits)
{
    return pto_of_bits_f32_(pto_splat_u32_(bits));
}

/* The larger or smaller of two magnitudes, compared by their bits, so that NaN is the largest. */
PTO_INLINE_ pto_reg_f32_ pto_minmax_size_(bool larger, pto_reg_f32_ a, pto_reg_f32_ b)
{
#ifdef PTO_NATIVE_MINMAX_BITS_
    if (larger)
        PTO_NATIVE_MINMAX_BITS_("max", a, b);
    else
        PTO_NATIVE_MINMAX_BITS_("min", a, b);
    return a;
#else
    return pto_of_bits_f32_((pto_reg_u32_)pto_minmax_i32_(larger, (pto_reg_i32_)pto_bits_f32_(a),
                                                          (pto_reg_i32_)pto_bits_f32_(b)));
#endif
}

PTO_INLINE_ pto_reg_f32_ pto_size_of_code_(pto_minifloat_ format, uint32_t code)
{
    return pto_splat_f32_bits_(pto_widen_code_(format, code));
}

/* The power of two at or below a magnitude, or the format's least normal number if that is more. */
PTO_INLINE_ pto_reg_u32_ pto_binade_(pto_minifloat_ format, pto_reg_f32_ size)
{
    const pto_reg_f32_ least = pto_size_of_code_(format, 1U << format.fraction_bits);
    return pto_bits_f32_(pto_minmax_size_(true, least, size)) & 0x7f800000;
}

/* Rounds x to the format's precision in any mode. As in IEEE 754, a finite x that is rounded
 * towards zero does not overflow. */
PTO_INLINE_ pto_reg_f32_ pto_round_minifloat_(pto_minifloat_ format, int mode, pto_reg_f32_ x)
{
    const pto_reg_f32_ size = pto_fabs_f32_(x), largest = pto_size_of_code_(format, format.largest);
    const pto_reg_u32_ step = pto_binade_(format, size) - (format.fraction_bits << 23);
    const pto_reg_f32_ steps =
        pto_round_to_integer_f32_(mode, x * pto_of_bits_f32_((254U << 23) - step));
    const pto_reg_f32_ rounded = pto_fabs_f32_(steps) * pto_of_bits_f32_(step);
    if (mode == PTO_CAST_ROUND)
        return rounded;
    const pto_reg_f32_ inwards = mode == PTO_CAST_FLOOR ? x : mode == PTO_CAST_CEIL ? -x : size;
    return pto_select_f32_((inwards > largest) & (size < pto_splat_f32_bits_(0x7f800000)), largest,
                           rounded);
}

/* Rounds a magnitude to the nearest code, which must exist, as a sum in the sense of simd/pack.h.
 *
 * Adding 2^23 of the format's steps rounds it to a whole number of them, and leaves that number in
 * the sum's low bits. The sum's exponent counts the binades below, and `offset` cancels its bias.
 */
PTO_INLINE_ pto_reg_u32_ pto_rounding_sum_(pto_minifloat_ format, pto_reg_f32_ size)
{
    const uint32_t dropped = 23 - format.fraction_bits;
    const uint32_t offset = 0x10000 - ((128 - format.bias + dropped) << format.fraction_bits);
    return pto_bits_f32_(pto_fma_f32_(pto_of_bits_f32_(pto_binade_(format, size)),
                                      pto_splat_f32_bits_((127 + dropped) << 23 | offset), size));
}

/* The same for any x, as pto_tcvt converts it. */
PTO_INLINE_ pto_reg_u32_ pto_minifloat_sum_(pto_cast_ cast, pto_reg_f32_ x)
{
    const pto_minifloat_ format = pto_minifloat_of_(cast.to);
    const uint32_t most = cast.saturate ? format.largest : format.overflow;
    pto_reg_f32_ size =
        pto_fabs_f32_(cast.mode == PTO_CAST_RINT ? x : pto_round_minifloat_(format, cast.mode, x));
    if (format.nan == 0)
        size = pto_select_f32_(x == x, size, pto_splat_f32_(0));
    else if (most != format.nan) /* This keeps a NaN, for the next step. */
        size = pto_minmax_f32_(false, pto_size_of_code_(format, most), size);
    return pto_rounding_sum_(
        format,
        pto_minmax_size_(false, pto_size_of_code_(format, format.nan ? format.nan : most), size));
}

/* Loads two registers. A minifloat with its bits in an f16's places is that f16, subnormal or not,
 * times a power of two. */
PTO_INLINE_ void pto_load_minifloats_(int dtype, PTO_LOCAL const char *p, pto_reg_f32_ *x,
                                      ptrdiff_t count)
{
    pto_reg_u32_ fields =
        pto_load_fields_(PTO_IS_PAIR_ID_(dtype) ? 4 : 8, dtype == pto_id_e4m3_, p, count);
    if (dtype == pto_id_e5m2_) {
        fields <<= 8;
    } else if (dtype == pto_id_e4m3_) {
        fields = fields << 7 & 0xbf80bf80;
        fields |=
            (fields + 0x800080) & 0x40004000; /* Only a NaN carries into the top of the exponent. */
    } else {
        fields = (fields << 9 | fields << 12) & 0x8e008e00;
    }
    PTO_UNROLL_ALL_
    for (int k = 0; k < 2; k++) {
        x[k] = pto_widen_f16_fields_(fields, k);
        if (dtype != pto_id_e5m2_)
            x[k] *= pto_splat_f32_bits_((127 + 15 - pto_minifloat_of_(dtype).bias) << 23);
    }
}

/* MX scales, as pto_e8m0_to_f32 gives them. */
PTO_INLINE_ pto_reg_f32_ pto_e8m0_value_(pto_reg_u32_ scales)
{
    const pto_reg_u32_ bits = scales << 23;
    return pto_of_bits_f32_(
        pto_select_u32_(((scales + 1) & 0xfe) == pto_splat_u32_(0), bits | 0x400000, bits));
}

#endif
