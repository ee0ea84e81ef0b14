/* Truncates. x / 0 is 0, and MIN / -1 is MIN. */
PTO_INLINE_ PTO_REG_ pto_fn_(quotient)(PTO_REG_ x, PTO_REG_ y)
{
    const PTO_REG_ zero = PTO_SPLAT_(0);
    const PTO_UINT_ a = (PTO_UINT_)pto_fn_(abs)(x),
                    b = pto_uint_(bound)(true, (PTO_UINT_)pto_fn_(abs)(y), PTO_WORD_(1));
#if PTO_ONE_LANE_ || PTO_BITS_ == 64
    PTO_REG_ q = (PTO_REG_)(a / b);
#elif PTO_BITS_ == 32
    PTO_REG_ q = (PTO_REG_)pto_divide_fields_f64_((pto_reg_u64_)a, (pto_reg_u64_)b, PTO_BITS_);
#else
    PTO_REG_ q = (PTO_REG_)pto_divide_fields_f32_((pto_reg_u32_)a, (pto_reg_u32_)b, PTO_BITS_);
#endif
#if PTO_SIGNED_
    q = pto_fn_(select)((x ^ y) < zero, pto_fn_(neg)(q), q);
#endif
    return pto_fn_(select)(y == zero, zero, q);
}
