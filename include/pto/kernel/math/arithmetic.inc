#if PTO_FLOATING_
#define PTO_WRAPPING_(v) (v)
#else
#define PTO_WRAPPING_(v)                                                                           \
    (1U * (PTO_UINT_)(v)) /* 1U keeps a narrow scalar from being promoted to int */
#endif

PTO_INLINE_ PTO_REG_ pto_dtype_(add)(PTO_REG_ a, PTO_REG_ b)
{
    return (PTO_REG_)(PTO_WRAPPING_(a) + PTO_WRAPPING_(b));
}

PTO_INLINE_ PTO_REG_ pto_dtype_(sub)(PTO_REG_ a, PTO_REG_ b)
{
    return (PTO_REG_)(PTO_WRAPPING_(a) - PTO_WRAPPING_(b));
}

PTO_INLINE_ PTO_REG_ pto_dtype_(mul)(PTO_REG_ a, PTO_REG_ b)
{
    return (PTO_REG_)(PTO_WRAPPING_(a) * PTO_WRAPPING_(b));
}

PTO_INLINE_ PTO_REG_ pto_dtype_(neg)(PTO_REG_ a)
{
    return (PTO_REG_)-PTO_WRAPPING_(a);
}

PTO_INLINE_ PTO_REG_ pto_dtype_(abs)(PTO_REG_ a)
{
#if PTO_FLOATING_
    return pto_dtype_(fabs)(a);
#elif PTO_SIGNED_
    return PTO_AT_LEAST_(a, pto_dtype_(neg)(a));
#else
    return a;
#endif
}

#undef PTO_WRAPPING_
