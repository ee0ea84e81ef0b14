typedef struct {
    PTO_REG_ value;
    PTO_REG_ lost; /* what rounding took from the last addition */
} pto_dtype_(kahan);

PTO_INLINE_ pto_dtype_(kahan) pto_dtype_(kahan_zero)(void)
{
    const pto_dtype_(kahan) zero = {PTO_SPLAT_(0), PTO_SPLAT_(0)};
    return zero;
}

/* Once the sum is infinite nothing is carried, as that would turn it into NaN. */
PTO_INLINE_ void pto_dtype_(kahan_add)(pto_dtype_(kahan) * sum, PTO_REG_ block)
{
    const PTO_REG_ term = pto_dtype_(assoc_barrier)(block + sum->lost),
                   value = pto_dtype_(assoc_barrier)(sum->value + term);
    const PTO_REG_ lost =
        pto_dtype_(assoc_barrier)(term - pto_dtype_(assoc_barrier)(value - sum->value));
    sum->lost = pto_dtype_(select)(pto_dtype_(fabs)(lost) < PTO_INFINITY_, lost, PTO_SPLAT_(0));
    sum->value = value;
}
