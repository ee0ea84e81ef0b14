/* Once per float dtype. */

PTO_INLINE_ void pto_dtype_(cumsum_row)(PTO_LOCAL char *dst, PTO_LOCAL const char *src,
                                        ptrdiff_t cols)
{
    const ptrdiff_t lanes = pto_dtype_(lanes);
    pto_compute_(kahan) before = pto_compute_(kahan_zero)();
    for (ptrdiff_t col = 0; col < cols;) {
        PTO_REG_ block = PTO_SPLAT_(0);
        for (int k = 0; k < PTO_CUMSUM_BLOCK_ && col < cols; k++, col += lanes) {
            const ptrdiff_t at = col * PTO_ELEM_BYTES_,
                            count = (ptrdiff_t)pto_min_(lanes, cols - col);
            const PTO_REG_ sums = pto_compute_(prefix_sum)(pto_dtype_(load)(src + at, count));
            pto_dtype_(store)(dst + at, before.value + pto_compute_(assoc_barrier)(block + sums),
                              count);
            block += pto_compute_(splat_last)(sums);
        }
        pto_compute_(kahan_add)(&before, block);
    }
}

PTO_NOINLINE_ON_CPU_ void pto_dtype_(cumsum_rows)(const pto_job_ *job)
{
    for (ptrdiff_t row = pto_worker(); row < job->rows && job->cols > 0; row += pto_workers())
        pto_dtype_(cumsum_row)(job->data + row * job->row_stride_bytes,
                               job->x.data + row * job->x.row_stride_bytes, job->cols);
}

PTO_INLINE_ bool pto_dtype_(cumsum)(const pto_plan_ *plan)
{
    const pto_job_ job = pto_make_job_(plan, plan->dst.rows, plan->dst.cols, false);
    pto_dtype_(cumsum_rows)(&job);
    return true;
}
