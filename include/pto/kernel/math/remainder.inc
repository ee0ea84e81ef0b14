#if PTO_FLOATING_

/* Long division of the mantissas, so few digits at a time that every step is exact. */
PTO_INLINE_ PTO_REG_ pto_dtype_(fmod)(PTO_REG_ x, PTO_REG_ y)
{
    const PTO_REG_ zero = PTO_SPLAT_(0), one = PTO_SPLAT_(1), a = pto_dtype_(fabs)(x),
                   b = pto_dtype_(fabs)(y);
    const PTO_MASK_ defined = (a < PTO_INFINITY_) & (b > zero), divides = defined & (a >= b);
    PTO_REG_ top, bottom;
    PTO_REG_ rest = pto_dtype_(frexp)(pto_dtype_(select)(divides, a, one), one, &top);
    const PTO_REG_ divisor = pto_dtype_(frexp)(pto_dtype_(select)(divides, b, one), one, &bottom);
    const PTO_REG_ head = pto_dtype_(high_digits)(divisor), tail = divisor - head;
    PTO_REG_ digits_left = top - bottom;
    do {
        const PTO_REG_ digits = PTO_AT_MOST_(PTO_SPLAT_(PTO_BY_PRECISION_(10, 24)), digits_left);
        rest = pto_dtype_(ldexp_or_zero)(rest, digits, zero, zero);
        const PTO_REG_ times = pto_dtype_(rint_small)(rest / divisor);
        rest = pto_dtype_(assoc_barrier)(rest - times * head) - times * tail;
        digits_left -= digits;
    } while (PTO_ANY_LANE_(digits_left > zero));
    rest = pto_dtype_(ldexp_or_zero)(pto_dtype_(select)(rest < zero, rest + divisor, rest), bottom,
                                     zero, zero);
    return pto_dtype_(select)(divides, pto_dtype_(copysign)(pto_dtype_(fabs)(rest), x),
                              pto_dtype_(select)(defined, x, PTO_NAN_));
}

#endif

PTO_INLINE_ PTO_REG_ pto_dtype_(remainder)(int op, PTO_REG_ x, PTO_REG_ y)
{
    (void)op;
#if PTO_FLOATING_
    const PTO_REG_ rest = pto_dtype_(fmod)(x, y),
                   like_divisor = pto_dtype_(copysign)(pto_dtype_(fabs)(rest), y);
    return op == PTO_OP_FMOD_ ? rest
                              : pto_dtype_(select)(rest == like_divisor, like_divisor, rest + y);
#else
    const PTO_REG_ zero = PTO_SPLAT_(0);
    const PTO_REG_ rest = pto_dtype_(select)(
        y == zero, zero, pto_dtype_(sub)(x, pto_dtype_(mul)(pto_dtype_(divide)(x, y), y)));
#if PTO_SIGNED_
    if (op == PTO_OP_REM_)
        return pto_dtype_(select)(((rest ^ y) < zero) & (rest != zero), pto_dtype_(add)(rest, y),
                                  rest);
#endif
    return rest;
#endif
}
