#if PTO_FLOATING_
#define PTO_WRAPPING_(v) (v)
#else
#define PTO_WRAPPING_(v) (1U * (PTO_UINT_)(v)) /* or a narrow scalar would become an int */
#endif

PTO_INLINE_ PTO_REG_ pto_fn_(add)(PTO_REG_ a, PTO_REG_ b)
{
    return (PTO_REG_)(PTO_WRAPPING_(a) + PTO_WRAPPING_(b));
}

PTO_INLINE_ PTO_REG_ pto_fn_(sub)(PTO_REG_ a, PTO_REG_ b)
{
    return (PTO_REG_)(PTO_WRAPPING_(a) - PTO_WRAPPING_(b));
}

PTO_INLINE_ PTO_REG_ pto_fn_(mul)(PTO_REG_ a, PTO_REG_ b)
{
    return (PTO_REG_)(PTO_WRAPPING_(a) * PTO_WRAPPING_(b));
}

PTO_INLINE_ PTO_REG_ pto_fn_(neg)(PTO_REG_ a)
{
    return (PTO_REG_)-PTO_WRAPPING_(a);
}

PTO_INLINE_ PTO_REG_ pto_fn_(abs)(PTO_REG_ a)
{
#if PTO_FLOATING_
    return pto_fn_(size_of)(a);
#elif PTO_SIGNED_
    return PTO_AT_LEAST_(a, pto_fn_(neg)(a));
#else
    return a;
#endif
}

#undef PTO_WRAPPING_
