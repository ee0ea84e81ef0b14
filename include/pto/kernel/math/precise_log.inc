/* A logarithm in double-word arithmetic, with 1.5 times the digits, as a power multiplies its error
 * by up to 700. */

typedef struct {
    PTO_REG_ high, low;
} pto_dtype_(pair);

/* a.high must be 0, or no smaller than b.high. */
PTO_INLINE_ pto_dtype_(pair) pto_dtype_(pair_plus)(pto_dtype_(pair) a, pto_dtype_(pair) b)
{
    const PTO_REG_ high = pto_dtype_(assoc_barrier)(a.high + b.high);
    const PTO_REG_ lost =
        pto_dtype_(assoc_barrier)(pto_dtype_(assoc_barrier)(a.high - high) + b.high);
    const pto_dtype_(pair) sum = {high, lost + (a.low + b.low)};
    return sum;
}

/* High halves multiply exactly, whether or not the compiler fuses. */
PTO_INLINE_ pto_dtype_(pair) pto_dtype_(pair_times)(pto_dtype_(pair) a, pto_dtype_(pair) b)
{
    const PTO_REG_ a_head = pto_dtype_(high_digits)(a.high),
                   a_rest = pto_dtype_(assoc_barrier)(a.high - a_head) + a.low;
    const PTO_REG_ b_head = pto_dtype_(high_digits)(b.high),
                   b_rest = pto_dtype_(assoc_barrier)(b.high - b_head) + b.low;
    const pto_dtype_(pair)
        product = {a_head * b_head, pto_dtype_(fma)(a_head, b_rest, a_rest * (b.high + b.low))};
    return product;
}

/* What follows 2s + 2s^3 / 3 in the series of ln((1 + s) / (1 - s)), over s^3. `at` is s^2. */
PTO_INLINE_ PTO_REG_ pto_dtype_(log_series)(PTO_REG_ at)
{
#if PTO_LANE_BITS_ == 32
    PTO_REG_ sum = PTO_SPLAT_(0.234187022F);
    PTO_HORNER_(sum, at, 0.28547129F);
    PTO_HORNER_(sum, at, 0.400001526F);
#else
    PTO_REG_ sum = PTO_SPLAT_(0.13196367473930534);
    PTO_HORNER_(sum, at, 0.13256813461978248);
    PTO_HORNER_(sum, at, 0.15386757521109223);
    PTO_HORNER_(sum, at, 0.18181784362837342);
    PTO_HORNER_(sum, at, 0.22222222519974288);
    PTO_HORNER_(sum, at, 0.28571428570099267);
    PTO_HORNER_(sum, at, 0.40000000000002256);
#endif
    return sum * at;
}

PTO_INLINE_ pto_dtype_(pair) pto_dtype_(precise_log)(PTO_REG_ x)
{
    const PTO_REG_ zero = PTO_SPLAT_(0), two = PTO_SPLAT_(2);
    PTO_REG_ n;
    const PTO_REG_ f =
        pto_dtype_(assoc_barrier)(pto_dtype_(frexp)(x, PTO_SQRT_HALF_, &n) - PTO_SPLAT_(1));
    const PTO_REG_ f_head = pto_dtype_(high_digits)(f), inverse = PTO_SPLAT_(1) / (f + two);
    const PTO_REG_ s_head = pto_dtype_(high_digits)(f * inverse);
    const PTO_REG_ miss =
        pto_dtype_(assoc_barrier)(pto_dtype_(assoc_barrier)(f - two * s_head) - s_head * f_head) -
        s_head * pto_dtype_(assoc_barrier)(f - f_head);
    const pto_dtype_(pair) s = {s_head, miss * inverse}, square = pto_dtype_(pair_times)(s, s);
    const pto_dtype_(pair)
        two_thirds = {PTO_SPLAT_(PTO_BY_PRECISION_(0.666666687F, 0.6666666666666666)),
                      PTO_SPLAT_(PTO_BY_PRECISION_(-1.98682155e-08F, 3.700743415417188e-17))};
    const pto_dtype_(pair) later = {pto_dtype_(log_series)(square.high + square.low), zero},
                           first = {two, zero};
    const pto_dtype_(pair) factor = pto_dtype_(pair_plus)(
        first, pto_dtype_(pair_times)(square, pto_dtype_(pair_plus)(two_thirds, later)));
    const pto_dtype_(pair) of_exponent = {n * PTO_LN2_HIGH_, n * PTO_LN2_LOW_};
    return pto_dtype_(pair_plus)(of_exponent, pto_dtype_(pair_times)(s, factor));
}
