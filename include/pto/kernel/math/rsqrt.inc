PTO_INLINE_ PTO_REG_ pto_dtype_(rsqrt)(PTO_REG_ x)
{
#if defined(PTO_NATIVE_RSQRT_14_) && PTO_LANE_BITS_ == 32
    PTO_REG_ guess;
    PTO_NATIVE_RSQRT_14_(guess, x);
    /* One Newton step. `miss` is NaN where the guess is exact: at 0 and at infinity. */
    const PTO_REG_ miss =
        pto_dtype_(fma)(-pto_dtype_(assoc_barrier)(x * guess), guess, PTO_SPLAT_(1));
    return pto_dtype_(select)(miss == miss, pto_dtype_(fma)(guess * PTO_SPLAT_(0.5F), miss, guess),
                              guess);
#else
    return PTO_SPLAT_(1) / pto_dtype_(sqrt)(x);
#endif
}
