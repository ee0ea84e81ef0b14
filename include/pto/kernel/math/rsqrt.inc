PTO_INLINE_ PTO_REG_ pto_fn_(root_formula)(int op, PTO_REG_ x, PTO_REG_ y, PTO_REG_ z)
{
    (void)y, (void)z;
    if (op == PTO_SQRT_)
        return pto_fn_(sqrt)(x);
#if defined(PTO_NATIVE_RSQRT_14_) && PTO_BITS_ == 32
    PTO_REG_ guess;
    PTO_NATIVE_RSQRT_14_(guess, x);
    /* One step of Newton's. The miss is NaN where the guess is exact: at 0 and at infinity. */
    const PTO_REG_ miss = pto_fn_(fma)(-pto_fn_(settled)(x * guess), guess, PTO_SPLAT_(1));
    return pto_fn_(select)(miss == miss, pto_fn_(fma)(guess * PTO_SPLAT_(0.5F), miss, guess),
                           guess);
#else
    return PTO_SPLAT_(1) / pto_fn_(sqrt)(x);
#endif
}
