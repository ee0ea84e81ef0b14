PTO_INLINE_ PTO_REG_ pto_fn_(arithmetic_formula)(int op, PTO_REG_ x, PTO_REG_ y, PTO_REG_ z)
{
    const PTO_REG_ zero = PTO_SPLAT_(0);
    switch (op) {
    case PTO_ADD_: return pto_fn_(add)(x, y);
    case PTO_SUB_: return pto_fn_(sub)(x, y);
    case PTO_MUL_: return pto_fn_(mul)(x, y);
    case PTO_MIN_: return pto_fn_(extreme)(false, x, y);
    case PTO_MAX_: return pto_fn_(extreme)(true, x, y);
#if PTO_FLOATING_ && !PTO_ONE_LANE_
    case PTO_MIN_WITH_HELD_: return (PTO_REG_)((PTO_MASK_)PTO_AT_MOST_(y, x) | (y != y));
    case PTO_MAX_WITH_HELD_: return (PTO_REG_)((PTO_MASK_)PTO_AT_LEAST_(y, x) | (y != y));
#else
    case PTO_MIN_WITH_HELD_: return pto_fn_(extreme)(false, x, y);
    case PTO_MAX_WITH_HELD_: return pto_fn_(extreme)(true, x, y);
#endif
    case PTO_ADDC_: return pto_fn_(add)(pto_fn_(add)(x, y), z);
    case PTO_SUBC_: return pto_fn_(add)(pto_fn_(sub)(x, y), z);
    case PTO_NEG_: return pto_fn_(neg)(x);
    case PTO_ABS_: return pto_fn_(abs)(x);
#if PTO_FLOATING_
    case PTO_SUBRELU_: return PTO_AT_LEAST_(zero, x - y);
    case PTO_PRELU_: return pto_fn_(select)(x > zero, x, x * y);
    case PTO_FMA_: return pto_fn_(fma)(x, y, z);
    case PTO_FMA_RELU_: return PTO_AT_LEAST_(zero, pto_fn_(fma)(x, y, z));
#endif
    default: return PTO_AT_LEAST_(zero, x);
    }
}
