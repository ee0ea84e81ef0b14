/* A logical shift. A count of the width or more gives 0. */
PTO_INLINE_ PTO_UINT_ pto_dtype_(shift)(bool left, PTO_UINT_ v, PTO_UINT_ count)
{
    const PTO_UINT_ zero = PTO_SPLAT_BITS_(0);
#if PTO_LANE_BITS_ >= PTO_NATIVE_SHIFTS_FROM_
    const PTO_UINT_ by = count & PTO_SPLAT_BITS_(PTO_LANE_BITS_ - 1);
    v = (PTO_UINT_)(left ? v << by : v >> by);
#else
    PTO_UNROLL_ALL_
    for (int digit = 0; 1 << digit < PTO_LANE_BITS_; digit++)
        v = pto_uint_(select)((count & PTO_SPLAT_BITS_(1 << digit)) == zero, v,
                              left ? v << (1U << digit) : v >> (1U << digit));
#endif
    return pto_uint_(select)(count < PTO_SPLAT_BITS_(PTO_LANE_BITS_), v, zero);
}

PTO_INLINE_ PTO_REG_ pto_dtype_(bitwise_op)(enum pto_bitwise_op_ op, PTO_REG_ x, PTO_REG_ y)
{
#if PTO_SIGNED_
    const PTO_REG_ sign = x >> (PTO_LANE_BITS_ - 1);
#else
    const PTO_REG_ sign = PTO_SPLAT_(0);
#endif
    switch (op) {
    case PTO_OP_AND_: return x & y;
    case PTO_OP_OR_: return x | y;
    case PTO_OP_XOR_: return x ^ y;
    case PTO_OP_NOT_: return (PTO_REG_)~x;
    case PTO_OP_SHL_: return (PTO_REG_)pto_dtype_(shift)(true, (PTO_UINT_)x, (PTO_UINT_)y);
    case PTO_OP_SHR_:
        return (PTO_REG_)pto_dtype_(shift)(false, (PTO_UINT_)(x ^ sign), (PTO_UINT_)y) ^ sign;
    }
    __builtin_unreachable();
}
