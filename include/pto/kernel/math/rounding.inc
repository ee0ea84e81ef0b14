/* Rounding in each mode, once per precision. */

PTO_INLINE_ PTO_REG_ pto_dtype_(clamp)(PTO_REG_ x, pto_dtype_(element) most)
{
    return PTO_AT_MOST_(PTO_SPLAT_(most), PTO_AT_LEAST_(PTO_SPLAT_(-most), x));
}

/* Turns a float's bits that were rounded to nearest even into those that `mode` asks for. `excess`
 * is what that rounding took off the magnitude, and `gap` the distance to the next larger one. */
PTO_INLINE_ PTO_UINT_ pto_dtype_(round_again)(int mode, PTO_UINT_ bits, PTO_MASK_ negative,
                                              PTO_REG_ excess, PTO_REG_ gap)
{
    const PTO_UINT_ down = pto_uint_(select)(excess < PTO_SPLAT_(0), bits - 1, bits);
    const PTO_UINT_ up = pto_uint_(select)(excess > PTO_SPLAT_(0), bits + 1, bits);
    switch (mode) {
    case PTO_CAST_TRUNC: return down;
    case PTO_CAST_FLOOR: return pto_uint_(select)(negative, up, down);
    case PTO_CAST_CEIL: return pto_uint_(select)(negative, down, up);
    case PTO_CAST_ODD: return down | (up - down);
    default: return pto_uint_(select)(excess + excess == gap, up, bits);
    }
}

/* The same, given the exact value x, and the values `nearest` of `bits` and `next` of bits + 1. */
PTO_INLINE_ PTO_UINT_ pto_dtype_(round_from_nearest)(int mode, PTO_UINT_ bits, PTO_REG_ x,
                                                     PTO_REG_ nearest, PTO_REG_ next)
{
    const PTO_REG_ size = pto_dtype_(fabs)(nearest);
    return pto_dtype_(round_again)(mode, bits, x < PTO_SPLAT_(0), pto_dtype_(fabs)(x) - size,
                                   pto_dtype_(fabs)(next) - size);
}

PTO_INLINE_ PTO_REG_ pto_dtype_(round_to_integer)(int mode, PTO_REG_ x)
{
    if (mode == PTO_CAST_RINT)
        return pto_dtype_(rint)(x);
    const PTO_REG_ one = PTO_SPLAT_(1), size = pto_dtype_(fabs)(x),
                   nearest = pto_dtype_(rint)(size);
    const PTO_REG_ down = pto_dtype_(select)(nearest > size, nearest - one, nearest),
                   up = pto_dtype_(select)(nearest < size, nearest + one, nearest);
    const PTO_REG_ halved = down * PTO_SPLAT_(0.5F);
    if (mode == PTO_CAST_TRUNC)
        return pto_dtype_(copysign)(down, x);
    const PTO_MASK_ grows = mode == PTO_CAST_FLOOR  ? x < PTO_SPLAT_(0)
                            : mode == PTO_CAST_CEIL ? x > PTO_SPLAT_(0)
                            : mode == PTO_CAST_ODD  ? pto_dtype_(rint)(halved) == halved
                                                    : size - down >= PTO_SPLAT_(0.5F);
    return pto_dtype_(copysign)(pto_dtype_(select)(grows, up, down), x);
}

/* Clamps to the range of `dtype`. NaN gives 0. */
PTO_INLINE_ PTO_UINT_ pto_dtype_(to_integer)(int mode, int dtype, PTO_REG_ x)
{
    const int bits = 8 * (int)pto_size_of_(dtype) - PTO_IS_SIGNED_ID_(dtype);
    const PTO_REG_ zero = PTO_SPLAT_(0), limit = PTO_EXP2_(bits),
                   least = PTO_IS_SIGNED_ID_(dtype) ? -limit : zero;
    if (bits < PTO_FRACTION_BITS_ - 1) {
        x = PTO_AT_MOST_(limit - PTO_SPLAT_(1),
                         PTO_AT_LEAST_(least, pto_dtype_(select)(x == x, x, zero)));
        if (PTO_LANE_BITS_ == 32 && mode == PTO_CAST_TRUNC)
            return (PTO_UINT_)PTO_CONVERT_(PTO_SINT_, x);
        return pto_dtype_(to_small_integer)(
            mode == PTO_CAST_RINT ? x : pto_dtype_(round_to_integer)(mode, x));
    }
    x = mode == PTO_CAST_TRUNC ? x : pto_dtype_(round_to_integer)(mode, x);
    const PTO_REG_ inside = pto_dtype_(select)(x < limit, PTO_AT_LEAST_(least, x), zero);
    return pto_uint_(select)(x >= limit, PTO_SPLAT_BITS_(pto_max_integer_(dtype)),
                             bits == PTO_LANE_BITS_ ? PTO_CONVERT_(PTO_UINT_, inside)
                                                    : (PTO_UINT_)PTO_CONVERT_(PTO_SINT_, inside));
}

/* n holds integers of `dtype`, extended. */
PTO_INLINE_ PTO_REG_ pto_dtype_(of_integer)(int mode, int dtype, PTO_UINT_ n)
{
    const bool is_signed = PTO_IS_SIGNED_ID_(dtype);
    if (8 * pto_size_of_(dtype) < PTO_LANE_BITS_)
        return PTO_BY_PRECISION_(PTO_CONVERT_(PTO_REG_, (PTO_SINT_)n),
                                 pto_dtype_(of_small_integer)(n));
    if (mode == PTO_CAST_RINT)
        return is_signed ? PTO_CONVERT_(PTO_REG_, (PTO_SINT_)n) : PTO_CONVERT_(PTO_REG_, n);

    /* The two halves are exact, and so is what their sum loses. */
    const PTO_UINT_ sign = is_signed ? n & PTO_SIGN_BIT_ : PTO_SPLAT_BITS_(0);
    const PTO_UINT_ size = pto_uint_(select)(sign != PTO_SPLAT_BITS_(0), -n, n);
    const PTO_REG_ high =
        pto_dtype_(of_small_integer)(size >> PTO_LANE_BITS_ / 2) * PTO_EXP2_(PTO_LANE_BITS_ / 2);
    const PTO_REG_ low =
        pto_dtype_(of_small_integer)(size & PTO_SPLAT_BITS_(PTO_BIT_(PTO_LANE_BITS_ / 2) - 1));
    const PTO_REG_ sum = pto_dtype_(assoc_barrier)(high + low);
    const PTO_UINT_ bits = pto_dtype_(bits)(sum);
    return pto_dtype_(of_bits)(sign |
                               pto_dtype_(round_again)(mode, bits, sign != PTO_SPLAT_BITS_(0),
                                                       low - pto_dtype_(assoc_barrier)(sum - high),
                                                       pto_dtype_(of_bits)(bits + 1) - sum));
}
