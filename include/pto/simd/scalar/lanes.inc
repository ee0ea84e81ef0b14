/* What simd/lanes.inc has, for one lane. */

PTO_INLINE_ PTO_REG_ pto_fn_(splat)(pto_fn_(element) value)
{
    return value;
}

PTO_INLINE_ PTO_REG_ pto_fn_(select)(PTO_MASK_ mask, PTO_REG_ where_set, PTO_REG_ elsewhere)
{
    return mask ? where_set : elsewhere;
}

typedef union {
    PTO_REG_ value;
    PTO_UINT_ bits;
} pto_fn_(pun);

PTO_INLINE_ PTO_UINT_ pto_fn_(bits)(PTO_REG_ v)
{
    pto_fn_(pun) pun;
    pun.value = v;
    return pun.bits;
}

PTO_INLINE_ PTO_REG_ pto_fn_(of_bits)(PTO_UINT_ bits)
{
    pto_fn_(pun) pun;
    pun.bits = bits;
    return pun.value;
}

PTO_INLINE_ PTO_REG_ pto_fn_(bound)(bool larger, PTO_REG_ a, PTO_REG_ b)
{
    return (larger ? a > b : a < b) ? a : b;
}

PTO_INLINE_ PTO_REG_ pto_fn_(extreme)(bool larger, PTO_REG_ a, PTO_REG_ b)
{
#if PTO_FLOATING_
    if (a != a)
        return a;
#endif
    return pto_fn_(bound)(larger, a, b);
}
