/* ln(1 + f) - f, for 1 + f within a factor of sqrt(2) of 1. */
PTO_INLINE_ PTO_REG_ pto_dtype_(log1p_minus_x)(PTO_REG_ f)
{
#if PTO_LANE_BITS_ == 32
    const PTO_REG_ at = f;
    PTO_REG_ sum = PTO_SPLAT_(-0.0762332976F);
    PTO_HORNER_(sum, at, 0.129040927F);
    PTO_HORNER_(sum, at, -0.132421136F);
    PTO_HORNER_(sum, at, 0.141818359F);
    PTO_HORNER_(sum, at, -0.166092038F);
    PTO_HORNER_(sum, at, 0.200019762F);
    PTO_HORNER_(sum, at, -0.250015765F);
    PTO_HORNER_(sum, at, 0.333333254F);
    PTO_HORNER_(sum, at, -0.499999881F);
    return f * f * sum;
#else
    /* ln(1 + f) is 2s plus an odd series in s, and 2s = f - s * f. */
    const PTO_REG_ s = f / (f + PTO_SPLAT_(2)), at = s * s;
    PTO_REG_ sum = PTO_SPLAT_(0.14796105307981725);
    PTO_HORNER_(sum, at, 0.15314035897275316);
    PTO_HORNER_(sum, at, 0.18183564861759713);
    PTO_HORNER_(sum, at, 0.22222198563644885);
    PTO_HORNER_(sum, at, 0.28571428742472443);
    PTO_HORNER_(sum, at, 0.3999999999941434);
    PTO_HORNER_(sum, at, 0.6666666666666734);
    return s * pto_dtype_(fma)(sum, at, -f);
#endif
}

PTO_INLINE_ PTO_REG_ pto_dtype_(log)(PTO_REG_ x)
{
    const PTO_REG_ zero = PTO_SPLAT_(0);
    PTO_REG_ n;
    const PTO_REG_ f =
        pto_dtype_(assoc_barrier)(pto_dtype_(frexp)(x, PTO_SQRT_HALF_, &n) - PTO_SPLAT_(1));
    const PTO_REG_ low = pto_dtype_(assoc_barrier)(
        f + pto_dtype_(fma)(n, PTO_LN2_LOW_, pto_dtype_(log1p_minus_x)(f)));
    const PTO_REG_ finite =
        pto_dtype_(select)(x < PTO_INFINITY_, pto_dtype_(fma)(n, PTO_LN2_HIGH_, low), x);
    return pto_dtype_(select)(x > zero, finite,
                              pto_dtype_(select)(x == zero, -PTO_INFINITY_, PTO_NAN_));
}
