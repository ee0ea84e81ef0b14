/* Softmax, once per float dtype. A row takes three passes: find its maximum, exponentiate and sum,
 * and scale. Three rows are under way at once, each in another pass, so that memory and arithmetic
 * overlap. They are called `next`, `now` and `last`, and a null one is skipped. */

typedef struct {
    char *dst;
    char *weights; /* where the exponentials wait for their sum */
    const char *src;
    PTO_REG_ max, block, scale;
    pto_compute_(kahan) sum;
} pto_dtype_(softmax_row);

PTO_INLINE_ PTO_REG_ pto_dtype_(load_logits)(const char *p, ptrdiff_t count)
{
    const PTO_REG_ v = pto_dtype_(load)(p, count);
    return count == pto_dtype_(lanes)
               ? v
               : pto_compute_(select)(pto_width_(first_lanes)(count), v, -PTO_INFINITY_);
}

PTO_INLINE_ PTO_REG_ pto_dtype_(weights)(const pto_dtype_(softmax_row) * row, ptrdiff_t at,
                                         ptrdiff_t count)
{
    return pto_compute_(softmax_weight)(pto_dtype_(load_logits)(row->src + at, count), row->max);
}

/* A half would round twice if its weight were stored, so that is computed again. */
PTO_INLINE_ PTO_REG_ pto_dtype_(probabilities)(const pto_dtype_(softmax_row) * row, ptrdiff_t at,
                                               ptrdiff_t count)
{
    return row->scale * (PTO_ELEM_BYTES_ > 2 ? pto_dtype_(load)(row->weights + at, count)
                                             : pto_dtype_(weights)(row, at, count));
}

/* `number` counts the terms that came before. */
PTO_INLINE_ void pto_dtype_(add_weights)(pto_dtype_(softmax_row) * row, PTO_REG_ term,
                                         ptrdiff_t number)
{
    row->block += term;
    if (PTO_UNLIKELY_((size_t)(number + 1) % PTO_SOFTMAX_BLOCK_ == 0)) {
        pto_compute_(kahan_add)(&row->sum, row->block);
        row->block = PTO_SPLAT_(0);
    }
}

PTO_INLINE_ void pto_dtype_(softmax_store)(const pto_dtype_(softmax_row) * now,
                                           const pto_dtype_(softmax_row) * last, PTO_REG_ weights,
                                           ptrdiff_t at, ptrdiff_t count)
{
    if (last)
        pto_dtype_(store)(last->dst + at, pto_dtype_(probabilities)(last, at, count), count);
    if (now && PTO_ELEM_BYTES_ > 2)
        pto_dtype_(store)(now->weights + at, weights, count);
}

/* The maximum may drop a NaN, which still reaches the sum. */
PTO_INLINE_ void pto_dtype_(softmax_step)(pto_dtype_(softmax_row) * next,
                                          pto_dtype_(softmax_row) * now,
                                          const pto_dtype_(softmax_row) * last, ptrdiff_t col,
                                          ptrdiff_t count)
{
    const ptrdiff_t at = col * PTO_ELEM_BYTES_;
    const PTO_REG_ weights = now ? pto_dtype_(weights)(now, at, count) : PTO_SPLAT_(0);
    if (next)
        next->max = PTO_AT_LEAST_(pto_dtype_(load_logits)(next->src + at, count), next->max);
    if (now)
        pto_dtype_(add_weights)(now, weights, (ptrdiff_t)((size_t)col / pto_dtype_(lanes)));
    pto_dtype_(softmax_store)(now, last, weights, at, count);
}

/* Four steps, with their maxima and sums taken as trees, and their stores last. */
PTO_INLINE_ void pto_dtype_(softmax_batch)(pto_dtype_(softmax_row) * next,
                                           pto_dtype_(softmax_row) * now,
                                           const pto_dtype_(softmax_row) * last, ptrdiff_t col)
{
    const ptrdiff_t lanes = pto_dtype_(lanes), at = col * PTO_ELEM_BYTES_,
                    apart = lanes * PTO_ELEM_BYTES_;
    PTO_REG_ v[4];
    if (next) {
        PTO_UNROLL_ALL_
        for (ptrdiff_t k = 0; k < 4; k++)
            v[k] = pto_dtype_(load)(next->src + at + k * apart, lanes);
        next->max = PTO_AT_LEAST_(
            PTO_AT_LEAST_(PTO_AT_LEAST_(v[0], v[1]), PTO_AT_LEAST_(v[2], v[3])), next->max);
    }
    PTO_UNROLL_ALL_
    for (ptrdiff_t k = 0; k < 4; k++)
        v[k] = now ? pto_dtype_(weights)(now, at + k * apart, lanes) : PTO_SPLAT_(0);
    if (now)
        pto_dtype_(add_weights)(now, (v[0] + v[1]) + (v[2] + v[3]),
                                (ptrdiff_t)((size_t)col / (size_t)(4 * lanes)));
    PTO_UNROLL_ALL_
    for (ptrdiff_t k = 0; k < 4; k++)
        pto_dtype_(softmax_store)(now, last, v[k], at + k * apart, lanes);
}

/* Takes the rows from `col` to their end. */
PTO_INLINE_ void pto_dtype_(softmax_pass)(pto_dtype_(softmax_row) * next,
                                          pto_dtype_(softmax_row) * now,
                                          const pto_dtype_(softmax_row) * last, ptrdiff_t col,
                                          ptrdiff_t cols)
{
#if PTO_FOR_SPEED_ && !PTO_ONE_LANE_
    const ptrdiff_t span = (ptrdiff_t)4 * pto_dtype_(lanes);
    for (; PTO_ELEM_BYTES_ > 2 && cols - col >= span; col += span)
        pto_dtype_(softmax_batch)(next, now, last, col);
#endif
    for (; cols - col >= pto_dtype_(lanes); col += pto_dtype_(lanes))
        pto_dtype_(softmax_step)(next, now, last, col, pto_dtype_(lanes));
    if (col < cols)
        pto_dtype_(softmax_step)(next, now, last, col, cols - col);
    if (next)
        next->max = pto_dtype_(fold_lanes)(PTO_MAX_OF_NUMBERS_, next->max, 0);
    if (now)
        now->scale = pto_compute_(softmax_scale)(
            pto_dtype_(fold_lanes)(PTO_SUM_OF_, now->sum.value + now->block, 0));
}

#if PTO_STREAMS_ROWS_

/* The last row runs ahead by as much as aligns its stores. */
PTO_INLINE_ void pto_dtype_(streaming_pass)(pto_dtype_(softmax_row) * next,
                                            pto_dtype_(softmax_row) * now,
                                            const pto_dtype_(softmax_row) * last, ptrdiff_t cols)
{
    const ptrdiff_t lanes = pto_dtype_(lanes),
                    lead =
                        (ptrdiff_t)((0 - (uintptr_t)last->dst) % PTO_LINE_BYTES_) / PTO_ELEM_BYTES_;
    ptrdiff_t col = 0;
    pto_dtype_(softmax_pass)(0, 0, last, 0, lead);
    for (; cols - lead - col >= lanes; col += lanes) {
        const ptrdiff_t at = (col + lead) * PTO_ELEM_BYTES_;
        // NOLINTNEXTLINE(performance-no-int-to-ptr): it may be past the tensor
        const void *ahead = (const void *)((uintptr_t)(next->src + at) + PTO_READ_AHEAD_BYTES_);
        __builtin_prefetch(ahead, 0, 0);
        const PTO_REG_ done = pto_dtype_(probabilities)(last, at, lanes);
        pto_dtype_(softmax_step)(next, now, 0, col, lanes);
        pto_stream_vec_(last->dst + at,
                        (pto_vec_)done); /* It is last so that no load waits on it. */
    }
    pto_dtype_(softmax_pass)(0, 0, last, col + lead, cols);
    pto_dtype_(softmax_pass)(next, now, 0, col, cols);
}

#endif

/* `buffer` is null unless the result is streamed. */
PTO_INLINE_ void pto_dtype_(softmax_rows)(pto_job_ job, char *buffer)
{
    const ptrdiff_t rows = job.rows, cols = job.cols;
    const PTO_REG_ zero = PTO_SPLAT_(0);
    pto_dtype_(softmax_row)
        next = {job.data, job.data, job.x.data, zero, zero, zero, pto_compute_(kahan_zero)()},
        now = next;
    for (ptrdiff_t row = 0; cols > 0 && row < rows + 2; row++) {
        const bool has_next = rows > row, has_now = row > 0 && rows >= row, has_last = row > 1;
        const pto_dtype_(softmax_row) last = now;
        now = next;
        now.block = zero;
        now.sum = pto_compute_(kahan_zero)();
        next.dst = job.data + (has_next ? row * job.row_stride_bytes : 0);
        next.src = job.x.data + (has_next ? row * job.x.row_stride_bytes : 0);
        next.weights = buffer ? buffer : next.dst;
        next.max = pto_compute_(softmax_lowest)();
#if PTO_STREAMS_ROWS_
        if (has_next && has_last && buffer) {
            pto_dtype_(streaming_pass)(&next, &now, &last, cols);
            continue;
        }
#endif
        if (!PTO_ONE_LANE_ && has_next && has_last) {
            pto_dtype_(softmax_pass)(&next, &now, &last, 0, cols);
            continue;
        }
        if (has_last)
            pto_dtype_(softmax_pass)(0, 0, &last, 0, cols);
        if (has_now)
            pto_dtype_(softmax_pass)(0, &now, 0, 0, cols);
        if (has_next)
            pto_dtype_(softmax_pass)(&next, 0, 0, 0, cols);
    }
}

PTO_NOINLINE_ void pto_dtype_(softmax_in_cache)(const pto_job_ *job)
{
    pto_dtype_(softmax_rows)(*job, 0);
}

#if PTO_STREAMS_ROWS_

PTO_NOINLINE_ void pto_dtype_(softmax_streamed)(const pto_job_ *job)
{
    pto_vec_ buffer[PTO_ROW_BUFFER_BYTES_ / PTO_VEC_BYTES_];
    pto_dtype_(softmax_rows)(*job, (char *)buffer);
    pto_finish_streaming_();
}

#endif

/* Only one row need fit the cache, not three. */
PTO_INLINE_ void pto_dtype_(softmax_row_by_row)(const pto_job_ *job)
{
    pto_job_ one = *job;
    one.rows = 1;
    for (ptrdiff_t row = 0; job->cols > 0 && row < job->rows; row++) {
        one.data = job->data + row * job->row_stride_bytes;
        one.x.data = job->x.data + row * job->x.row_stride_bytes;
        pto_dtype_(softmax_in_cache)(&one);
    }
}

PTO_INLINE_ bool pto_dtype_(softmax)(int variant, const pto_plan_ *plan)
{
    const pto_job_ job = pto_make_job_(plan, plan->dst.rows, plan->dst.cols, false);
#if PTO_STREAMS_ROWS_
    if (pto_streams_softmax_(variant, plan)) {
        pto_dtype_(softmax_streamed)(&job);
        return true;
    }
#endif
    if (variant == PTO_TROWSOFTMAX_ROW_BY_ROW)
        pto_dtype_(softmax_row_by_row)(&job);
    else
        pto_dtype_(softmax_in_cache)(&job);
    return true;
}
