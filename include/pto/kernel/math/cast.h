/* Converting one vector. That goes through 32-bit lanes, or 64-bit ones if either side needs them.
 * Where it takes several steps, all but the last round to odd, which makes them as good as one. */
#ifndef PTO_KERNEL_MATH_CAST_H_
#define PTO_KERNEL_MATH_CAST_H_

#include "../../core/modes.h"
#include "../../simd/floats.h"
#include "../../simd/resize.h"

typedef struct {
    int to, from, mode;
    bool saturate;
} pto_cast_;

PTO_INLINE_ uint64_t pto_max_integer_(int dtype)
{
    return pto_low_bits_(8 * pto_size_of_(dtype) - PTO_IS_SIGNED_ID_(dtype));
}

/* Of f16, bf16 or f32. */
PTO_INLINE_ float pto_largest_float_(int dtype)
{
    return pto_f32_of_bits_(dtype == pto_id_f16_    ? 0x477fe000
                            : dtype == pto_id_bf16_ ? 0x7f7f0000
                                                    : 0x7f7fffff);
}

#define PTO_BODY_ "../../kernel/math/rounding.inc"
#include "../../core/instantiate/each_real.h"
#define PTO_BODY_ "../../kernel/math/saturate.inc"
#define PTO_DT_ u32_
#include "../../core/instantiate/one.inc"
#define PTO_DT_ u64_
#include "../../core/instantiate/one.inc"
#undef PTO_BODY_

/* The last step of a conversion to f16, bf16 or f32. */
PTO_INLINE_ void pto_store_rounded_(pto_cast_ cast, PTO_LOCAL char *p, pto_reg_f32_ x,
                                    ptrdiff_t count)
{
    if (cast.saturate)
        x = pto_clamp_f32_(x, pto_largest_float_(cast.to));
    if (cast.to == pto_id_f32_) {
        pto_store_f32_(p, x, count);
    } else if (cast.mode != PTO_CAST_RINT) {
        const pto_reg_u32_ bits = pto_half_bits_(cast.to, x);
        pto_store_truncated_(p,
                             pto_round_from_nearest_f32_(cast.mode, bits, x,
                                                         pto_half_value_(cast.to, bits),
                                                         pto_half_value_(cast.to, bits + 1)),
                             count, 2);
    } else if (cast.to == pto_id_f16_) {
        pto_store_f16_(p, x, count);
    } else {
        pto_store_bf16_(p, x, count);
    }
}

/* Each step converts `count` elements, at most a vector, for one kind of pair of dtypes. */

PTO_INLINE_ void pto_convert_step_floats_(pto_cast_ cast, PTO_LOCAL char *dst,
                                          PTO_LOCAL const char *src, ptrdiff_t count)
{
    pto_store_rounded_(cast, dst, pto_load_as_f32_(cast.from, src, count), count);
}

PTO_INLINE_ void pto_convert_step_to_integers_(pto_cast_ cast, PTO_LOCAL char *dst,
                                               PTO_LOCAL const char *src, ptrdiff_t count)
{
    pto_store_truncated_(
        dst, pto_to_integer_f32_(cast.mode, cast.to, pto_load_as_f32_(cast.from, src, count)),
        count, pto_size_of_(cast.to));
}

PTO_INLINE_ void pto_convert_step_to_floats_(pto_cast_ cast, PTO_LOCAL char *dst,
                                             PTO_LOCAL const char *src, ptrdiff_t count)
{
    pto_store_rounded_(cast, dst,
                       pto_of_integer_f32_(cast.to == pto_id_f32_ ? cast.mode : PTO_CAST_ODD,
                                           cast.from,
                                           pto_load_extended_(src, count, pto_size_of_(cast.from),
                                                              PTO_IS_SIGNED_ID_(cast.from))),
                       count);
}

PTO_INLINE_ void pto_convert_step_integers_(pto_cast_ cast, PTO_LOCAL char *dst,
                                            PTO_LOCAL const char *src, ptrdiff_t count)
{
    pto_store_truncated_(
        dst,
        pto_saturate_u32_(cast, pto_load_extended_(src, count, pto_size_of_(cast.from),
                                                   PTO_IS_SIGNED_ID_(cast.from))),
        count, pto_size_of_(cast.to));
}

/* From f32, two vectors at a time, as one instruction narrows both. */
PTO_INLINE_ void pto_convert_step_to_bf16_(pto_cast_ cast, PTO_LOCAL char *dst,
                                           PTO_LOCAL const char *src, ptrdiff_t count)
{
    const ptrdiff_t lanes = pto_lanes_f32_;
    cast.from = pto_id_f32_;
    cast.to = pto_id_bf16_;
#if !PTO_ONE_LANE_
    if (cast.mode == PTO_CAST_RINT && !cast.saturate && count == 2 * lanes) {
        pto_store_vec_(dst, pto_narrow_two_bf16_(pto_load_f32_(src, lanes),
                                                 pto_load_f32_(src + PTO_VEC_BYTES_, lanes)));
        return;
    }
#endif
    for (ptrdiff_t at = 0; at < count; at += lanes)
        pto_convert_step_floats_(cast, dst + 2 * at, src + 4 * at,
                                 (ptrdiff_t)pto_min_(lanes, count - at));
}

PTO_INLINE_ pto_reg_u64_ pto_load_integers_(int dtype, PTO_LOCAL const char *p, ptrdiff_t count)
{
    const bool is_signed = PTO_IS_SIGNED_ID_(dtype);
    if (pto_size_of_(dtype) == 8)
        return pto_load_u64_(p, count);
    return pto_extend_32_(pto_load_extended_(p, count, pto_size_of_(dtype), is_signed), is_signed);
}

PTO_INLINE_ void pto_store_integers_(int dtype, PTO_LOCAL char *p, pto_reg_u64_ n, ptrdiff_t count)
{
    if (pto_size_of_(dtype) == 8)
        pto_store_u64_(p, n, count);
    else
        pto_store_truncated_(p, pto_truncate_64_(n), count, pto_size_of_(dtype));
}

#if PTO_HAS_F64_

PTO_INLINE_ pto_reg_f32_ pto_round_to_f32_(int mode, pto_reg_f64_ x)
{
    const pto_reg_f32_ nearest = pto_narrow_f64_(x),
                       next = pto_of_bits_f32_(pto_bits_f32_(nearest) + 1);
    if (mode == PTO_CAST_RINT)
        return nearest;
    return pto_of_bits_f32_(pto_truncate_64_(
        pto_round_from_nearest_f64_(mode, pto_extend_32_(pto_bits_f32_(nearest), false), x,
                                    pto_widen_f32_(nearest), pto_widen_f32_(next))));
}

PTO_INLINE_ void pto_convert_step_by_f64_(pto_cast_ cast, PTO_LOCAL char *dst,
                                          PTO_LOCAL const char *src, ptrdiff_t count)
{
    const pto_reg_f64_ x =
        cast.from == pto_id_f64_ ? pto_load_f64_(src, count)
        : PTO_IS_FLOAT_ID_(cast.from)
            ? pto_widen_f32_(pto_load_as_f32_(cast.from, src, count))
            : pto_of_integer_f64_(cast.to == pto_id_f64_ ? cast.mode : PTO_CAST_ODD, cast.from,
                                  pto_load_integers_(cast.from, src, count));
    if (cast.to == pto_id_f64_)
        pto_store_f64_(dst, cast.saturate ? pto_clamp_f64_(x, 1.7976931348623157e308) : x, count);
    else if (PTO_IS_FLOAT_ID_(cast.to))
        pto_store_rounded_(cast, dst,
                           pto_round_to_f32_(cast.to == pto_id_f32_ ? cast.mode : PTO_CAST_ODD, x),
                           count);
    else
        pto_store_integers_(cast.to, dst, pto_to_integer_f64_(cast.mode, cast.to, x), count);
}

#endif

PTO_INLINE_ void pto_convert_step_wide_integers_(pto_cast_ cast, PTO_LOCAL char *dst,
                                                 PTO_LOCAL const char *src, ptrdiff_t count)
{
    pto_store_integers_(cast.to, dst,
                        pto_saturate_u64_(cast, pto_load_integers_(cast.from, src, count)), count);
}

#endif
