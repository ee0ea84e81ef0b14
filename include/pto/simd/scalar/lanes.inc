/* What common/lanes.inc has, for one lane. */

PTO_INLINE_ PTO_REG_ pto_dtype_(splat)(pto_dtype_(element) value)
{
    return value;
}

PTO_INLINE_ PTO_REG_ pto_dtype_(select)(PTO_MASK_ mask, PTO_REG_ where_set, PTO_REG_ elsewhere)
{
    return mask ? where_set : elsewhere;
}

typedef union {
    PTO_REG_ value;
    PTO_UINT_ bits;
} pto_dtype_(pun);

PTO_INLINE_ PTO_UINT_ pto_dtype_(bits)(PTO_REG_ v)
{
    pto_dtype_(pun) pun;
    pun.value = v;
    return pun.bits;
}

PTO_INLINE_ PTO_REG_ pto_dtype_(of_bits)(PTO_UINT_ bits)
{
    pto_dtype_(pun) pun;
    pun.bits = bits;
    return pun.value;
}

PTO_INLINE_ PTO_REG_ pto_dtype_(minmax)(bool larger, PTO_REG_ a, PTO_REG_ b)
{
    return (larger ? a > b : a < b) ? a : b;
}

PTO_INLINE_ PTO_REG_ pto_dtype_(minmax_nan)(bool larger, PTO_REG_ a, PTO_REG_ b)
{
#if PTO_FLOATING_
    if (a != a)
        return a;
#endif
    return pto_dtype_(minmax)(larger, a, b);
}
