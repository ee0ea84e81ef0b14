/* A logarithm with half as many digits again, as a power multiplies its error by up to 700. */

typedef struct {
    PTO_REG_ high, low;
} pto_fn_(pair);

/* a.high must be 0, or no smaller than b.high. */
PTO_INLINE_ pto_fn_(pair) pto_fn_(pair_plus)(pto_fn_(pair) a, pto_fn_(pair) b)
{
    const PTO_REG_ high = pto_fn_(settled)(a.high + b.high);
    const PTO_REG_ lost = pto_fn_(settled)(pto_fn_(settled)(a.high - high) + b.high);
    const pto_fn_(pair) sum = {high, lost + (a.low + b.low)};
    return sum;
}

/* Heads multiply exactly, whether or not the compiler fuses. */
PTO_INLINE_ pto_fn_(pair) pto_fn_(pair_times)(pto_fn_(pair) a, pto_fn_(pair) b)
{
    const PTO_REG_ a_head = pto_fn_(head)(a.high),
                   a_rest = pto_fn_(settled)(a.high - a_head) + a.low;
    const PTO_REG_ b_head = pto_fn_(head)(b.high),
                   b_rest = pto_fn_(settled)(b.high - b_head) + b.low;
    const pto_fn_(pair)
        product = {a_head * b_head, pto_fn_(fma)(a_head, b_rest, a_rest * (b.high + b.low))};
    return product;
}

/* What follows 2s + 2s^3 / 3 in the series of ln((1 + s) / (1 - s)), over s^3. `at` is s^2. */
PTO_INLINE_ PTO_REG_ pto_fn_(log_series)(PTO_REG_ at)
{
#if PTO_BITS_ == 32
    PTO_REG_ sum = PTO_SPLAT_(0.234187022F);
    PTO_HORNER_(0.28547129F);
    PTO_HORNER_(0.400001526F);
#else
    PTO_REG_ sum = PTO_SPLAT_(0.13196367473930534);
    PTO_HORNER_(0.13256813461978248);
    PTO_HORNER_(0.15386757521109223);
    PTO_HORNER_(0.18181784362837342);
    PTO_HORNER_(0.22222222519974288);
    PTO_HORNER_(0.28571428570099267);
    PTO_HORNER_(0.40000000000002256);
#endif
    return sum * at;
}

PTO_INLINE_ pto_fn_(pair) pto_fn_(precise_log)(PTO_REG_ x)
{
    const PTO_REG_ zero = PTO_SPLAT_(0), two = PTO_SPLAT_(2);
    PTO_REG_ n;
    const PTO_REG_ f = pto_fn_(settled)(pto_fn_(split)(x, PTO_ROOT_OF_HALF_, &n) - PTO_SPLAT_(1));
    const PTO_REG_ f_head = pto_fn_(head)(f), inverse = PTO_SPLAT_(1) / (f + two);
    const PTO_REG_ s_head = pto_fn_(head)(f * inverse);
    const PTO_REG_ miss = pto_fn_(settled)(pto_fn_(settled)(f - two * s_head) - s_head * f_head) -
                          s_head * pto_fn_(settled)(f - f_head);
    const pto_fn_(pair) s = {s_head, miss * inverse}, square = pto_fn_(pair_times)(s, s);
    const pto_fn_(pair)
        two_thirds = {PTO_SPLAT_(PTO_BY_PRECISION_(0.666666687F, 0.6666666666666666)),
                      PTO_SPLAT_(PTO_BY_PRECISION_(-1.98682155e-08F, 3.700743415417188e-17))};
    const pto_fn_(pair) later = {pto_fn_(log_series)(square.high + square.low), zero},
                        first = {two, zero};
    const pto_fn_(pair) factor = pto_fn_(pair_plus)(
        first, pto_fn_(pair_times)(square, pto_fn_(pair_plus)(two_thirds, later)));
    const pto_fn_(pair) of_exponent = {n * PTO_LN2_HIGH_, n * PTO_LN2_LOW_};
    return pto_fn_(pair_plus)(of_exponent, pto_fn_(pair_times)(s, factor));
}
