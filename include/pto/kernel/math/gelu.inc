/* a * b as the result plus *low, to at least 1.5 times the digits. */
PTO_INLINE_ PTO_REG_ pto_dtype_(wide_product)(PTO_REG_ a, PTO_REG_ b, PTO_REG_ *low)
{
#ifdef PTO_NATIVE_FUSED_
    const PTO_REG_ high = pto_dtype_(opaque)(a * b);
    *low = pto_dtype_(fused)(a, b, -high);
    return high;
#else
    const PTO_REG_ a_high = pto_dtype_(high_digits)(a), b_high = pto_dtype_(high_digits)(b);
    *low = pto_dtype_(fma)(a_high, pto_dtype_(assoc_barrier)(b - b_high),
                           pto_dtype_(assoc_barrier)(a - a_high) * b);
    return pto_dtype_(assoc_barrier)(a_high * b_high);
#endif
}

/* scaled_exp of a * b + c * d, where c * d is below 1 and `rough` is near the sum. The first
 * product is not rounded, as an exponential turns its argument's absolute error into a relative
 * one. */
PTO_INLINE_ PTO_REG_ pto_dtype_(exp_of_products)(PTO_REG_ a, PTO_REG_ b, PTO_REG_ c, PTO_REG_ d,
                                                 PTO_REG_ rough)
{
#ifdef PTO_NATIVE_FUSED_
    PTO_REG_ power;
    const PTO_REG_ n = pto_dtype_(nearest_power)(rough, PTO_EXP_SCALE_, &power);
    const PTO_REG_ first = pto_dtype_(assoc_barrier)(pto_dtype_(fused)(a, b, n * -PTO_LN2_HIGH_));
    return pto_dtype_(exp_times)(
        pto_dtype_(fma)(c, d, pto_dtype_(assoc_barrier)(pto_dtype_(fma)(n, -PTO_LN2_LOW_, first))),
        power);
#else
    PTO_REG_ low;
    const PTO_REG_ high = pto_dtype_(wide_product)(a, b, &low), more = pto_dtype_(fma)(c, d, low);
    (void)rough;
    return pto_dtype_(scaled_exp)(high, &more);
#endif
}

/* (ln((a + 2) * Q(a)) + a^2 / 2) / w, where Q is the tail of the normal distribution, w is a / (a +
 * 2), and `at` is w - 1/2. It lies between -0.6 and -0.9. */
PTO_INLINE_ PTO_REG_ pto_dtype_(log_normal_tail)(PTO_REG_ at)
{
#if PTO_LANE_BITS_ == 32
    const PTO_REG_ square = at * at, fourth = square * square;
    const PTO_REG_ low = pto_dtype_(fma)(PTO_LINEAR_(at, 0.2955334F, 0.07905451F), square,
                                         PTO_LINEAR_(at, -0.3838896F, 0.138751F));
    const PTO_REG_ middle = pto_dtype_(fma)(PTO_LINEAR_(at, 0.022139236F, 0.29838F), square,
                                            PTO_LINEAR_(at, -0.22672279F, -0.27792346F));
    return pto_dtype_(fma)(
        pto_dtype_(fma)(pto_dtype_(fma)(PTO_SPLAT_(0.18083502F), fourth, middle), fourth, low), at,
        PTO_SPLAT_(-0.79377997F));
#else
    PTO_REG_ sum = PTO_SPLAT_(12.825108359609727);
    PTO_HORNER_(sum, at, 8.850791526696234);
    PTO_HORNER_(sum, at, -18.76783943894549);
    PTO_HORNER_(sum, at, -17.549364583989437);
    PTO_HORNER_(sum, at, 7.121137111323703);
    PTO_HORNER_(sum, at, 12.636509052402657);
    PTO_HORNER_(sum, at, 3.2102686303549843);
    PTO_HORNER_(sum, at, -1.9964621683734012);
    PTO_HORNER_(sum, at, -2.694788232817053);
    PTO_HORNER_(sum, at, -2.3215434844043696);
    PTO_HORNER_(sum, at, -0.8800722055577952);
    PTO_HORNER_(sum, at, 0.8288814078348035);
    PTO_HORNER_(sum, at, 1.4557903870527198);
    PTO_HORNER_(sum, at, 0.837716865630902);
    PTO_HORNER_(sum, at, -0.18973464913489144);
    PTO_HORNER_(sum, at, -0.7469750190856634);
    PTO_HORNER_(sum, at, -0.5564684698423853);
    PTO_HORNER_(sum, at, 0.018424768815886897);
    PTO_HORNER_(sum, at, 0.4121760331944499);
    PTO_HORNER_(sum, at, 0.3457461868710186);
    PTO_HORNER_(sum, at, -0.015302304349568719);
    PTO_HORNER_(sum, at, -0.2861597586531948);
    PTO_HORNER_(sum, at, -0.22384213498984135);
    PTO_HORNER_(sum, at, 0.0795262211986394);
    PTO_HORNER_(sum, at, 0.2954366529076213);
    PTO_HORNER_(sum, at, 0.13874264600414404);
    PTO_HORNER_(sum, at, -0.3838886349168887);
    PTO_HORNER_(sum, at, -0.7937799451242827);
    return sum;
#endif
}

/* The tail is a * Q(a) for a = |x|. The clamp is where scaled_exp gives 0. */
PTO_INLINE_ PTO_REG_ pto_dtype_(gelu)(PTO_REG_ x)
{
    const PTO_REG_ a = PTO_AT_MOST_(PTO_SPLAT_(PTO_BY_PRECISION_(14.793F, 38.7964)),
                                    pto_dtype_(fabs)(x)),
                   w = a / (a + PTO_SPLAT_(2)), minus_half_a = a * PTO_SPLAT_(-0.5F);
    const PTO_REG_ slope = pto_dtype_(log_normal_tail)(w - PTO_SPLAT_(0.5F));
    /* In f32 a constant picks the power of two well enough, without waiting for the polynomial. */
    const PTO_REG_ rough =
        pto_dtype_(fma)(w, PTO_BY_PRECISION_(PTO_SPLAT_(-0.86F), slope), a * minus_half_a);
    const PTO_REG_ e = pto_dtype_(exp_of_products)(a, minus_half_a, slope, w, rough);
    return pto_dtype_(fma)(pto_dtype_(assoc_barrier)(w * e), -PTO_EXP2_(-PTO_EXP_SCALE_),
                           PTO_AT_LEAST_(-PTO_SPLAT_(0), x));
}

/* x * sigmoid(x * (k1 + k3 * x^2)), with k1 = 2 * sqrt(2 / pi) and k3 = 0.044715 * k1. The high
 * part of k1 has so few digits that the error of adding it can be recovered exactly. */
PTO_INLINE_ PTO_REG_ pto_dtype_(gelu_tanh)(PTO_REG_ x)
{
    const PTO_REG_ k1 = PTO_SPLAT_(1.595703125F),
                   k1_low = PTO_SPLAT_(PTO_BY_PRECISION_(6.59966057e-05F, 6.599660573071176e-05));
    const PTO_REG_ k3 = PTO_SPLAT_(PTO_BY_PRECISION_(0x1.2444f2p-4F, 0x1.2444f2a4d8b4bp-4)),
                   k3_low = PTO_SPLAT_(PTO_BY_PRECISION_(0x1.49b16ap-29F, -0x1.6c843a29d1c70p-61));
    const PTO_REG_ a =
        PTO_AT_LEAST_(PTO_SPLAT_(PTO_BY_PRECISION_(-10.915F, -21.5989)), pto_dtype_(minus_size)(x));
    PTO_REG_ slope_low;
    const PTO_REG_ slope = pto_dtype_(wide_product)(a, k3, &slope_low);
#ifdef PTO_NATIVE_FUSED_
    const PTO_REG_ factor = pto_dtype_(assoc_barrier)(pto_dtype_(fused)(slope, a, k1)),
                   lost = pto_dtype_(fused)(slope, a, pto_dtype_(assoc_barrier)(k1 - factor));
#else
    PTO_REG_ lost;
    const PTO_REG_ term = pto_dtype_(wide_product)(slope, a, &lost),
                   factor = pto_dtype_(assoc_barrier)(k1 + term);
    lost += pto_dtype_(assoc_barrier)(pto_dtype_(assoc_barrier)(k1 - factor) + term);
#endif
    const PTO_REG_ factor_low =
        pto_dtype_(fma)(pto_dtype_(fma)(a, k3_low, slope_low), a, k1_low) + lost;
    return pto_dtype_(gate)(x, a,
                            pto_dtype_(exp_of_products)(a, factor, a, factor_low, a * factor));
}
