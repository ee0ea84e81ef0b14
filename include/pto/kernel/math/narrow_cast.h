/* Loads, stores and conversion steps for the storage dtypes. All go through f32, which holds each
 * of their values exactly. `count` counts values, and those past it load as 0. */
#ifndef PTO_KERNEL_MATH_NARROW_CAST_H_
#define PTO_KERNEL_MATH_NARROW_CAST_H_

#include "minifloat.h"

PTO_WARNINGS_OFF_

PTO_INLINE_ int pto_packed_bits_(int dtype)
{
    return PTO_IS_PAIR_ID_(dtype) ? 4 : 8;
}

/* How many of `count` values fall in run k of `lanes`; 0 or less if none. */
PTO_INLINE_ ptrdiff_t pto_count_in_run_(ptrdiff_t count, ptrdiff_t k, ptrdiff_t lanes)
{
    return (ptrdiff_t)pto_min_(count - k * lanes, lanes);
}

PTO_INLINE_ pto_reg_f32_ pto_i32_to_f32_(pto_reg_u32_ n)
{
    return PTO_CONVERT_(pto_reg_f32_, (pto_reg_i32_)n);
}

/* One register of f16, bf16, f32, or integers that fit an i32. */
PTO_INLINE_ pto_reg_f32_ pto_load_one_(int dtype, PTO_LOCAL const char *p, ptrdiff_t count)
{
    if (PTO_IS_FLOAT_ID_(dtype))
        return pto_load_as_f32_(dtype, p, count);
    return pto_i32_to_f32_(
        pto_load_extended_(p, count, pto_size_of_(dtype), PTO_IS_SIGNED_ID_(dtype)));
}

#ifdef PTO_NATIVE_NIBBLES_
PTO_INLINE_ pto_reg_f32_ pto_load_pairs_(int dtype, const char *p)
{
    const pto_reg_f32_ sizes = {0, 0.5F, 1, 1.5F, 2, 3, 4, 6};
    const pto_reg_u32_ tops = pto_load_nibbles_(p), n = (pto_reg_u32_)((pto_reg_i32_)tops >> 28);
    return dtype == pto_id_i4x2_
               ? pto_i32_to_f32_(n)
               : pto_copysign_f32_(pto_lookup_f32_(sizes, n), pto_of_bits_f32_(tops));
}
#endif

PTO_INLINE_ void pto_load_two_narrow_(int dtype, PTO_LOCAL const char *p, pto_reg_f32_ *x,
                                      ptrdiff_t count)
{
#ifdef PTO_NATIVE_NIBBLES_
    if (PTO_IS_PAIR_ID_(dtype) && count == pto_field_lanes_) {
        x[0] = pto_load_pairs_(dtype, p);
        x[1] = pto_load_pairs_(dtype, p + pto_lanes_f32_ / 2);
        return;
    }
#endif
    if (dtype != pto_id_i4x2_) {
        pto_load_minifloats_(dtype, p, x, count);
        return;
    }
    const pto_reg_u32_ plus_8 = pto_load_fields_(4, false, p, count) ^ 0x80008;
    x[0] = pto_i32_to_f32_(pto_widen_fields_(plus_8, 0) - 8);
    x[1] = pto_i32_to_f32_(pto_widen_fields_(plus_8, 1) - 8);
}

/* Two registers of those, or of a storage dtype. */
PTO_INLINE_ void pto_load_two_(int dtype, PTO_LOCAL const char *p, pto_reg_f32_ *x, ptrdiff_t count)
{
    const ptrdiff_t lanes = pto_lanes_f32_;
    if (PTO_IS_STORAGE_ID_(dtype)) {
        pto_load_two_narrow_(dtype, p, x, count);
        return;
    }
    x[0] = pto_load_one_(dtype, p, pto_count_in_run_(count, 0, lanes));
    x[1] = count > lanes ? pto_load_one_(dtype, p + pto_bytes_for_(dtype, lanes), count - lanes)
                         : pto_splat_f32_(0);
}

/* Two registers, as f16, bf16 or f32. */
PTO_INLINE_ void pto_store_two_(int dtype, bool saturate, PTO_LOCAL char *p, const pto_reg_f32_ *x,
                                ptrdiff_t count)
{
    const ptrdiff_t lanes = pto_lanes_f32_;
    const pto_cast_ cast = {dtype, pto_id_f32_, PTO_CAST_RINT, saturate};
    pto_store_rounded_(cast, p, x[0], pto_count_in_run_(count, 0, lanes));
    if (count > lanes)
        pto_store_rounded_(cast, p + pto_bytes_for_(dtype, lanes), x[1], count - lanes);
}

/* A pack of f16, bf16 or f32. */
PTO_INLINE_ void pto_load_pack_(int dtype, PTO_LOCAL const char *p, pto_reg_f32_ *x,
                                ptrdiff_t count)
{
    const ptrdiff_t lanes = pto_lanes_f32_;
    PTO_UNROLL_ALL_
    for (ptrdiff_t k = 0; k < pto_pack_regs_; k++)
        x[k] = count > k * lanes ? pto_load_as_f32_(dtype, p + pto_bytes_for_(dtype, k * lanes),
                                                    pto_count_in_run_(count, k, lanes))
                                 : pto_splat_f32_(0);
}

/* Brings x into a range that holds 0, which is also what NaN gives. */
PTO_INLINE_ pto_reg_f32_ pto_clamp_number_(pto_reg_f32_ least, pto_reg_f32_ x, pto_reg_f32_ most)
{
    const pto_reg_f32_ number = pto_select_f32_(x == x, x, pto_splat_f32_(0));
    return pto_minmax_f32_(false, most, pto_minmax_f32_(true, least, number));
}

PTO_INLINE_ pto_reg_u32_ pto_to_i4_(int mode, pto_reg_f32_ x)
{
    x = pto_clamp_number_(pto_splat_f32_(-8), x, pto_splat_f32_(7));
    if (mode == PTO_CAST_TRUNC)
        return (pto_reg_u32_)PTO_CONVERT_(pto_reg_i32_, x);
    return pto_nearest_i32_(mode == PTO_CAST_RINT ? x : pto_round_to_integer_f32_(mode, x));
}

/* A pack, as the storage dtype cast.to. */
PTO_INLINE_ void pto_store_narrow_(pto_cast_ cast, PTO_LOCAL char *p, const pto_reg_f32_ *x,
                                   ptrdiff_t count)
{
    pto_reg_u32_ codes[pto_pack_regs_], signs[pto_pack_regs_];
    PTO_UNROLL_ALL_
    for (int k = 0; k < pto_pack_regs_; k++) {
        codes[k] =
            cast.to == pto_id_i4x2_ ? pto_to_i4_(cast.mode, x[k]) : pto_minifloat_sum_(cast, x[k]);
        signs[k] = pto_bits_f32_(x[k]);
    }
    if (cast.to == pto_id_i4x2_)
        pto_store_small_integers_(4, p, codes, 0, count);
    else
        pto_store_signed_codes_(pto_packed_bits_(cast.to), p, codes,
                                (int)pto_minifloat_of_(cast.to).fraction_bits, signs, count);
}

/* Steps as in cast.h. Those to a storage dtype take a pack, and the others two registers. */

PTO_INLINE_ void pto_convert_step_narrowing_(pto_cast_ cast, PTO_LOCAL char *dst,
                                             PTO_LOCAL const char *src, ptrdiff_t count)
{
    pto_reg_f32_ x[pto_pack_regs_];
    pto_load_pack_(cast.from, src, x, count);
    pto_store_narrow_(cast, dst, x, count);
}

PTO_INLINE_ void pto_convert_step_widening_(pto_cast_ cast, PTO_LOCAL char *dst,
                                            PTO_LOCAL const char *src, ptrdiff_t count)
{
    pto_reg_f32_ x[2];
    pto_load_two_narrow_(cast.from, src, x, count);
    pto_store_two_(cast.to, cast.saturate, dst, x, count);
}

/* The steps above have f16, bf16 or f32 on their other side, and those below any other dtype. */

PTO_INLINE_ bool pto_cast_wraps_(pto_cast_ cast)
{
    return !cast.saturate && !PTO_HOLDS_FLOATS_(cast.to) && !PTO_HOLDS_FLOATS_(cast.from);
}

/* Up to a register of 64-bit elements, as the bits of f32 rounded to odd, or as i32. */
PTO_INLINE_ pto_reg_u32_ pto_load_shortened_(pto_cast_ cast, PTO_LOCAL const char *p,
                                             ptrdiff_t count)
{
    const pto_cast_ to_i32 = {pto_id_i32_, cast.from, cast.mode, !pto_cast_wraps_(cast)};
#if PTO_HAS_F64_
    if (cast.from == pto_id_f64_)
        return pto_bits_f32_(pto_round_to_f32_(PTO_CAST_ODD, pto_load_f64_(p, count)));
#endif
    return pto_truncate_64_(pto_saturate_u64_(to_i32, pto_load_u64_(p, count)));
}

/* Integers or f64, as f32 that give the same result. Every integer that f32 rounds is out of range
 * anyway. */
PTO_INLINE_ pto_reg_f32_ pto_load_for_narrowing_(pto_cast_ cast, PTO_LOCAL const char *p,
                                                 ptrdiff_t count)
{
    const ptrdiff_t size = pto_size_of_(cast.from), wide = pto_lanes_u64_;
    const pto_cast_ to_i32 = {pto_id_i32_, cast.from, cast.mode, !pto_cast_wraps_(cast)};
    pto_reg_u32_ n;
    if (size == 8) {
        n = pto_load_shortened_(cast, p, pto_count_in_run_(count, 0, wide));
        if (count > wide)
            n = pto_join_first_halves_(n, pto_load_shortened_(cast, p + 8 * wide, count - wide));
    } else {
        n = pto_saturate_u32_(to_i32,
                              pto_load_extended_(p, count, size, PTO_IS_SIGNED_ID_(cast.from)));
    }
    if (PTO_IS_FLOAT_ID_(cast.from))
        return pto_of_bits_f32_(n);
    return pto_i32_to_f32_(pto_cast_wraps_(cast) ? ((n & 15) ^ 8) - 8 : n);
}

PTO_INLINE_ void pto_convert_step_narrowing_other_(pto_cast_ cast, PTO_LOCAL char *dst,
                                                   PTO_LOCAL const char *src, ptrdiff_t count)
{
    const ptrdiff_t lanes = pto_lanes_f32_;
    pto_reg_f32_ x[pto_pack_regs_];
    for (ptrdiff_t k = 0; k < pto_pack_regs_; k++) {
        if (count <= k * lanes)
            x[k] = pto_splat_f32_(0);
        else if (!PTO_IS_STORAGE_ID_(cast.from))
            x[k] = pto_load_for_narrowing_(cast, src + pto_bytes_for_(cast.from, k * lanes),
                                           pto_count_in_run_(count, k, lanes));
        else if (k % 2 == 0)
            pto_load_two_narrow_(cast.from, src + pto_bytes_for_(cast.from, k * lanes), x + k,
                                 pto_count_in_run_(count, k / 2, 2 * lanes));
    }
    pto_store_narrow_(cast, dst, x, count);
}

/* Up to a register of 64-bit elements, from the first half of x. */
PTO_INLINE_ void pto_store_lengthened_(pto_cast_ cast, PTO_LOCAL char *p, pto_reg_f32_ x,
                                       ptrdiff_t count)
{
#if PTO_HAS_F64_
    if (cast.to == pto_id_f64_) {
        const pto_reg_f64_ wide = pto_widen_f32_(x);
        pto_store_f64_(p, cast.saturate ? pto_clamp_f64_(wide, 1.7976931348623157e308) : wide,
                       count);
        return;
    }
#endif
    /* Only an infinity is beyond 32 bits. It reaches a limit there, and is given the real one. */
    const bool is_signed = PTO_IS_SIGNED_ID_(cast.to) || pto_cast_wraps_(cast);
    const pto_reg_u64_ n = pto_extend_32_(
        pto_to_integer_f32_(cast.mode, is_signed ? pto_id_i32_ : pto_id_u32_, x), true);
    const pto_reg_u64_ most = pto_splat_u64_(pto_max_integer_(cast.to));
    const pto_reg_u64_ top = pto_splat_u64_(0x7fffffff);
    pto_store_u64_(p, pto_select_u64_(n == top, most, pto_select_u64_(n == ~top, ~most, n)), count);
}

PTO_INLINE_ void pto_convert_step_widening_other_(pto_cast_ cast, PTO_LOCAL char *dst,
                                                  PTO_LOCAL const char *src, ptrdiff_t count)
{
    const ptrdiff_t size = pto_size_of_(cast.to), lanes = pto_lanes_f32_, wide = pto_lanes_u64_;
    pto_reg_f32_ x[2];
    pto_load_two_narrow_(cast.from, src, x, count);
    for (ptrdiff_t k = 0; k < 2 && count > k * lanes; k++) {
        PTO_LOCAL char *p = dst + k * lanes * size;
        const ptrdiff_t n = pto_count_in_run_(count, k, lanes);
        if (size < 8) {
            const int range = pto_cast_wraps_(cast) ? pto_id_i8_ : cast.to;
            pto_store_truncated_(p, pto_to_integer_f32_(cast.mode, range, x[k]), n, size);
            continue;
        }
        pto_store_lengthened_(cast, p, x[k], pto_count_in_run_(n, 0, wide));
        if (n > wide)
            pto_store_lengthened_(cast, p + 8 * wide,
                                  pto_of_bits_f32_(pto_second_half_(pto_bits_f32_(x[k]))),
                                  n - wide);
    }
}

PTO_WARNINGS_ON_

#endif
