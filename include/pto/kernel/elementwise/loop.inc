/* dst[r][c] = formula(x[r][c], y[r][c], z[r][c]), once per family and dtype.
 *
 * A short formula is inlined at each call, where `op` and the shape are constants. A long one,
 * marked by PTO_LONG_FORMULA_, has one loop that the calls share.
 */

/* A whole vector of bf16 is widened into two registers. */
#if defined(PTO_IS_BF16_) && !PTO_ONE_LANE_
#define PTO_RUN_LENGTH_ pto_lanes_u16_
#else
#define PTO_RUN_LENGTH_ pto_dtype_(lanes)
#endif

PTO_INLINE_ void pto_family_(evaluate_)(int op, const pto_job_ *job, const PTO_REG_ *held,
                                        PTO_REG_ *result, ptrdiff_t row, ptrdiff_t col,
                                        ptrdiff_t count)
{
    (void)op;
#if defined(PTO_IS_BF16_) && !PTO_ONE_LANE_
    if (count > pto_dtype_(lanes)) {
        result[0] = PTO_EVALUATE_(pto_fetch_lower_, op, job, held, row, col, count);
        result[1] = PTO_EVALUATE_(pto_fetch_upper_, op, job, held, row, col, count);
        return;
    }
#endif
    result[0] = PTO_EVALUATE_(pto_dtype_(fetch), op, job, held, row, col, count);
}

PTO_INLINE_ void pto_family_(step_)(int op, const pto_job_ *job, const PTO_REG_ *held,
                                    ptrdiff_t row, ptrdiff_t col, ptrdiff_t count)
{
    PTO_REG_ result[2];
    pto_family_(evaluate_)(op, job, held, result, row, col, count);
    pto_dtype_(store_result)(job, result, row, col, count);
}

PTO_INLINE_ void pto_family_(batch_)(int op, const pto_job_ *job, const PTO_REG_ *held,
                                     ptrdiff_t row, ptrdiff_t col, ptrdiff_t count)
{
    PTO_REG_ results[PTO_BATCH_][2];
    PTO_UNROLL_ALL_
    for (ptrdiff_t k = 0; k < PTO_BATCH_; k++)
        pto_family_(evaluate_)(op, job, held, results[k], row, col + k * count, count);
    PTO_UNROLL_ALL_
    for (ptrdiff_t k = 0; k < PTO_BATCH_; k++)
        pto_dtype_(store_result)(job, results[k], row, col + k * count, count);
}

#if PTO_CUDA_ /* which inlines every loop, and has fragments */

PTO_INLINE_ void pto_family_(slot_)(int op, pto_job_ job, pto_slot_ at)
{
    PTO_REG_ held[3];
    (void)at;
    pto_dtype_(hold_scalars)(&job, held);
    pto_dtype_(hold_row)(op, &job, held, 0);
    pto_family_(step_)(op, &job, held, 0, 0, 1);
}

PTO_INLINE_ bool pto_family_()(int op, const pto_plan_ *plan)
{
    if (pto_spread_of_plan_(plan).warps) {
        PTO_SWEEP_PLAN_SLOTS_(plan, pto_family_(slot_), op);
        return true;
    }
    const pto_job_ job = pto_make_job_(plan, plan->dst.rows, plan->dst.cols, false);
    PTO_REG_ held[3];
    pto_dtype_(hold_scalars)(&job, held);
    PTO_SWEEP_ROWS_(NONE_, job.order, job.rows, job.cols, 1, pto_dtype_(hold_row),
                    pto_family_(step_), op, &job, held);
    return true;
}

#elif PTO_LONG_FORMULA_

PTO_NOINLINE_ON_CPU_ void pto_family_(loop_)(int op, const pto_job_ *given, bool backwards)
{
    (void)backwards;
    pto_job_ job = *given; /* No store can alias a local copy. */
    PTO_REG_ held[3];
    job.x.dtype = job.y.dtype = 0; /* They are 0 already; a constant removes the branch on them. */
    pto_dtype_(hold_scalars)(&job, held);
    PTO_SWEEP_BATCHES_(NONE_, job.order, backwards, job.rows, job.cols, PTO_RUN_LENGTH_,
                       pto_dtype_(hold_row), pto_family_(batch_), pto_family_(step_), op, &job,
                       held);
}

PTO_INLINE_ bool pto_family_()(int op, const pto_plan_ *plan)
{
    const bool join = !PTO_SIMT_ && pto_all_contiguous_(plan, plan->dst.cols);
    const pto_job_ job = pto_make_job_(plan, plan->dst.rows, plan->dst.cols, join);
    pto_family_(loop_)(op, &job, pto_goes_backwards_(plan));
    return true;
}

#else

PTO_INLINE_ bool pto_family_()(int op, const pto_plan_ *plan)
{
    const pto_operand_ *dst = &plan->dst;
    const bool backwards = pto_goes_backwards_(plan);
    PTO_REG_ held[3];
    (void)backwards;
    if (pto_is_full_(dst) && !plan->upwards) {
        const pto_job_ job = pto_inline_job_(plan, dst->max_rows, dst->max_cols);
        pto_dtype_(hold_scalars)(&job, held);
        PTO_SWEEP_BATCHES_(SOME_, false, backwards, job.rows, job.cols, PTO_RUN_LENGTH_,
                           pto_dtype_(hold_row), pto_family_(batch_), pto_family_(step_), op, &job,
                           held);
    } else {
        const pto_job_ job = pto_inline_job_(plan, dst->rows, dst->cols);
        pto_dtype_(hold_scalars)(&job, held);
        PTO_SWEEP_EITHER_WAY_(NONE_, job.order, backwards, job.rows, job.cols, PTO_RUN_LENGTH_,
                              pto_dtype_(hold_row), pto_family_(step_), op, &job, held);
    }
    return true;
}

#endif

#undef PTO_RUN_LENGTH_
