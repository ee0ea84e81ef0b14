/* `op` is a constant, so the switch folds away. It has no default, so -Wswitch finds a missing op.
 */
PTO_INLINE_ PTO_REG_ pto_dtype_(arithmetic_op)(enum pto_arithmetic_op_ op, PTO_REG_ x, PTO_REG_ y,
                                               PTO_REG_ z)
{
    const PTO_REG_ zero = PTO_SPLAT_(0);
    switch (op) {
    case PTO_OP_ADD_: return pto_dtype_(add)(x, y);
    case PTO_OP_SUB_: return pto_dtype_(sub)(x, y);
    case PTO_OP_MUL_: return pto_dtype_(mul)(x, y);
    case PTO_OP_MIN_: return pto_dtype_(minmax_nan)(false, x, y);
    case PTO_OP_MAX_: return pto_dtype_(minmax_nan)(true, x, y);
#if PTO_FLOATING_ && !PTO_ONE_LANE_
    case PTO_OP_MIN_SCALAR_: return (PTO_REG_)((PTO_MASK_)PTO_AT_MOST_(y, x) | (y != y));
    case PTO_OP_MAX_SCALAR_: return (PTO_REG_)((PTO_MASK_)PTO_AT_LEAST_(y, x) | (y != y));
#else
    case PTO_OP_MIN_SCALAR_: return pto_dtype_(minmax_nan)(false, x, y);
    case PTO_OP_MAX_SCALAR_: return pto_dtype_(minmax_nan)(true, x, y);
#endif
    case PTO_OP_ADDC_: return pto_dtype_(add)(pto_dtype_(add)(x, y), z);
    case PTO_OP_SUBC_: return pto_dtype_(add)(pto_dtype_(sub)(x, y), z);
    case PTO_OP_NEG_: return pto_dtype_(neg)(x);
    case PTO_OP_ABS_: return pto_dtype_(abs)(x);
    case PTO_OP_RELU_: return PTO_AT_LEAST_(zero, x);
#if PTO_FLOATING_
    case PTO_OP_SUBRELU_: return PTO_AT_LEAST_(zero, x - y);
    case PTO_OP_PRELU_: return pto_dtype_(select)(x > zero, x, x * y);
    case PTO_OP_FMA_: return pto_dtype_(fma)(x, y, z);
    case PTO_OP_FMA_RELU_: return PTO_AT_LEAST_(zero, pto_dtype_(fma)(x, y, z));
#else /* The static checks keep integers from these. */
    case PTO_OP_SUBRELU_:
    case PTO_OP_PRELU_:
    case PTO_OP_FMA_:
    case PTO_OP_FMA_RELU_: break;
#endif
    }
    __builtin_unreachable();
}
