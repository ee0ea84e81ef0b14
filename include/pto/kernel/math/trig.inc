/* (sin(r) / r - 1) / r^2, for |r| a little past pi / 4. `at` is r^2. */
PTO_INLINE_ PTO_REG_ pto_dtype_(sin_series)(PTO_REG_ at)
{
#if PTO_LANE_BITS_ == 32
    PTO_REG_ sum = PTO_SPLAT_(-0.00019435363F);
    PTO_HORNER_(sum, at, 0.008331518F);
    PTO_HORNER_(sum, at, -0.16666643F);
#else
    PTO_REG_ sum = PTO_SPLAT_(1.589494463573629e-10);
    PTO_HORNER_(sum, at, -2.505072716237519e-08);
    PTO_HORNER_(sum, at, 2.755731350109937e-06);
    PTO_HORNER_(sum, at, -0.0001984126982927955);
    PTO_HORNER_(sum, at, 0.008333333333321783);
    PTO_HORNER_(sum, at, -0.1666666666666663);
#endif
    return sum;
}

/* (cos(r) - 1) / r^2, likewise. */
PTO_INLINE_ PTO_REG_ pto_dtype_(cos_series)(PTO_REG_ at)
{
#if PTO_LANE_BITS_ == 32
    PTO_REG_ sum = PTO_SPLAT_(2.4275278e-05F);
    PTO_HORNER_(sum, at, -0.001388538F);
    PTO_HORNER_(sum, at, 0.041666575F);
    PTO_HORNER_(sum, at, -0.5F);
#else
    PTO_REG_ sum = PTO_SPLAT_(-1.1351900521244549e-11);
    PTO_HORNER_(sum, at, 2.087555431083559e-09);
    PTO_HORNER_(sum, at, -2.755731289904886e-07);
    PTO_HORNER_(sum, at, 2.4801587283255997e-05);
    PTO_HORNER_(sum, at, -0.001388888888886038);
    PTO_HORNER_(sum, at, 0.041666666666666456);
    PTO_HORNER_(sum, at, -0.5);
#endif
    return sum;
}

#ifdef PTO_NATIVE_FUSED_

/* x - n * pi / 2 for a whole n, by Cody and Waite's method: pi / 2 is a sum of parts. */
PTO_INLINE_ PTO_REG_ pto_dtype_(less_quarter_turns)(PTO_REG_ x, PTO_REG_ n)
{
    x = pto_dtype_(fused)(n, -PTO_SPLAT_(PTO_BY_PRECISION_(0x1.921fb6p+0F, 0x1.921fb54442d18p+0)),
                          x);
    x = pto_dtype_(fused)(n, PTO_SPLAT_(PTO_BY_PRECISION_(0x1.777a5cp-25F, -0x1.1a62633145c07p-54)),
                          x);
    return pto_dtype_(fused)(
        n, PTO_SPLAT_(PTO_BY_PRECISION_(0x1.ee59dap-50F, 0x1.f1976b7ed8fbcp-110)), x);
}

#else

/* Subtracts y from *x, and adds the rounding error to *lost. */
PTO_INLINE_ void pto_dtype_(subtract_exactly)(PTO_REG_ *x, PTO_REG_ *lost, PTO_REG_ y)
{
    const PTO_REG_ rest = pto_dtype_(assoc_barrier)(*x - y);
    *lost += pto_dtype_(assoc_barrier)(pto_dtype_(assoc_barrier)(*x - rest) - y);
    *x = rest;
}

/* The same with no fused multiply-add. n and the parts are so short that each product is exact. */
PTO_INLINE_ PTO_REG_ pto_dtype_(less_quarter_turns)(PTO_REG_ x, PTO_REG_ n)
{
#if PTO_LANE_BITS_ == 32
    const float parts[] = {0x1.922p+0F, -0x1.2aep-18F, -0x1.deap-31F, 0x1.184p-44F, 0x1.a62p-58F};
#else
    const double parts[] = {0x1.921fb58p+0, -0x1.dde974p-27, 0x1.1a6263p-54, 0x1.8a2e038p-81,
                            -0x1.f1976b8p-110};
#endif
    const PTO_REG_ n_high = pto_dtype_(high_digits)(n),
                   n_low = pto_dtype_(assoc_barrier)(n - n_high);
    PTO_REG_ lost = PTO_SPLAT_(0);
    PTO_UNROLL_ALL_
    for (int k = 0; k < 5; k++) {
        pto_dtype_(subtract_exactly)(&x, &lost, n_high * PTO_SPLAT_(parts[k]));
        pto_dtype_(subtract_exactly)(&x, &lost, n_low * PTO_SPLAT_(parts[k]));
    }
    return x + pto_dtype_(assoc_barrier)(lost);
}

#endif

/* An angle as r + quadrant * pi / 2. Only the lowest two bits of the quadrant count. */
typedef struct {
    union {
        PTO_REG_ all;
        pto_dtype_(element) lane[pto_dtype_(lanes)];
    } r;
    union {
        PTO_UINT_ all;
        pto_uint_(element) lane[pto_dtype_(lanes)];
    } quadrant;
} pto_dtype_(angle);

/* Reduces lane k of `angle` afresh, from the bits of its size. */
PTO_INLINE_ void pto_dtype_(reduce_large_lane)(pto_dtype_(angle) * angle, int k, uint64_t bits)
{
    const uint64_t one = PTO_BIT_(PTO_FRACTION_BITS_);
    uint32_t turn[PTO_TURN_WORDS_];
    pto_fraction_of_turn_(turn, one | (bits & (one - 1)),
                          (int)(bits >> PTO_FRACTION_BITS_) - PTO_BIAS_ - PTO_FRACTION_BITS_);
    const uint32_t top = turn[PTO_TURN_WORDS_ - 1], rounds_up = top >> 29 & 1;
    pto_dtype_(element) rest = 0;
    for (int w = 0; w < PTO_TURN_WORDS_; w++)
        rest = rest * PTO_BY_PRECISION_(0x1p-32F, 0x1p-32) +
               (pto_dtype_(element))((rounds_up ? ~turn[w] : turn[w]) &
                                     (w < PTO_TURN_WORDS_ - 1 ? ~0U : ~0U >> 2));
    angle->r.lane[k] =
        (rounds_up ? -rest : rest) * PTO_BY_PRECISION_(0x1.921fb6p-30F, 0x1.921fb54442d18p-30);
    angle->quadrant.lane[k] = (top >> 30) + rounds_up;
}

PTO_NOINLINE_ pto_dtype_(angle) pto_dtype_(reduce_large)(pto_dtype_(angle) angle, PTO_REG_ size)
{
    const uint64_t large =
        pto_width_(mask_bits)(size > PTO_TRIG_RANGE_) & pto_width_(mask_bits)(size < PTO_INFINITY_);
    const union {
        PTO_REG_ all;
        pto_uint_(element) bits[pto_dtype_(lanes)];
    } given = {size};
    for (int k = 0; k < pto_dtype_(lanes); k++)
        if (large >> k & 1)
            pto_dtype_(reduce_large_lane)(&angle, k, given.bits[k]);
    return angle;
}

/* sin(|x| + quarter_turns * pi / 2). */
PTO_INLINE_ PTO_REG_ pto_dtype_(turned_sin)(PTO_REG_ x, int quarter_turns)
{
    const PTO_REG_ size = pto_dtype_(fabs)(x);
    const PTO_REG_ biased =
        pto_dtype_(assoc_barrier)(pto_dtype_(fma)(size, PTO_TWO_OVER_PI_, PTO_MAGIC_BIAS_));
    PTO_REG_ r =
        pto_dtype_(less_quarter_turns)(size, pto_dtype_(assoc_barrier)(biased - PTO_MAGIC_BIAS_));
    PTO_UINT_ quadrant = pto_dtype_(bits)(biased);
    if (PTO_UNLIKELY_(PTO_ANY_LANE_(size > PTO_TRIG_RANGE_))) {
        const pto_dtype_(angle) rough = {{r}, {quadrant}},
                                exact = pto_dtype_(reduce_large)(rough, size);
        r = exact.r.all;
        quadrant = exact.quadrant.all;
    }
    quadrant += PTO_SPLAT_BITS_(quarter_turns);
    const PTO_UINT_ odd = PTO_SPLAT_BITS_(1);
    const PTO_REG_ square = r * r;
    const PTO_REG_ sine = pto_dtype_(fma)(pto_dtype_(sin_series)(square), r * square, r),
                   cosine = pto_dtype_(fma)(pto_dtype_(cos_series)(square), square, PTO_SPLAT_(1));
    return pto_dtype_(xorsign)(pto_dtype_(select)((quadrant & odd) == odd, cosine, sine),
                               pto_dtype_(of_bits)(quadrant << (PTO_LANE_BITS_ - 2)));
}

PTO_INLINE_ PTO_REG_ pto_dtype_(sin)(PTO_REG_ x)
{
    return pto_dtype_(xorsign)(pto_dtype_(turned_sin)(x, 0), x);
}

PTO_INLINE_ PTO_REG_ pto_dtype_(cos)(PTO_REG_ x)
{
    return pto_dtype_(turned_sin)(x, 1);
}
