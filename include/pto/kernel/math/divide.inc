#if PTO_FLOATING_

PTO_INLINE_ PTO_REG_ pto_dtype_(divide)(PTO_REG_ x, PTO_REG_ y)
{
    return x / y;
}

#else

/* Truncates. x / 0 is 0, and MIN / -1 is MIN. */
PTO_INLINE_ PTO_REG_ pto_dtype_(divide)(PTO_REG_ x, PTO_REG_ y)
{
    const PTO_REG_ zero = PTO_SPLAT_(0);
    const PTO_UINT_ a = (PTO_UINT_)pto_dtype_(abs)(x),
                    b = pto_uint_(minmax)(true, (PTO_UINT_)pto_dtype_(abs)(y), PTO_SPLAT_BITS_(1));
#if PTO_ONE_LANE_ || PTO_LANE_BITS_ == 64
    PTO_REG_ q = (PTO_REG_)(a / b);
#elif PTO_LANE_BITS_ == 32
    PTO_REG_ q = (PTO_REG_)pto_divide_fields_f64_((pto_reg_u64_)a, (pto_reg_u64_)b, PTO_LANE_BITS_);
#else
    PTO_REG_ q = (PTO_REG_)pto_divide_fields_f32_((pto_reg_u32_)a, (pto_reg_u32_)b, PTO_LANE_BITS_);
#endif
#if PTO_SIGNED_
    q = pto_dtype_(select)((x ^ y) < zero, pto_dtype_(neg)(q), q);
#endif
    return pto_dtype_(select)(y == zero, zero, q);
}

#endif
