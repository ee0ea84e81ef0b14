/* The loop of the ops that choose or count, once per width. */

PTO_INLINE_ PTO_REG_ pto_fn_(choice)(const pto_source_ *s, PTO_REG_ held, ptrdiff_t row,
                                     ptrdiff_t col, ptrdiff_t count)
{
    return s->form == PTO_PER_ELEMENT_ && count > 0
               ? pto_lane_(get)(s->data + (row * s->row_step + col * PTO_WIDTH_), count)
               : held;
}

PTO_INLINE_ PTO_REG_ pto_fn_(pattern_lanes)(const pto_pattern_ *rule, const pto_job_ *job,
                                            PTO_REG_ held, ptrdiff_t row, ptrdiff_t col,
                                            ptrdiff_t count)
{
    const int op = rule->op;
    const PTO_REG_ y = pto_fn_(choice)(&job->y, held, row, col, count);
    const PTO_REG_ columns = (PTO_REG_)(pto_fn_(lane_numbers)() + PTO_SPLAT_(col));
    if (op == PTO_TAKE_Y_)
        return y;
    if (op == PTO_COUNT_UP_ || op == PTO_COUNT_DOWN_)
        return (PTO_REG_)(op == PTO_COUNT_UP_ ? y + columns : y - columns);

    const int64_t edge = op != PTO_WITHIN_SOURCE_ ? row + rule->cols + (op == PTO_BELOW_DIAGONAL_)
                         : row < rule->rows       ? rule->cols
                                                  : 0;
    const ptrdiff_t before = (ptrdiff_t)pto_between_(0, edge - col, count);
    const PTO_REG_ x = pto_fn_(choice)(&job->x, PTO_SPLAT_(job->x.bits), row, col,
                                       op == PTO_WITHIN_SOURCE_ ? before : count);
    if (op == PTO_BY_MASK_)
        return pto_lane_(select)(
            pto_fn_(mask_of)(pto_read_mask_(job->z.data + row * job->z.row_step, col, count)), x,
            y);
    return op == PTO_ABOVE_DIAGONAL_ ? pto_lane_(select)(pto_fn_(first_lanes)(before), y, x)
                                     : pto_lane_(select)(pto_fn_(first_lanes)(before), x, y);
}

PTO_INLINE_ void pto_fn_(pattern_row)(const pto_pattern_ *rule, const pto_job_ *job, PTO_REG_ *held,
                                      ptrdiff_t row)
{
    (void)rule;
    if (job->y.form == PTO_PER_ROW_)
        *held = pto_lane_(repeat)(job->y.data + row * job->y.row_step);
}

PTO_INLINE_ void pto_fn_(pattern_step)(const pto_pattern_ *rule, const pto_job_ *job,
                                       const PTO_REG_ *held, ptrdiff_t row, ptrdiff_t col,
                                       ptrdiff_t count)
{
    PTO_REG_ v = pto_fn_(pattern_lanes)(rule, job, *held, row, col, count);
#if !PTO_ONE_LANE_
    PTO_KEEP_IN_REGISTER_(v); /* or the loop may become a call to memset */
#endif
    pto_lane_(put)(job->data + (row * job->row_step + col * PTO_WIDTH_), v, count);
}

PTO_INLINE_ bool pto_fn_(pattern)(const pto_pattern_ *rule, const pto_plan_ *plan)
{
    const pto_operand_ *dst = &plan->dst;
    PTO_REG_ held = PTO_SPLAT_(plan->y.bits);
    if (rule->op == PTO_TAKE_Y_ && pto_is_full_(dst)) {
        const pto_job_ job = pto_job_of_(plan, dst->max_rows, dst->max_cols);
        PTO_SWEEP_ROWS_(SOME_, false, job.rows, job.cols, pto_lane_(lanes), pto_fn_(pattern_row),
                        pto_fn_(pattern_step), rule, &job, &held);
    } else {
        const pto_job_ job = pto_job_for_(plan, dst->rows, dst->cols, false);
        PTO_SWEEP_ROWS_(NONE_, job.in_order, job.rows, job.cols, pto_lane_(lanes),
                        pto_fn_(pattern_row), pto_fn_(pattern_step), rule, &job, &held);
    }
    return true;
}
