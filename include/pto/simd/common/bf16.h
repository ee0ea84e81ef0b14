/* bf16 lanes. A bf16 is the upper half of an f32. */
#ifndef PTO_SIMD_COMMON_BF16_H_
#define PTO_SIMD_COMMON_BF16_H_

PTO_INLINE_ pto_floats_ pto_load_bf16_(const char *p, ptrdiff_t count)
{
    return (pto_floats_)(pto_widen_16_(pto_load_halves_(p, count)) << 16);
}

PTO_INLINE_ pto_floats_ pto_load_splat_bf16_(const char *p)
{
    return (pto_floats_)((pto_reg_u32_)pto_load_splat_u16_(p) << 16);
}

/* The nearest bf16, in the upper half of each lane. The carry would turn some NaNs into numbers. */
PTO_INLINE_ pto_vec_32_ pto_round_number_bf16_(pto_floats_ v)
{
    const pto_vec_32_ bits = (pto_vec_32_)v;
    return bits + 0x7fff + (bits >> 16 & 1);
}

/* The same for two registers and any values. One test for NaN in both is cheaper than a select in
 * each. */
PTO_INLINE_ void pto_round_two_bf16_(pto_vec_32_ *rounded, pto_floats_ a, pto_floats_ b)
{
    rounded[0] = pto_round_number_bf16_(a);
    rounded[1] = pto_round_number_bf16_(b);
#ifdef PTO_NATIVE_ANY_NAN_
    if (!PTO_UNLIKELY_(PTO_NATIVE_ANY_NAN_(a, b)))
        return;
#endif
    rounded[0] = pto_select_u32_(a != a, (pto_vec_32_)a | 0x400000, rounded[0]);
    rounded[1] = pto_select_u32_(b != b, (pto_vec_32_)b | 0x400000, rounded[1]);
}

/* Those of a, and then those of b. */
PTO_INLINE_ pto_vec_ pto_narrow_two_bf16_(pto_floats_ a, pto_floats_ b)
{
#ifdef PTO_NATIVE_NARROW_TWO_BF16_
    pto_vec_ narrow;
    if (!PTO_UNLIKELY_(pto_has_subnormal_(a, b))) { /* which the instruction would flush to zero */
        PTO_NATIVE_NARROW_TWO_BF16_(narrow, a, b);
        return narrow;
    }
#endif
    pto_vec_32_ rounded[2];
    pto_round_two_bf16_(rounded, a, b);
    return pto_join_halves_(pto_narrow_32_(rounded[0] >> 16), pto_narrow_32_(rounded[1] >> 16));
}

PTO_INLINE_ pto_halves_ pto_narrow_bf16_(pto_floats_ v)
{
    return pto_half_of_(pto_narrow_two_bf16_(v, v), 0);
}

PTO_INLINE_ void pto_store_bf16_(char *p, pto_floats_ v, ptrdiff_t count)
{
    pto_store_halves_(p, pto_narrow_bf16_(v), count);
}

/* Where the order of lanes does not matter, a whole vector of bf16 widens faster as two: the lower
 * halves of its 32-bit lanes, and the upper. */

PTO_INLINE_ pto_floats_ pto_load_bf16_pairs_(bool upper, const char *p, ptrdiff_t count)
{
    const pto_vec_32_ pairs = (pto_vec_32_)pto_load_u16_(p, count);
    return (pto_floats_)(upper ? pairs & 0xffff0000 : pairs << 16);
}

PTO_INLINE_ void pto_store_bf16_pairs_(char *p, pto_floats_ lower, pto_floats_ upper,
                                       ptrdiff_t count)
{
#ifdef PTO_NATIVE_NARROW_TWO_BF16_
    const pto_vec_ apart = pto_narrow_two_bf16_(lower, upper);
    const pto_vec_16_ order = {PTO_EACH_LANE_(16, PTO_ZIP_LOW_, PTO_LANES_(32))};
    pto_vec_16_ pairs;
    PTO_X86_BINARY_("vpermw", pairs, order, apart);
    pto_store_u16_(p, pairs, count);
#else
    pto_vec_32_ rounded[2];
    pto_round_two_bf16_(rounded, lower, upper);
#ifdef PTO_NATIVE_BLEND_ODD_16_
    pto_store_u16_(p, PTO_NATIVE_BLEND_ODD_16_(rounded[0] >> 16, rounded[1]), count);
#else
    pto_store_u16_(p, (pto_vec_16_)(rounded[0] >> 16 | (rounded[1] & 0xffff0000)), count);
#endif
#endif
}

#endif
