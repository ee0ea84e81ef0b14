/* Primitives of float lanes, once per precision. */

/* An optimisation barrier: the compiler must compute v as written, and fuse nothing across this. */
PTO_INLINE_ PTO_REG_ pto_dtype_(opaque)(PTO_REG_ v)
{
#if PTO_SIMT_
    volatile PTO_REG_ kept = v;
    v = kept;
#elif defined(PTO_BACKEND_GENERIC_) || defined(PTO_BACKEND_RVV_) || PTO_ONE_LANE_
    __asm__("" : "+m"(v));
#else
    PTO_KEEP_IN_REGISTER_(v);
#endif
    return v;
}

/* The same, but only under -ffast-math or excess precision, which would reassociate a sum or skip
 * its rounding. */
PTO_INLINE_ PTO_REG_ pto_dtype_(assoc_barrier)(PTO_REG_ v)
{
#if defined(__FAST_RELAXED_MATH__) ||                                                              \
    (!PTO_SIMT_ &&                                                                                 \
     (defined(__FAST_MATH__) || defined(__ASSOCIATIVE_MATH__) || __FLT_EVAL_METHOD__ == 2))
    v = pto_dtype_(opaque)(v);
#endif
    return v;
}

/* a * b + c, fused where the target can. No result's bound depends on that. */
PTO_INLINE_ PTO_REG_ pto_dtype_(fma)(PTO_REG_ a, PTO_REG_ b, PTO_REG_ c)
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

#ifdef PTO_NATIVE_FUSED_
/* The same, for code whose accuracy does depend on it, and that has another way for other targets.
 */
PTO_INLINE_ PTO_REG_ pto_dtype_(fused)(PTO_REG_ a, PTO_REG_ b, PTO_REG_ c)
{
#ifdef PTO_NATIVE_FMA_
    PTO_NATIVE_FMA_(a, b, c);
#else
    PTO_NATIVE_FUSED_(a, b, c);
#endif
    return c;
}
#endif

PTO_INLINE_ PTO_REG_ pto_dtype_(fabs)(PTO_REG_ v)
{
    return pto_dtype_(of_bits)(pto_dtype_(bits)(v) & ~PTO_SIGN_BIT_);
}

/* `size` must not be negative. */
PTO_INLINE_ PTO_REG_ pto_dtype_(copysign)(PTO_REG_ size, PTO_REG_ sign)
{
    return pto_dtype_(of_bits)(pto_dtype_(bits)(size) | (pto_dtype_(bits)(sign) & PTO_SIGN_BIT_));
}

/* v, negated in the lanes where `sign` has its sign bit set. */
PTO_INLINE_ PTO_REG_ pto_dtype_(xorsign)(PTO_REG_ v, PTO_REG_ sign)
{
    return pto_dtype_(of_bits)(pto_dtype_(bits)(v) ^ (pto_dtype_(bits)(sign) & PTO_SIGN_BIT_));
}

/* These three take numbers below 2^(PTO_FRACTION_BITS_ - 1), of either sign. */

PTO_INLINE_ PTO_REG_ pto_dtype_(of_small_integer)(PTO_UINT_ n)
{
    return pto_dtype_(assoc_barrier)(pto_dtype_(of_bits)(pto_dtype_(bits)(PTO_MAGIC_BIAS_) + n) -
                                     PTO_MAGIC_BIAS_);
}

PTO_INLINE_ PTO_UINT_ pto_dtype_(to_small_integer)(PTO_REG_ v)
{
    return pto_dtype_(bits)(v + PTO_MAGIC_BIAS_) - pto_dtype_(bits)(PTO_MAGIC_BIAS_);
}

PTO_INLINE_ PTO_REG_ pto_dtype_(rint_small)(PTO_REG_ v)
{
    return pto_dtype_(assoc_barrier)(pto_dtype_(assoc_barrier)(v + PTO_MAGIC_BIAS_) -
                                     PTO_MAGIC_BIAS_);
}

/* The nearest whole number, ties to even. */
PTO_INLINE_ PTO_REG_ pto_dtype_(rint)(PTO_REG_ v)
{
#ifdef PTO_NATIVE_RINT_
    PTO_NATIVE_RINT_(v);
    return v;
#else
    const PTO_REG_ size = pto_dtype_(fabs)(v), all_whole = PTO_EXP2_(PTO_FRACTION_BITS_);
    const PTO_REG_ whole = pto_dtype_(assoc_barrier)(size + all_whole) - all_whole;
    return pto_dtype_(copysign)(pto_dtype_(select)(size < all_whole, whole, size), v);
#endif
}

/* v * 2^n for a whole n within twice the exponents' range, or 0 where x < least. */
PTO_INLINE_ PTO_REG_ pto_dtype_(ldexp_or_zero)(PTO_REG_ v, PTO_REG_ n, PTO_REG_ x, PTO_REG_ least)
{
#ifdef PTO_NATIVE_LDEXP_
    PTO_NATIVE_LDEXP_(v, n, x, least);
    return v;
#else
    const PTO_UINT_ both = pto_dtype_(bits)(n + (PTO_MAGIC_BIAS_ + PTO_SPLAT_(2 * PTO_BIAS_))),
                    first = both >> 1;
    const PTO_REG_ midway =
        pto_dtype_(assoc_barrier)(v * pto_dtype_(of_bits)(first << PTO_FRACTION_BITS_));
    return pto_dtype_(select)(x < least, PTO_SPLAT_(0),
                              midway * pto_dtype_(of_bits)((both - first) << PTO_FRACTION_BITS_));
#endif
}

/* A positive, finite v is the result times 2^exponent, and the result is in [start, 2 * start). */
PTO_INLINE_ PTO_REG_ pto_dtype_(frexp)(PTO_REG_ v, PTO_REG_ start, PTO_REG_ *exponent)
{
    const PTO_MASK_ subnormal = v < PTO_EXP2_(1 - PTO_BIAS_);
    const PTO_REG_ normal =
        v * pto_dtype_(select)(subnormal, PTO_EXP2_(PTO_FRACTION_BITS_), PTO_SPLAT_(1));
    const PTO_UINT_ moved =
        pto_dtype_(bits)(normal) + (pto_dtype_(bits)(PTO_SPLAT_(1)) - pto_dtype_(bits)(start));
    *exponent = pto_dtype_(of_small_integer)(
        (moved >> PTO_FRACTION_BITS_) -
        pto_uint_(select)(subnormal, PTO_SPLAT_BITS_(PTO_BIAS_ + PTO_FRACTION_BITS_),
                          PTO_SPLAT_BITS_(PTO_BIAS_)));
    return pto_dtype_(of_bits)((moved & PTO_SPLAT_BITS_(PTO_BIT_(PTO_FRACTION_BITS_) - 1)) +
                               pto_dtype_(bits)(start));
}

/* The upper half of the digits, so that the product of two such halves is exact. */
PTO_INLINE_ PTO_REG_ pto_dtype_(high_digits)(PTO_REG_ v)
{
    return pto_dtype_(of_bits)(pto_dtype_(bits)(v) &
                               PTO_SPLAT_BITS_(0 - PTO_BIT_(PTO_FRACTION_BITS_ / 2 + 1)));
}
