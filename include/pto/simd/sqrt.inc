PTO_INLINE_ pto_dtype_(element) pto_dtype_(scalar_sqrt)(pto_dtype_(element) x)
{
#if PTO_SIMT_
    x = PTO_BY_PRECISION_(PTO_SQRT_F32_, sqrt)(x);
#elif defined(__arm__) && defined(__ARM_FP) && __ARM_FP & PTO_LANE_BITS_ / 8
    __asm__(PTO_BY_PRECISION_("vsqrt.f32 %0, %0", "vsqrt.f64 %P0, %P0")
            : PTO_BY_PRECISION_("+t", "+w")(x));
#elif defined(__riscv_fsqrt) && __riscv_flen >= PTO_LANE_BITS_
    __asm__("fsqrt." PTO_BY_PRECISION_("s", "d") " %0, %0" : "+f"(x));
#else
    union {
        pto_dtype_(element) value;
        pto_uint_(element) bits;
    } pun = {x};
    pun.bits = (pto_uint_(element))pto_soft_sqrt_(pun.bits, PTO_FRACTION_BITS_, PTO_BIAS_);
    x = pun.value;
#endif
    return x;
}

PTO_INLINE_ PTO_REG_ pto_dtype_(sqrt)(PTO_REG_ v)
{
#if PTO_ONE_LANE_
    v = pto_dtype_(scalar_sqrt)(v);
#elif defined(PTO_NATIVE_SQRT_)
    PTO_NATIVE_SQRT_(v);
#else
    for (int lane = 0; lane < pto_dtype_(lanes); lane++)
        v[lane] = pto_dtype_(scalar_sqrt)(v[lane]);
#endif
    return v;
}
