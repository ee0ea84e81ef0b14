/* Once per float dtype. Each worker takes whole rows. */

PTO_INLINE_ void pto_dtype_(softmax_row)(PTO_LOCAL char *dst, PTO_LOCAL const char *src,
                                         ptrdiff_t bytes)
{
    /* Starting from a finite number keeps a row of -infinity from giving NaN. */
    PTO_REG_ max = -pto_compute_(of_bits)(pto_compute_(bits)(PTO_INFINITY_) - 1), sum = 0;
    for (ptrdiff_t at = 0; at < bytes; at += PTO_ELEM_BYTES_)
        max = PTO_AT_LEAST_(pto_dtype_(load)(src + at, 1), max);
    for (ptrdiff_t at = 0; at < bytes; at += PTO_ELEM_BYTES_)
        sum += pto_compute_(exp)(pto_dtype_(load)(src + at, 1) - max, 0);
    const PTO_REG_ scale = PTO_SPLAT_(1) / PTO_AT_LEAST_(PTO_SPLAT_(1), sum);
    for (ptrdiff_t at = 0; at < bytes; at += PTO_ELEM_BYTES_)
        pto_dtype_(store)(dst + at,
                          scale * pto_compute_(exp)(pto_dtype_(load)(src + at, 1) - max, 0), 1);
}

PTO_INLINE_ bool pto_dtype_(softmax)(const pto_plan_ *plan)
{
    for (ptrdiff_t row = pto_worker(); row < plan->dst.rows; row += pto_workers())
        pto_dtype_(softmax_row)(pto_address_(&plan->dst, row, 0),
                                plan->x.data + row * plan->x.row_stride_bytes,
                                (ptrdiff_t)plan->dst.cols * PTO_ELEM_BYTES_);
    return true;
}
