/* Rounding in each mode, once per precision. */

PTO_INLINE_ PTO_REG_ pto_fn_(clamp)(PTO_REG_ x, pto_fn_(element) most)
{
    return PTO_AT_MOST_(PTO_SPLAT_(most), PTO_AT_LEAST_(PTO_SPLAT_(-most), x));
}

/* Turns a float's bits that were rounded to nearest even into those that `mode` asks for. `excess`
 * is what that rounding took off the size, and `gap` the distance to the next larger size. */
PTO_INLINE_ PTO_UINT_ pto_fn_(round_again)(int mode, PTO_UINT_ bits, PTO_MASK_ negative,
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

/* The same for x, which became `near`; bits + 1 is `next`. */
PTO_INLINE_ PTO_UINT_ pto_fn_(redirect)(int mode, PTO_UINT_ bits, PTO_REG_ x, PTO_REG_ near,
                                        PTO_REG_ next)
{
    const PTO_REG_ size = pto_fn_(size_of)(near);
    return pto_fn_(round_again)(mode, bits, x < PTO_SPLAT_(0), pto_fn_(size_of)(x) - size,
                                pto_fn_(size_of)(next) - size);
}

PTO_INLINE_ PTO_REG_ pto_fn_(round_whole)(int mode, PTO_REG_ x)
{
    if (mode == PTO_CAST_RINT)
        return pto_fn_(nearest)(x);
    const PTO_REG_ one = PTO_SPLAT_(1), size = pto_fn_(size_of)(x), near = pto_fn_(nearest)(size);
    const PTO_REG_ down = pto_fn_(select)(near > size, near - one, near),
                   up = pto_fn_(select)(near < size, near + one, near);
    const PTO_REG_ halved = down * PTO_SPLAT_(0.5F);
    if (mode == PTO_CAST_TRUNC)
        return pto_fn_(signed_like)(x, down);
    const PTO_MASK_ grows = mode == PTO_CAST_FLOOR  ? x < PTO_SPLAT_(0)
                            : mode == PTO_CAST_CEIL ? x > PTO_SPLAT_(0)
                            : mode == PTO_CAST_ODD  ? pto_fn_(nearest)(halved) == halved
                                                    : size - down >= PTO_SPLAT_(0.5F);
    return pto_fn_(signed_like)(x, pto_fn_(select)(grows, up, down));
}

/* Clamps to the range of `dtype`. NaN gives 0. */
PTO_INLINE_ PTO_UINT_ pto_fn_(to_integer)(int mode, int dtype, PTO_REG_ x)
{
    const int bits = 8 * (int)pto_size_of_(dtype) - PTO_IS_SIGNED_ID_(dtype);
    const PTO_REG_ zero = PTO_SPLAT_(0), limit = PTO_TWO_TO_(bits),
                   least = PTO_IS_SIGNED_ID_(dtype) ? -limit : zero;
    if (bits < PTO_FRACTION_BITS_ - 1) {
        x = PTO_AT_MOST_(limit - PTO_SPLAT_(1),
                         PTO_AT_LEAST_(least, pto_fn_(select)(x == x, x, zero)));
        if (PTO_BITS_ == 32 && mode == PTO_CAST_TRUNC)
            return (PTO_UINT_)PTO_CONVERT_(PTO_SINT_, x);
        return pto_fn_(to_small_integer)(mode == PTO_CAST_RINT ? x : pto_fn_(round_whole)(mode, x));
    }
    x = mode == PTO_CAST_TRUNC ? x : pto_fn_(round_whole)(mode, x);
    const PTO_REG_ inside = pto_fn_(select)(x < limit, PTO_AT_LEAST_(least, x), zero);
    return pto_uint_(select)(x >= limit, PTO_WORD_(pto_greatest_(dtype)),
                             bits == PTO_BITS_ ? PTO_CONVERT_(PTO_UINT_, inside)
                                               : (PTO_UINT_)PTO_CONVERT_(PTO_SINT_, inside));
}

/* n holds integers of `dtype`, extended. */
PTO_INLINE_ PTO_REG_ pto_fn_(of_integer)(int mode, int dtype, PTO_UINT_ n)
{
    const bool is_signed = PTO_IS_SIGNED_ID_(dtype);
    if (8 * pto_size_of_(dtype) < PTO_BITS_)
        return PTO_BY_PRECISION_(PTO_CONVERT_(PTO_REG_, (PTO_SINT_)n),
                                 pto_fn_(of_small_integer)(n));
    if (mode == PTO_CAST_RINT)
        return is_signed ? PTO_CONVERT_(PTO_REG_, (PTO_SINT_)n) : PTO_CONVERT_(PTO_REG_, n);

    /* The two halves are exact, and so is what their sum loses. */
    const PTO_UINT_ sign = is_signed ? n & PTO_SIGN_BIT_ : PTO_WORD_(0);
    const PTO_UINT_ size = pto_uint_(select)(sign != PTO_WORD_(0), -n, n);
    const PTO_REG_ high =
        pto_fn_(of_small_integer)(size >> PTO_BITS_ / 2) * PTO_TWO_TO_(PTO_BITS_ / 2);
    const PTO_REG_ low =
        pto_fn_(of_small_integer)(size & PTO_WORD_(PTO_ONE_AT_(PTO_BITS_ / 2) - 1));
    const PTO_REG_ sum = pto_fn_(settled)(high + low);
    const PTO_UINT_ bits = pto_fn_(bits)(sum);
    return pto_fn_(of_bits)(sign | pto_fn_(round_again)(mode, bits, sign != PTO_WORD_(0),
                                                        low - pto_fn_(settled)(sum - high),
                                                        pto_fn_(of_bits)(bits + 1) - sum));
}
