PTO_INLINE_ PTO_REG_ pto_fn_(exponential_formula)(int op, PTO_REG_ x, PTO_REG_ y, PTO_REG_ z)
{
    (void)op, (void)y, (void)z;
    return pto_fn_(exp)(x, 0);
}
