PTO_INLINE_ PTO_REG_ pto_dtype_(map_expdif_formula)(int op, PTO_REG_ x, PTO_REG_ y, PTO_REG_ z)
{
    (void)op, (void)z;
    return pto_dtype_(exp)(pto_dtype_(select)(x == -PTO_INFINITY_, x, x - y), 0);
}
