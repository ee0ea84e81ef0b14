PTO_INLINE_ PTO_REG_ pto_dtype_(map_divide_formula)(int op, PTO_REG_ x, PTO_REG_ y, PTO_REG_ z)
{
    (void)op, (void)z;
#if PTO_FLOATING_
    return x / y;
#else
    return pto_dtype_(divide)(x, y);
#endif
}
