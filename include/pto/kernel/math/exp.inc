/* (e^r - 1) / r for |r| <= ln 2 / 2. */
PTO_INLINE_ PTO_REG_ pto_dtype_(expm1_over_x)(PTO_REG_ at)
{
#if PTO_LANE_BITS_ == 32
    PTO_REG_ sum = PTO_SPLAT_(0.00138147385F);
    PTO_HORNER_(sum, at, 0.00836877804F);
    PTO_HORNER_(sum, at, 0.041668389F);
    PTO_HORNER_(sum, at, 0.166665196F);
    PTO_HORNER_(sum, at, 0.49999994F);
#else
    PTO_REG_ sum = PTO_SPLAT_(2.500026892296868e-08);
    PTO_HORNER_(sum, at, 2.7630351554893876e-07);
    PTO_HORNER_(sum, at, 2.755758641388806e-06);
    PTO_HORNER_(sum, at, 2.4801492850746575e-05);
    PTO_HORNER_(sum, at, 0.00019841269505821183);
    PTO_HORNER_(sum, at, 0.0013888888943822792);
    PTO_HORNER_(sum, at, 0.008333333333495091);
    PTO_HORNER_(sum, at, 0.04166666666652965);
    PTO_HORNER_(sum, at, 0.1666666666666641);
    PTO_HORNER_(sum, at, 0.5000000000000011);
#endif
    PTO_HORNER_(sum, at, 1);
    return sum;
}

/* x + *more - n * ln 2. `more` may be null. */
PTO_INLINE_ PTO_REG_ pto_dtype_(exp_remainder)(PTO_REG_ x, const PTO_REG_ *more, PTO_REG_ n)
{
    const PTO_REG_ rough = pto_dtype_(assoc_barrier)(pto_dtype_(fma)(n, -PTO_LN2_HIGH_, x));
    return more ? rough + pto_dtype_(assoc_barrier)(pto_dtype_(fma)(n, -PTO_LN2_LOW_, *more))
                : pto_dtype_(fma)(n, -PTO_LN2_LOW_, rough);
}

/* e^r * power, for |r| <= ln 2 / 2. In f32 it has expm1_over_x's coefficients, in Estrin's order:
 * long formulas wait on their chains of dependent operations, and that halves this one. */
PTO_INLINE_ PTO_REG_ pto_dtype_(exp_times)(PTO_REG_ r, PTO_REG_ power)
{
#if PTO_LANE_BITS_ == 32
    const PTO_REG_ square = r * r;
    const PTO_REG_ high = pto_dtype_(fma)(square, PTO_SPLAT_(0.00138147385F),
                                          PTO_LINEAR_(r, 0.041668389F, 0.00836877804F));
    const PTO_REG_ curve = pto_dtype_(fma)(high, square, PTO_LINEAR_(r, 0.49999994F, 0.166665196F));
    return pto_dtype_(fma)(pto_dtype_(fma)(curve, square, r), power, power);
#else
    return pto_dtype_(fma)(pto_dtype_(expm1_over_x)(r), r * power, power);
#endif
}

/* e^(x + *more) = 2^n * e^r. `more` is null or small. */
PTO_INLINE_ PTO_REG_ pto_dtype_(exp)(PTO_REG_ x, const PTO_REG_ *more)
{
    x = PTO_AT_MOST_(PTO_SPLAT_(PTO_BY_PRECISION_(89, 710)), x);
#ifdef PTO_NATIVE_LDEXP_
    const PTO_REG_ n = pto_dtype_(assoc_barrier)(
        pto_dtype_(assoc_barrier)(pto_dtype_(fma)(x, PTO_LOG2E_, PTO_MAGIC_BIAS_)) -
        PTO_MAGIC_BIAS_);
    return pto_dtype_(ldexp_or_zero)(
        pto_dtype_(exp_times)(pto_dtype_(exp_remainder)(x, more, n), PTO_SPLAT_(1)), n, x,
        PTO_SPLAT_(PTO_BY_PRECISION_(-104, -746)));
#else
    /* 2^n is the product of two normal numbers, so that the result may be subnormal or infinite. At
     * the lower clamp both are 0. */
    x = PTO_AT_LEAST_(PTO_SPLAT_(PTO_BY_PRECISION_(-176, -1418)), x);
    const PTO_REG_ magic = PTO_MAGIC_BIAS_ + PTO_SPLAT_(2 * PTO_BIAS_),
                   biased = pto_dtype_(assoc_barrier)(pto_dtype_(fma)(x, PTO_LOG2E_, magic));
    const PTO_REG_ r =
        pto_dtype_(exp_remainder)(x, more, pto_dtype_(assoc_barrier)(biased - magic));
    const PTO_UINT_ both = pto_dtype_(bits)(biased), first = both >> 1;
    return pto_dtype_(assoc_barrier)(
               pto_dtype_(exp_times)(r, pto_dtype_(of_bits)(first << PTO_FRACTION_BITS_))) *
           pto_dtype_(of_bits)((both - first) << PTO_FRACTION_BITS_);
#endif
}

/* e^(x - y), but 0 where x is -infinity, so that a masked row gives no NaN. */
PTO_INLINE_ PTO_REG_ pto_dtype_(expdif)(PTO_REG_ x, PTO_REG_ y)
{
    return pto_dtype_(exp)(pto_dtype_(select)(x == -PTO_INFINITY_, x, x - y), 0);
}

/* Returns the whole n nearest to x / ln 2, and sets *power to 2^(n + scale). That must not
 * overflow, and at the bottom of the exponents' range it is 0. */
PTO_INLINE_ PTO_REG_ pto_dtype_(nearest_power)(PTO_REG_ x, int scale, PTO_REG_ *power)
{
    const PTO_REG_ magic = PTO_MAGIC_BIAS_ + PTO_SPLAT_(PTO_BIAS_ + scale);
    const PTO_REG_ biased = pto_dtype_(assoc_barrier)(pto_dtype_(fma)(x, PTO_LOG2E_, magic));
    *power = pto_dtype_(of_bits)(pto_dtype_(bits)(biased) << PTO_FRACTION_BITS_);
    return pto_dtype_(assoc_barrier)(biased - magic);
}

/* e^(x + *more) * 2^PTO_EXP_SCALE_, for a sum from PTO_EXP_FLOOR_ to about 0.
 *
 * Scaled so, every result that matters is a normal number, and one shift makes its power of two.
 * The caller's last operation takes the scale out, and rounds to a subnormal if it must. */
PTO_INLINE_ PTO_REG_ pto_dtype_(scaled_exp)(PTO_REG_ x, const PTO_REG_ *more)
{
    PTO_REG_ power;
    const PTO_REG_ n = pto_dtype_(nearest_power)(more ? x + *more : x, PTO_EXP_SCALE_, &power);
    return pto_dtype_(exp_times)(pto_dtype_(exp_remainder)(x, more, n), power);
}
