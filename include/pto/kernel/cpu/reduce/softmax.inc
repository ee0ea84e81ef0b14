/* Softmax, once per float dtype. Three rows are under way at once: while one is exponentiated, the
 * next is searched for its largest and the last is scaled, so memory and arithmetic overlap. */

typedef struct {
    PTO_LOCAL char *dst, *waiting; /* where its weights wait for their sum */
    PTO_LOCAL const char *src;
    PTO_REG_ most, sum; /* a finished sum is replaced by its reciprocal */
} pto_dtype_(soft_row);

PTO_INLINE_ PTO_REG_ pto_dtype_(load_logits)(PTO_LOCAL const char *p, ptrdiff_t count)
{
    const PTO_REG_ v = pto_dtype_(load)(p, count);
    return count == pto_dtype_(lanes)
               ? v
               : pto_compute_(select)(pto_width_(first_lanes)(count), v, -PTO_INFINITY_);
}

PTO_INLINE_ PTO_REG_ pto_dtype_(weights)(const pto_dtype_(soft_row) * row, ptrdiff_t at,
                                         ptrdiff_t count)
{
    return pto_compute_(bounded_exp)(pto_dtype_(load_logits)(row->src + at, count) - row->most, 0);
}

/* A half would round twice if its weight waited, so that is computed again. */
PTO_INLINE_ PTO_REG_ pto_dtype_(shares)(const pto_dtype_(soft_row) * row, ptrdiff_t at,
                                        ptrdiff_t count)
{
    return row->sum * (PTO_ELEM_BYTES_ > 2
                           ? pto_dtype_(load)((PTO_LOCAL const char *)row->waiting + at, count)
                           : pto_dtype_(weights)(row, at, count));
}

/* From here on, any of the rows may be null. */
PTO_INLINE_ PTO_REG_ pto_dtype_(soft_weigh)(pto_dtype_(soft_row) * next, pto_dtype_(soft_row) * now,
                                            ptrdiff_t at, ptrdiff_t count)
{
    if (next) /* a NaN that this drops still reaches the sum */
        next->most = PTO_AT_LEAST_(pto_dtype_(load_logits)(next->src + at, count), next->most);
    const PTO_REG_ weights = now ? pto_dtype_(weights)(now, at, count) : PTO_SPLAT_(0);
    if (now)
        now->sum += weights;
    return weights;
}

PTO_INLINE_ void pto_dtype_(soft_write)(const pto_dtype_(soft_row) * now,
                                        const pto_dtype_(soft_row) * last, PTO_REG_ weights,
                                        ptrdiff_t at, ptrdiff_t count)
{
    if (last)
        pto_dtype_(store)(last->dst + at, pto_dtype_(shares)(last, at, count), count);
    if (now && PTO_ELEM_BYTES_ > 2)
        pto_dtype_(store)(now->waiting + at, weights, count);
}

PTO_INLINE_ void pto_dtype_(soft_step)(pto_dtype_(soft_row) * next, pto_dtype_(soft_row) * now,
                                       const pto_dtype_(soft_row) * last, ptrdiff_t col,
                                       ptrdiff_t count)
{
    const ptrdiff_t at = col * PTO_ELEM_BYTES_;
    pto_dtype_(soft_write)(now, last, pto_dtype_(soft_weigh)(next, now, at, count), at, count);
}

PTO_INLINE_ void pto_dtype_(soft_batch)(pto_dtype_(soft_row) * next, pto_dtype_(soft_row) * now,
                                        const pto_dtype_(soft_row) * last, ptrdiff_t col)
{
    const ptrdiff_t lanes = pto_dtype_(lanes);
    PTO_REG_ weights[PTO_BATCH_];
    PTO_UNROLL_ALL_
    for (ptrdiff_t k = 0; k < PTO_BATCH_; k++)
        weights[k] = pto_dtype_(soft_weigh)(next, now, (col + k * lanes) * PTO_ELEM_BYTES_, lanes);
    PTO_UNROLL_ALL_
    for (ptrdiff_t k = 0; k < PTO_BATCH_; k++)
        pto_dtype_(soft_write)(now, last, weights[k], (col + k * lanes) * PTO_ELEM_BYTES_, lanes);
}

PTO_INLINE_ void pto_dtype_(soft_pass)(pto_dtype_(soft_row) * next, pto_dtype_(soft_row) * now,
                                       const pto_dtype_(soft_row) * last, ptrdiff_t col,
                                       ptrdiff_t cols)
{
#if PTO_FOR_SPEED_
    const ptrdiff_t span = PTO_BATCH_ * pto_dtype_(lanes);
    for (; now && last && PTO_ELEM_BYTES_ > 2 && cols - col >= span; col += span)
        pto_dtype_(soft_batch)(next, now, last, col);
#endif
    for (; cols - col >= pto_dtype_(lanes); col += pto_dtype_(lanes))
        pto_dtype_(soft_step)(next, now, last, col, pto_dtype_(lanes));
    if (col < cols)
        pto_dtype_(soft_step)(next, now, last, col, cols - col);
    if (next)
        next->most = pto_dtype_(fold_lanes)(PTO_MAX_OF_NUMBERS_, next->most, 0);
    if (now) /* only a row without a finite element sums to less than 1 */
        now->sum = PTO_SPLAT_(1) /
                   PTO_AT_LEAST_(PTO_SPLAT_(1), pto_dtype_(fold_lanes)(PTO_SUM_OF_, now->sum, 0));
}

#if PTO_STREAMS_ROWS_

/* The last row runs ahead by as much as aligns its stores. */
PTO_INLINE_ void pto_dtype_(streaming_pass)(pto_dtype_(soft_row) * next, pto_dtype_(soft_row) * now,
                                            const pto_dtype_(soft_row) * last, ptrdiff_t cols)
{
    const ptrdiff_t lanes = pto_dtype_(lanes),
                    lead =
                        (ptrdiff_t)((0 - (uintptr_t)last->dst) % PTO_LINE_BYTES_) / PTO_ELEM_BYTES_;
    ptrdiff_t col = 0;
    pto_dtype_(soft_pass)(0, 0, last, 0, lead);
    for (; cols - lead - col >= lanes; col += lanes) {
        const ptrdiff_t at = (col + lead) * PTO_ELEM_BYTES_;
        // NOLINTNEXTLINE(performance-no-int-to-ptr): it may be past the tensor
        const void *ahead = (const void *)((uintptr_t)(next->src + at) + PTO_READ_AHEAD_BYTES_);
        __builtin_prefetch(ahead, 0, 0);
        const PTO_REG_ shares = pto_dtype_(shares)(last, at, lanes);
        pto_dtype_(soft_step)(next, now, 0, col, lanes);
        pto_stream_vec_(last->dst + at, (pto_vec_)shares); /* last, so that no load waits on it */
    }
    pto_dtype_(soft_pass)(0, 0, last, col + lead, cols);
    pto_dtype_(soft_pass)(next, now, 0, col, cols);
}

#endif

/* `waiting` is null unless the result is streamed. */
PTO_INLINE_ void pto_dtype_(soft_rows)(pto_job_ job, PTO_LOCAL char *waiting)
{
    const PTO_REG_ lowest = -pto_compute_(of_bits)(pto_compute_(bits)(PTO_INFINITY_) - 1);
    const ptrdiff_t rows = job.rows, cols = job.cols;
    pto_dtype_(soft_row) next = {job.data, job.data, job.x.data, lowest, PTO_SPLAT_(0)}, now = next;
    for (ptrdiff_t row = 0; cols > 0 && row < rows + 2; row++) {
        const bool has_next = rows > row, has_now = row > 0 && rows >= row, has_last = row > 1;
        const pto_dtype_(soft_row) last = now;
        now = next;
        next.dst = job.data + (has_next ? row * job.row_stride_bytes : 0);
        next.src = job.x.data + (has_next ? row * job.x.row_stride_bytes : 0);
        next.waiting = waiting ? waiting : next.dst;
        next.most = lowest;
#if PTO_STREAMS_ROWS_
        if (has_next && has_last && waiting) {
            pto_dtype_(streaming_pass)(&next, &now, &last, cols);
            continue;
        }
#endif
        if (!PTO_ONE_LANE_ && has_next && has_last) {
            pto_dtype_(soft_pass)(&next, &now, &last, 0, cols);
            continue;
        }
        if (has_last)
            pto_dtype_(soft_pass)(0, 0, &last, 0, cols);
        if (has_now)
            pto_dtype_(soft_pass)(0, &now, 0, 0, cols);
        if (has_next)
            pto_dtype_(soft_pass)(&next, 0, 0, 0, cols);
    }
}

PTO_NOINLINE_ void pto_dtype_(softmax_in_cache)(const pto_job_ *job)
{
    pto_dtype_(soft_rows)(*job, 0);
}

#if PTO_STREAMS_ROWS_

PTO_NOINLINE_ void pto_dtype_(softmax_streamed)(const pto_job_ *job)
{
    pto_vec_ waiting[PTO_ROW_BUFFER_BYTES_ / PTO_VEC_BYTES_];
    pto_dtype_(soft_rows)(*job, (char *)waiting);
    pto_finish_streaming_();
}

#endif

PTO_INLINE_ bool pto_dtype_(softmax)(const pto_plan_ *plan)
{
    const pto_job_ job = pto_make_job_(plan, plan->dst.rows, plan->dst.cols, false);
#if PTO_STREAMS_ROWS_
    if (pto_streams_softmax_(plan)) {
        pto_dtype_(softmax_streamed)(&job);
        return true;
    }
#endif
    pto_dtype_(softmax_in_cache)(&job);
    return true;
}
