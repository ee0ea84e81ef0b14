/* Softmax, once per float dtype: a pass for the largest, one for the sum and one to scale. */

/* With x = v - max: CUDA has an instruction for 2^t, and e^x is that times e^(x - t ln 2), whose
 * exponent is only t's rounding. Where t is -infinity, fminf drops the NaN that this gives. */
PTO_INLINE_ PTO_REG_ pto_dtype_(softmax_power)(PTO_REG_ v, PTO_REG_ max)
{
#if PTO_CUDA_ && PTO_LANE_BITS_ == 32
    const float x = v - max, t = x * 1.44269504F, power = pto_approximate_exp2_(t);
    return fmaf(power, fminf(fmaf(t, -0.693147181F, x), 1), power);
#else
    return pto_compute_(softmax_weight)(v, max);
#endif
}

PTO_INLINE_ void pto_dtype_(softmax_max)(PTO_REG_ *max, const pto_line_ *src, uint32_t at,
                                         uint32_t count)
{
    PTO_REG_ v[PTO_RUN_OF_LINE_];
    pto_dtype_(load_run)(v, src, at, count, *max);
    *max = fmax(*max, fmax(fmax(v[0], v[1]), fmax(v[2], v[3])));
}

PTO_INLINE_ void pto_dtype_(softmax_powers)(PTO_REG_ *v, PTO_REG_ max, const pto_line_ *src,
                                            uint32_t at, uint32_t count)
{
    pto_dtype_(load_run)(v, src, at, count, -PTO_INFINITY_);
    PTO_UNROLL_ALL_
    for (uint32_t k = 0; k < PTO_RUN_OF_LINE_; k++)
        v[k] = pto_dtype_(softmax_power)(v[k], max);
}

/* The powers wait in dst, unless that would round them. */
PTO_INLINE_ void pto_dtype_(softmax_sum)(pto_dtype_(partial) * sum, PTO_REG_ max,
                                         const pto_line_ *dst, const pto_line_ *src, uint32_t at,
                                         uint32_t count)
{
    PTO_REG_ v[PTO_RUN_OF_LINE_];
    pto_dtype_(softmax_powers)(v, max, src, at, count);
    pto_dtype_(fold_run)(PTO_SUM_OF_, sum, v);
    if (!PTO_HALF_)
        pto_dtype_(store_run)(v, dst, at, count);
}

PTO_INLINE_ void pto_dtype_(softmax_store)(PTO_REG_ scale, PTO_REG_ max, const pto_line_ *dst,
                                           const pto_line_ *src, uint32_t at, uint32_t count)
{
    PTO_REG_ v[PTO_RUN_OF_LINE_];
    if (PTO_HALF_)
        pto_dtype_(softmax_powers)(v, max, src, at, count);
    else
        pto_dtype_(load_run)(v, dst, at, count, 0);
    PTO_UNROLL_ALL_
    for (uint32_t k = 0; k < PTO_RUN_OF_LINE_; k++)
        v[k] *= scale;
    pto_dtype_(store_run)(v, dst, at, count);
}

PTO_INLINE_ void pto_dtype_(softmax_row)(const pto_team_ *team, const pto_operand_ *result,
                                         const pto_operand_ *source, uint32_t row)
{
    const pto_line_ dst = pto_line_of_(result, true, row), src = pto_line_of_(source, true, row);
    PTO_REG_ max = pto_compute_(softmax_lowest)();
    PTO_EACH_RUN_OF_(team, &src, pto_dtype_(softmax_max), &max, &src);
    max = pto_dtype_(join_team)(PTO_MAX_OF_NUMBERS_, team, &dst, max);

    pto_dtype_(partial) sum = {0, 0};
    PTO_EACH_RUN_OF_(team, &src, pto_dtype_(softmax_sum), &sum, max, &dst, &src);
    const PTO_REG_ total = pto_dtype_(join_team)(PTO_SUM_OF_, team, &dst, sum.value);

    const PTO_REG_ scale = pto_compute_(softmax_scale)(total);
    PTO_EACH_RUN_OF_(team, &src, pto_dtype_(softmax_store), scale, max, &dst, &src);
}

/* The gangs borrow from the destination, which is this work-group's to write wherever it is. */
PTO_INLINE_ bool pto_dtype_(softmax)(int variant, const pto_plan_ *plan)
{
    (void)variant;
    const pto_team_ team = pto_make_team_(&plan->dst, true, true);
    pto_operand_ src = plan->dst;
    src.data = (PTO_LOCAL char *)PTO_IN_LOCAL_(plan->x.data);
    src.row_stride_bytes = plan->x.row_stride_bytes;
    PTO_IF_CUDA_(src.kind = plan->x.kind;) /* which says how it is aligned */
    PTO_EACH_LINE_(team, src.rows, pto_dtype_(softmax_row), &team, &plan->dst, &src);
    return true;
}
