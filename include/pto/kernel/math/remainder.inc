#if PTO_FLOATING_

/* Long division of the mantissas, so few digits at a time that every step is exact. */
PTO_INLINE_ PTO_REG_ pto_fn_(fmod)(PTO_REG_ x, PTO_REG_ y)
{
    const PTO_REG_ zero = PTO_SPLAT_(0), one = PTO_SPLAT_(1), a = pto_fn_(size_of)(x),
                   b = pto_fn_(size_of)(y);
    const PTO_MASK_ defined = (a < PTO_INFINITY_) & (b > zero), divides = defined & (a >= b);
    PTO_REG_ top, bottom;
    PTO_REG_ rest = pto_fn_(split)(pto_fn_(select)(divides, a, one), one, &top);
    const PTO_REG_ divisor = pto_fn_(split)(pto_fn_(select)(divides, b, one), one, &bottom);
    const PTO_REG_ head = pto_fn_(head)(divisor), tail = divisor - head;
    PTO_REG_ digits_left = top - bottom;
    do {
        const PTO_REG_ digits = PTO_AT_MOST_(PTO_SPLAT_(PTO_BY_PRECISION_(10, 24)), digits_left);
        rest = pto_fn_(scale)(rest, digits, zero, zero);
        const PTO_REG_ times = pto_fn_(nearest_small)(rest / divisor);
        rest = pto_fn_(settled)(rest - times * head) - times * tail;
        digits_left -= digits;
    } while (PTO_ANY_LANE_(digits_left > zero));
    rest = pto_fn_(scale)(pto_fn_(select)(rest < zero, rest + divisor, rest), bottom, zero, zero);
    return pto_fn_(select)(divides, pto_fn_(signed_like)(x, pto_fn_(size_of)(rest)),
                           pto_fn_(select)(defined, x, PTO_NAN_));
}

#endif

PTO_INLINE_ PTO_REG_ pto_fn_(remainder_formula)(int op, PTO_REG_ x, PTO_REG_ y, PTO_REG_ z)
{
    (void)op, (void)z;
#if PTO_FLOATING_
    const PTO_REG_ rest = pto_fn_(fmod)(x, y),
                   like_divisor = pto_fn_(signed_like)(y, pto_fn_(size_of)(rest));
    return op == PTO_FMOD_ ? rest : pto_fn_(select)(rest == like_divisor, like_divisor, rest + y);
#else
    const PTO_REG_ zero = PTO_SPLAT_(0);
    const PTO_REG_ rest =
        pto_fn_(select)(y == zero, zero, pto_fn_(sub)(x, pto_fn_(mul)(pto_fn_(quotient)(x, y), y)));
#if PTO_SIGNED_
    if (op == PTO_REM_)
        return pto_fn_(select)(((rest ^ y) < zero) & (rest != zero), pto_fn_(add)(rest, y), rest);
#endif
    return rest;
#endif
}
