/* Primitives of float lanes, once per precision. */

/* Makes the compiler compute v as it is written, and fuse or rearrange nothing across this. */
PTO_INLINE_ PTO_REG_ pto_fn_(rounded)(PTO_REG_ v)
{
#if PTO_SIMT_
    volatile PTO_REG_ kept = v;
    v = kept;
#elif defined(PTO_BACKEND_GENERIC_) || PTO_ONE_LANE_
    __asm__("" : "+m"(v));
#else
    PTO_KEEP_IN_REGISTER_(v);
#endif
    return v;
}

/* The same, for a rounding that only fast or excess-precision arithmetic would lose. */
PTO_INLINE_ PTO_REG_ pto_fn_(settled)(PTO_REG_ v)
{
#if defined(__FAST_RELAXED_MATH__) ||                                                              \
    (!PTO_SIMT_ &&                                                                                 \
     (defined(__FAST_MATH__) || defined(__ASSOCIATIVE_MATH__) || __FLT_EVAL_METHOD__ == 2))
    v = pto_fn_(rounded)(v);
#endif
    return v;
}

/* a * b + c, fused where the target can. No result's bound depends on that. */
PTO_INLINE_ PTO_REG_ pto_fn_(fma)(PTO_REG_ a, PTO_REG_ b, PTO_REG_ c)
{
#ifdef PTO_NATIVE_FMA_
    PTO_NATIVE_FMA_(a, b, c);
    return c;
#else
#if defined(__clang__) && !PTO_SIMT_
#pragma STDC FP_CONTRACT ON
#endif
    return a * b + c;
#endif
}

PTO_INLINE_ PTO_REG_ pto_fn_(size_of)(PTO_REG_ v)
{
    return pto_fn_(of_bits)(pto_fn_(bits)(v) & ~PTO_SIGN_BIT_);
}

/* `size` must be positive. */
PTO_INLINE_ PTO_REG_ pto_fn_(signed_like)(PTO_REG_ model, PTO_REG_ size)
{
    return pto_fn_(of_bits)(pto_fn_(bits)(size) | (pto_fn_(bits)(model) & PTO_SIGN_BIT_));
}

/* These three take numbers below 2^(PTO_FRACTION_BITS_ - 1), of either sign. */

PTO_INLINE_ PTO_REG_ pto_fn_(of_small_integer)(PTO_UINT_ n)
{
    return pto_fn_(settled)(pto_fn_(of_bits)(pto_fn_(bits)(PTO_SHIFTER_) + n) - PTO_SHIFTER_);
}

PTO_INLINE_ PTO_UINT_ pto_fn_(to_small_integer)(PTO_REG_ v)
{
    return pto_fn_(bits)(v + PTO_SHIFTER_) - pto_fn_(bits)(PTO_SHIFTER_);
}

PTO_INLINE_ PTO_REG_ pto_fn_(nearest_small)(PTO_REG_ v)
{
    return pto_fn_(settled)(pto_fn_(settled)(v + PTO_SHIFTER_) - PTO_SHIFTER_);
}

/* The nearest whole number, ties to even. */
PTO_INLINE_ PTO_REG_ pto_fn_(nearest)(PTO_REG_ v)
{
#ifdef PTO_NATIVE_NEAREST_
    PTO_NATIVE_NEAREST_(v);
    return v;
#else
    const PTO_REG_ size = pto_fn_(size_of)(v), all_whole = PTO_TWO_TO_(PTO_FRACTION_BITS_);
    const PTO_REG_ whole = pto_fn_(settled)(size + all_whole) - all_whole;
    return pto_fn_(signed_like)(v, pto_fn_(select)(size < all_whole, whole, size));
#endif
}

/* v * 2^n for a whole n within twice the exponents' range, or 0 where x < least. */
PTO_INLINE_ PTO_REG_ pto_fn_(scale)(PTO_REG_ v, PTO_REG_ n, PTO_REG_ x, PTO_REG_ least)
{
#ifdef PTO_NATIVE_SCALE_
    PTO_NATIVE_SCALE_(v, n, x, least);
    return v;
#else
    const PTO_UINT_ both = pto_fn_(bits)(n + (PTO_SHIFTER_ + PTO_SPLAT_(2 * PTO_BIAS_))),
                    first = both >> 1;
    const PTO_REG_ midway = pto_fn_(settled)(v * pto_fn_(of_bits)(first << PTO_FRACTION_BITS_));
    return pto_fn_(select)(x < least, PTO_SPLAT_(0),
                           midway * pto_fn_(of_bits)((both - first) << PTO_FRACTION_BITS_));
#endif
}

/* A positive, finite v is the result times 2^exponent, and the result is in [start, 2 * start). */
PTO_INLINE_ PTO_REG_ pto_fn_(split)(PTO_REG_ v, PTO_REG_ start, PTO_REG_ *exponent)
{
    const PTO_MASK_ subnormal = v < PTO_TWO_TO_(1 - PTO_BIAS_);
    const PTO_REG_ normal =
        v * pto_fn_(select)(subnormal, PTO_TWO_TO_(PTO_FRACTION_BITS_), PTO_SPLAT_(1));
    const PTO_UINT_ moved =
        pto_fn_(bits)(normal) + (pto_fn_(bits)(PTO_SPLAT_(1)) - pto_fn_(bits)(start));
    *exponent = pto_fn_(of_small_integer)(
        (moved >> PTO_FRACTION_BITS_) - pto_uint_(select)(subnormal,
                                                          PTO_WORD_(PTO_BIAS_ + PTO_FRACTION_BITS_),
                                                          PTO_WORD_(PTO_BIAS_)));
    return pto_fn_(of_bits)((moved & PTO_WORD_(PTO_ONE_AT_(PTO_FRACTION_BITS_) - 1)) +
                            pto_fn_(bits)(start));
}

/* The upper half of the digits, so that the product of two heads is exact. */
PTO_INLINE_ PTO_REG_ pto_fn_(head)(PTO_REG_ v)
{
    return pto_fn_(of_bits)(pto_fn_(bits)(v) &
                            PTO_WORD_(0 - PTO_ONE_AT_(PTO_FRACTION_BITS_ / 2 + 1)));
}
