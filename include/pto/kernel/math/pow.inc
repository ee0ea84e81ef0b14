#if PTO_FLOATING_

/* size^y for a positive, finite size. */
PTO_INLINE_ PTO_REG_ pto_fn_(plain_power)(PTO_REG_ size, PTO_REG_ y)
{
    /* Past this, only 1 has a power that is neither 0 nor infinite. */
    const PTO_REG_ huge = PTO_TWO_TO_(PTO_FRACTION_BITS_ + 17), zero = PTO_SPLAT_(0);
    const pto_fn_(pair) times = {PTO_AT_MOST_(huge, PTO_AT_LEAST_(-huge, y)), zero};
    const pto_fn_(pair) product = pto_fn_(pair_times)(times, pto_fn_(precise_log)(size));
    const pto_fn_(pair) high = {product.high, zero}, low = {product.low, zero};
    const pto_fn_(pair) sum = pto_fn_(pair_plus)(high, low);
    const PTO_REG_ more =
        pto_fn_(select)(pto_fn_(size_of)(sum.high) < PTO_SPLAT_(1000), sum.low, zero);
    return pto_fn_(exp)(sum.high, &more);
}

PTO_INLINE_ PTO_REG_ pto_fn_(power_formula)(int op, PTO_REG_ x, PTO_REG_ y, PTO_REG_ z)
{
    const PTO_REG_ zero = PTO_SPLAT_(0), one = PTO_SPLAT_(1), size = pto_fn_(size_of)(x),
                   halved = y * PTO_SPLAT_(0.5F);
    const PTO_MASK_ plain = (size > zero) & (size < PTO_INFINITY_);
    const PTO_REG_ whole = pto_fn_(nearest)(y);
    const PTO_MASK_ odd = (whole == y) & (pto_fn_(nearest)(halved) != halved);
    const PTO_MASK_ undefined = (x != x) | (y != y) | (plain & (x < zero) & (whole != y));
    const PTO_REG_ limit = pto_fn_(select)((size > one) ^ (y > zero), zero, PTO_INFINITY_);
    PTO_REG_ power = pto_fn_(select)(plain, pto_fn_(plain_power)(size, y), limit);
    power = pto_fn_(select)(odd, pto_fn_(signed_like)(x, power), power);
    (void)op, (void)z;
    return pto_fn_(select)((y == zero) | (x == one), one,
                           pto_fn_(select)(undefined, PTO_NAN_, power));
}

#else

PTO_INLINE_ PTO_REG_ pto_fn_(power_formula)(int op, PTO_REG_ x, PTO_REG_ y, PTO_REG_ z)
{
    const PTO_REG_ zero = PTO_SPLAT_(0), one = PTO_SPLAT_(1);
    PTO_REG_ power = one;
#if PTO_SIGNED_
    power = pto_fn_(select)((y < zero) & (pto_fn_(abs)(x) != one), zero, one);
    y = pto_fn_(select)(y < zero, y & one, y);
#endif
    for (; PTO_ANY_LANE_(y != zero); y >>= 1) {
        power = pto_fn_(select)((y & one) == one, pto_fn_(mul)(power, x), power);
        x = pto_fn_(mul)(x, x);
    }
    (void)op, (void)z;
    return power;
}

#endif
