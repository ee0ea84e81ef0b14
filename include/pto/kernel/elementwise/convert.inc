/* The loops of one kind of conversion. */

PTO_INLINE_ void pto_fn_(convert_rows)(pto_cast_ cast, PTO_LOCAL char *dst, ptrdiff_t dst_step,
                                       PTO_LOCAL const char *src, ptrdiff_t src_step, int64_t rows,
                                       int64_t cols)
{
    const bool join = pto_converts_in_one_run_(cast, dst_step, src_step, cols);
    PTO_VISIT_(join ? 1 : rows, join ? rows * cols : cols, PTO_RUN_LENGTH_, PTO_CONVERT_AT_,
               pto_fn_(convert_step));
}

PTO_INLINE_ void pto_fn_(convert_full)(pto_cast_ cast, PTO_LOCAL char *dst, ptrdiff_t dst_step,
                                       PTO_LOCAL const char *src, ptrdiff_t src_step, int64_t rows,
                                       int64_t cols)
{
    const bool join = pto_converts_in_one_run_(cast, dst_step, src_step, cols);
    PTO_SWEEP_ROWS_(SOME_, false, join ? 1 : rows, join ? rows * cols : cols, PTO_RUN_LENGTH_,
                    PTO_NO_START_, PTO_CONVERT_AT_, pto_fn_(convert_step));
}

/* For a mode, or dtypes, known only at run time. */
PTO_BULKY_ void pto_fn_(convert_any)(const pto_cast_ *cast, PTO_LOCAL char *dst, ptrdiff_t dst_step,
                                     PTO_LOCAL const char *src, ptrdiff_t src_step, int64_t rows,
                                     int64_t cols)
{
    pto_fn_(convert_rows)(*cast, dst, dst_step, src, src_step, rows, cols);
}

PTO_INLINE_ bool pto_fn_(convert)(pto_cast_ cast, const pto_operand_ *dst, const pto_operand_ *src)
{
    if (!PTO_KNOWN_(cast.mode)) {
        const pto_cast_ copy = {cast.to, cast.from, cast.mode, cast.saturate};
        pto_fn_(convert_any)(&copy, dst->data, dst->row_step, src->data, src->row_step, dst->rows,
                             dst->cols);
    } else if (pto_is_full_(dst)) {
        pto_fn_(convert_full)(cast, dst->data, dst->row_step, src->data, src->row_step,
                              dst->max_rows, dst->max_cols);
    } else {
        pto_fn_(convert_rows)(cast, dst->data, dst->row_step, src->data, src->row_step, dst->rows,
                              dst->cols);
    }
    return true;
}

#undef PTO_RUN_LENGTH_
#undef PTO_DT_
