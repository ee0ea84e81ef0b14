/* The operations that C has no operator for, once per type of lane. */

PTO_INLINE_ PTO_REG_ pto_dtype_(splat)(pto_dtype_(element) value)
{
#if PTO_FLOATING_
    const PTO_REG_ v = {PTO_EACH_LANE_(PTO_LANE_BITS_, PTO_SAME_IN_EACH_, value)};
    return v;
#else
    const PTO_REG_ zeros = {0};
    return zeros + value;
#endif
}

/* The element at p, in every lane. */
PTO_INLINE_ PTO_REG_ pto_dtype_(load_splat)(const char *p)
{
    typedef pto_dtype_(element) __attribute__((may_alias)) element;
    return pto_dtype_(splat)(*(const element *)(const void *)p);
}

PTO_INLINE_ PTO_REG_ pto_dtype_(select)(PTO_MASK_ mask, PTO_REG_ where_set, PTO_REG_ elsewhere)
{
    return (PTO_REG_)((PTO_MASK_)elsewhere ^
                      (((PTO_MASK_)where_set ^ (PTO_MASK_)elsewhere) & mask));
}

PTO_INLINE_ PTO_UINT_ pto_dtype_(bits)(PTO_REG_ v)
{
    return (PTO_UINT_)v;
}

PTO_INLINE_ PTO_REG_ pto_dtype_(of_bits)(PTO_UINT_ bits)
{
    return (PTO_REG_)bits;
}

/* The larger, or the smaller. NaN if b is NaN, and a or b if a is. */
PTO_INLINE_ PTO_REG_ pto_dtype_(minmax)(bool larger, PTO_REG_ a, PTO_REG_ b)
{
#if PTO_HAS_NATIVE_MINMAX_
    if (larger)
        PTO_NATIVE_MINMAX_("max", a, b);
    else
        PTO_NATIVE_MINMAX_("min", a, b);
    return a;
#else
    return pto_dtype_(select)(larger ? a > b : a < b, a, b);
#endif
}

/* The same, but NaN if either is. The latency from b is the shorter, so pass a running result
 * there. */
PTO_INLINE_ PTO_REG_ pto_dtype_(minmax_nan)(bool larger, PTO_REG_ a, PTO_REG_ b)
{
#if !PTO_FLOATING_
    return pto_dtype_(minmax)(larger, a, b);
#elif defined(PTO_NATIVE_MINMAX_NAN_)
    if (larger)
        PTO_NATIVE_MINMAX_NAN_("max", a, b);
    else
        PTO_NATIVE_MINMAX_NAN_("min", a, b);
    return a;
#else
    return (PTO_REG_)((PTO_MASK_)pto_dtype_(minmax)(larger, a, b) | (a != a));
#endif
}
