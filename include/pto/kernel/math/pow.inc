#if PTO_FLOATING_

/* size^y for a positive, finite size. */
PTO_INLINE_ PTO_REG_ pto_dtype_(pow_finite)(PTO_REG_ size, PTO_REG_ y)
{
    /* Past this, only 1 has a power that is neither 0 nor infinite. */
    const PTO_REG_ huge = PTO_EXP2_(PTO_FRACTION_BITS_ + 17), zero = PTO_SPLAT_(0);
    const pto_dtype_(pair) times = {PTO_AT_MOST_(huge, PTO_AT_LEAST_(-huge, y)), zero};
    const pto_dtype_(pair) product = pto_dtype_(pair_times)(times, pto_dtype_(precise_log)(size));
    const pto_dtype_(pair) high = {product.high, zero}, low = {product.low, zero};
    const pto_dtype_(pair) sum = pto_dtype_(pair_plus)(high, low);
    const PTO_REG_ more =
        pto_dtype_(select)(pto_dtype_(fabs)(sum.high) < PTO_SPLAT_(1000), sum.low, zero);
    return pto_dtype_(exp)(sum.high, &more);
}

PTO_INLINE_ PTO_REG_ pto_dtype_(pow)(PTO_REG_ x, PTO_REG_ y)
{
    const PTO_REG_ zero = PTO_SPLAT_(0), one = PTO_SPLAT_(1), size = pto_dtype_(fabs)(x),
                   halved = y * PTO_SPLAT_(0.5F);
    const PTO_MASK_ plain = (size > zero) & (size < PTO_INFINITY_);
    const PTO_REG_ whole = pto_dtype_(rint)(y);
    const PTO_MASK_ odd = (whole == y) & (pto_dtype_(rint)(halved) != halved);
    const PTO_MASK_ undefined = (x != x) | (y != y) | (plain & (x < zero) & (whole != y));
    const PTO_REG_ limit = pto_dtype_(select)((size > one) ^ (y > zero), zero, PTO_INFINITY_);
    PTO_REG_ power = pto_dtype_(select)(plain, pto_dtype_(pow_finite)(size, y), limit);
    power = pto_dtype_(select)(odd, pto_dtype_(copysign)(power, x), power);
    return pto_dtype_(select)((y == zero) | (x == one), one,
                              pto_dtype_(select)(undefined, PTO_NAN_, power));
}

#else

PTO_INLINE_ PTO_REG_ pto_dtype_(pow)(PTO_REG_ x, PTO_REG_ y)
{
    const PTO_REG_ zero = PTO_SPLAT_(0), one = PTO_SPLAT_(1);
    PTO_REG_ power = one;
#if PTO_SIGNED_
    power = pto_dtype_(select)((y < zero) & (pto_dtype_(abs)(x) != one), zero, one);
    y = pto_dtype_(select)(y < zero, y & one, y);
#endif
    for (; PTO_ANY_LANE_(y != zero); y >>= 1) {
        power = pto_dtype_(select)((y & one) == one, pto_dtype_(mul)(power, x), power);
        x = pto_dtype_(mul)(x, x);
    }
    return power;
}

#endif
