/* The loop of select.h, once per element width. */

PTO_INLINE_ PTO_REG_ pto_width_(select_source)(const pto_source_ *s, PTO_REG_ held, ptrdiff_t row,
                                               ptrdiff_t col, ptrdiff_t count)
{
    return s->form == PTO_PER_ELEMENT_ && count > 0
               ? pto_compute_(load)(s->data + (row * s->row_stride_bytes + col * PTO_ELEM_BYTES_),
                                    count)
               : held;
}

PTO_INLINE_ PTO_REG_ pto_width_(select_lanes)(const pto_select_rule_ *rule, const pto_job_ *job,
                                              PTO_REG_ held, ptrdiff_t row, ptrdiff_t col,
                                              ptrdiff_t count)
{
    const int op = rule->op;
    const PTO_REG_ y = pto_width_(select_source)(&job->y, held, row, col, count);
    const PTO_REG_ columns = (PTO_REG_)(pto_width_(lane_numbers)() + PTO_SPLAT_(col));
    if (op == PTO_TAKE_Y_)
        return y;
    if (op == PTO_COUNT_UP_ || op == PTO_COUNT_DOWN_)
        return (PTO_REG_)(op == PTO_COUNT_UP_ ? y + columns : y - columns);

    const int64_t edge = op != PTO_WITHIN_SOURCE_ ? row + rule->cols + (op == PTO_BELOW_DIAGONAL_)
                         : row < rule->rows       ? rule->cols
                                                  : 0;
    const ptrdiff_t before = (ptrdiff_t)pto_clamp_(0, edge - col, count);
    const PTO_REG_ x = pto_width_(select_source)(&job->x, PTO_SPLAT_(job->x.bits), row, col,
                                                 op == PTO_WITHIN_SOURCE_ ? before : count);
    if (op == PTO_BY_MASK_)
        return pto_compute_(select)(pto_width_(mask_of)(pto_read_mask_(
                                        job->z.data + row * job->z.row_stride_bytes, col, count)),
                                    x, y);
    return op == PTO_ABOVE_DIAGONAL_ ? pto_compute_(select)(pto_width_(first_lanes)(before), y, x)
                                     : pto_compute_(select)(pto_width_(first_lanes)(before), x, y);
}

PTO_INLINE_ void pto_width_(select_row)(const pto_select_rule_ *rule, const pto_job_ *job,
                                        PTO_REG_ *held, ptrdiff_t row)
{
    (void)rule;
    if (job->y.form == PTO_PER_ROW_)
        *held = pto_compute_(load_splat)(job->y.data + row * job->y.row_stride_bytes);
}

PTO_INLINE_ void pto_width_(select_step)(const pto_select_rule_ *rule, const pto_job_ *job,
                                         const PTO_REG_ *held, ptrdiff_t row, ptrdiff_t col,
                                         ptrdiff_t count)
{
    PTO_REG_ v = pto_width_(select_lanes)(rule, job, *held, row, col, count);
#if !PTO_ONE_LANE_
    PTO_KEEP_IN_REGISTER_(v); /* This keeps the loop from becoming a call to memset. */
#endif
    pto_compute_(store)(job->data + (row * job->row_stride_bytes + col * PTO_ELEM_BYTES_), v,
                        count);
}

#if PTO_CUDA_
/* Fragments have only fills and triangles. The job is at (0, 0), so the diagonal moves with it. */
PTO_INLINE_ void pto_width_(select_slot)(pto_select_rule_ rule, pto_job_ job, pto_slot_ at)
{
    PTO_REG_ held = PTO_SPLAT_(job.y.bits);
    rule.cols += (int32_t)(at.row - at.col);
    pto_width_(select_row)(&rule, &job, &held, 0);
    pto_width_(select_step)(&rule, &job, &held, 0, 0, 1);
}
#endif

PTO_INLINE_ bool pto_width_(select_by_rule)(const pto_select_rule_ *rule, const pto_plan_ *plan)
{
#if PTO_CUDA_
    if (pto_spread_of_plan_(plan).warps) {
        PTO_SWEEP_PLAN_SLOTS_(plan, pto_width_(select_slot), *rule);
        return true;
    }
    if (rule->op == PTO_TAKE_Y_ && plan->y.form == PTO_ONE_VALUE_ &&
        pto_try_whole_fill_(&plan->dst, plan->y.bits))
        return true;
#endif
    const pto_operand_ *dst = &plan->dst;
    PTO_REG_ held = PTO_SPLAT_(plan->y.bits);
    if (rule->op == PTO_TAKE_Y_ && pto_is_full_(dst)) {
        const pto_job_ job = pto_inline_job_(plan, dst->max_rows, dst->max_cols);
        PTO_SWEEP_ROWS_(SOME_, false, job.rows, job.cols, pto_compute_(lanes),
                        pto_width_(select_row), pto_width_(select_step), rule, &job, &held);
    } else {
        const pto_job_ job = pto_make_job_(plan, dst->rows, dst->cols, false);
        PTO_SWEEP_ROWS_(NONE_, job.order, job.rows, job.cols, pto_compute_(lanes),
                        pto_width_(select_row), pto_width_(select_step), rule, &job, &held);
    }
    return true;
}
