/* Once per dtype. Each worker reduces whole rows, or whole columns, by itself. */

PTO_INLINE_ bool pto_dtype_(reduce_rows)(int fold, const pto_operand_ *dst, const pto_operand_ *src)
{
    for (ptrdiff_t row = pto_worker(); row < src->rows; row += pto_workers())
        pto_dtype_(store_results)(
            pto_results_in_(dst, true), row,
            src->cols ? pto_dtype_(fold_row)(fold, pto_address_(src, row, 0), (ptrdiff_t)src->cols)
                      : PTO_SPLAT_(0),
            1);
    return true;
}

PTO_INLINE_ bool pto_dtype_(reduce_cols)(int fold, const pto_operand_ *dst, const pto_operand_ *src)
{
    for (ptrdiff_t col = pto_worker(); col < src->cols; col += pto_workers())
        pto_dtype_(store_results)(pto_results_in_(dst, false), col,
                                  src->rows ? pto_dtype_(fold_runs)(fold, pto_address_(src, 0, col),
                                                                    src->row_stride_bytes,
                                                                    (ptrdiff_t)src->rows, 1)
                                            : PTO_SPLAT_(0),
                                  1);
    return true;
}
