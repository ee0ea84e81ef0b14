/* What a row's maximum starts from. It is finite, so that a row of -infinity gives no NaN. */
PTO_INLINE_ PTO_REG_ pto_dtype_(softmax_lowest)(void)
{
    return -pto_dtype_(of_bits)(pto_dtype_(bits)(PTO_INFINITY_) - 1);
}

/* e^(x - max), scaled as by scaled_exp; dividing by the sum takes the scale out. In f32 it trades
 * about 3 ULP for two multiply-adds. */
PTO_INLINE_ PTO_REG_ pto_dtype_(softmax_weight)(PTO_REG_ x, PTO_REG_ max)
{
    const PTO_REG_ below = PTO_AT_LEAST_(PTO_EXP_FLOOR_, x - max);
#if PTO_LANE_BITS_ == 32 && defined(PTO_NATIVE_FUSED_)
    PTO_REG_ power;
    const PTO_REG_ at = pto_dtype_(fused)(pto_dtype_(nearest_power)(below, PTO_EXP_SCALE_, &power),
                                          PTO_SPLAT_(-0.693147182F), below);
    PTO_REG_ sum = PTO_SPLAT_(0.008290354F);
    PTO_HORNER_(sum, at, 0.041897886F);
    PTO_HORNER_(sum, at, 0.16667636F);
    PTO_HORNER_(sum, at, 0.4999915F);
    PTO_HORNER_(sum, at, 0.9999997F);
    return pto_dtype_(fma)(sum, at * power, power);
#else
    return pto_dtype_(scaled_exp)(below, 0);
#endif
}

/* What the weights are multiplied by. Only a row with no finite element sums to less than 1. */
PTO_INLINE_ PTO_REG_ pto_dtype_(softmax_scale)(PTO_REG_ sum)
{
    return PTO_SPLAT_(1) / PTO_AT_LEAST_(PTO_SPLAT_(1), sum);
}
