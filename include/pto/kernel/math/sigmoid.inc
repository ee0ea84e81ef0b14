/* tanh |x| = m / (m + 2), where m = e^(2|x|) - 1 keeps its digits near 0. */
PTO_INLINE_ PTO_REG_ pto_dtype_(tanh)(PTO_REG_ x)
{
    const PTO_REG_ size = PTO_AT_MOST_(PTO_SPLAT_(PTO_BY_PRECISION_(10, 20)), pto_dtype_(fabs)(x)),
                   twice = size + size;
    PTO_REG_ power;
    const PTO_REG_ r =
        pto_dtype_(exp_remainder)(twice, 0, pto_dtype_(nearest_power)(twice, 0, &power));
    const PTO_REG_ m = pto_dtype_(fma)(pto_dtype_(expm1_over_x)(r), r * power,
                                       pto_dtype_(assoc_barrier)(power - PTO_SPLAT_(1)));
    return pto_dtype_(copysign)(m / (m + PTO_SPLAT_(2)), x);
}

PTO_INLINE_ PTO_REG_ pto_dtype_(minus_size)(PTO_REG_ x)
{
    return pto_dtype_(of_bits)(pto_dtype_(bits)(x) | PTO_SIGN_BIT_);
}

/* It uses e^-|x|, which cannot overflow. */
PTO_INLINE_ PTO_REG_ pto_dtype_(sigmoid)(PTO_REG_ x)
{
    const PTO_REG_ one = PTO_EXP2_(PTO_EXP_SCALE_),
                   e = pto_dtype_(scaled_exp)(
                       PTO_AT_LEAST_(PTO_EXP_FLOOR_, pto_dtype_(minus_size)(x)), 0);
    return pto_dtype_(select)(x < PTO_SPLAT_(0), e, one) / (e + one);
}

/* x * sigmoid(g(x)) for an odd g, as relu(x) - |x| * sigmoid(-|g|). `bounded` is -|x|, clamped,
 * and e is the scaled e^-|g|. */
PTO_INLINE_ PTO_REG_ pto_dtype_(gate)(PTO_REG_ x, PTO_REG_ bounded, PTO_REG_ e)
{
    return PTO_AT_LEAST_(-PTO_SPLAT_(0), x) +
           pto_dtype_(assoc_barrier)(bounded * e) / (e + PTO_EXP2_(PTO_EXP_SCALE_));
}

PTO_INLINE_ PTO_REG_ pto_dtype_(silu)(PTO_REG_ x)
{
    const PTO_REG_ bounded = PTO_AT_LEAST_(PTO_EXP_FLOOR_, pto_dtype_(minus_size)(x));
    return pto_dtype_(gate)(x, bounded, pto_dtype_(scaled_exp)(bounded, 0));
}
