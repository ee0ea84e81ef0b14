/* The loops of one kind of conversion. `cols` counts values. */

PTO_INLINE_ void pto_cast_kind_(convert_rows)(pto_cast_ cast, PTO_LOCAL char *dst,
                                              ptrdiff_t dst_stride_bytes, PTO_LOCAL const char *src,
                                              ptrdiff_t src_stride_bytes, int64_t rows,
                                              int64_t cols)
{
    const bool join = pto_converts_in_one_run_(cast, dst_stride_bytes, src_stride_bytes, cols);
    PTO_VISIT_(join ? 1 : rows, join ? rows * cols : cols, PTO_RUN_LENGTH_, PTO_CONVERT_AT_,
               pto_cast_kind_(convert_step), cast, dst, dst_stride_bytes, src, src_stride_bytes);
}

PTO_INLINE_ void pto_cast_kind_(convert_full)(pto_cast_ cast, PTO_LOCAL char *dst,
                                              ptrdiff_t dst_stride_bytes, PTO_LOCAL const char *src,
                                              ptrdiff_t src_stride_bytes, int64_t rows,
                                              int64_t cols)
{
    const bool join = pto_converts_in_one_run_(cast, dst_stride_bytes, src_stride_bytes, cols);
    PTO_SWEEP_ROWS_(SOME_, false, join ? 1 : rows, join ? rows * cols : cols, PTO_RUN_LENGTH_,
                    PTO_NO_START_, PTO_CONVERT_AT_, pto_cast_kind_(convert_step), cast, dst,
                    dst_stride_bytes, src, src_stride_bytes);
}

/* For a mode, or dtypes, known only at run time. */
PTO_NOINLINE_ON_CPU_ void pto_cast_kind_(convert_any)(const pto_cast_ *cast, PTO_LOCAL char *dst,
                                                      ptrdiff_t dst_stride_bytes,
                                                      PTO_LOCAL const char *src,
                                                      ptrdiff_t src_stride_bytes, int64_t rows,
                                                      int64_t cols)
{
    pto_cast_kind_(convert_rows)(*cast, dst, dst_stride_bytes, src, src_stride_bytes, rows, cols);
}

#if PTO_CUDA_
PTO_INLINE_ void pto_cast_kind_(convert_slot)(pto_cast_ cast, const pto_operand_ *dst,
                                              const pto_operand_ *src, pto_slot_ at)
{
    pto_cast_kind_(convert_step)(cast, pto_slot_address_(dst, at), pto_slot_address_(src, at), 1);
}
#endif

PTO_INLINE_ bool pto_cast_kind_(convert)(pto_cast_ cast, const pto_operand_ *dst,
                                         const pto_operand_ *src)
{
#if PTO_CUDA_
    if (PTO_IN_REGISTERS_(dst->kind | src->kind)) {
        PTO_SWEEP_SLOTS_(pto_common_spread_(dst, src), dst, 1, pto_cast_kind_(convert_slot), cast,
                         dst, src);
        pto_finish_reading_(dst, !PTO_IN_REGISTERS_(src->kind));
        return true;
    }
#endif
    const int64_t cols = pto_values_in_(cast.to, dst->cols);
    if (!PTO_KNOWN_(cast.mode)) {
        const pto_cast_ copy = {cast.to, cast.from, cast.mode, cast.saturate};
        pto_cast_kind_(convert_any)(&copy, dst->data, dst->row_stride_bytes, src->data,
                                    src->row_stride_bytes, dst->rows, cols);
    } else if (pto_is_full_(dst)) {
        pto_cast_kind_(convert_full)(cast, dst->data, dst->row_stride_bytes, src->data,
                                     src->row_stride_bytes, dst->max_rows,
                                     pto_values_in_(cast.to, dst->max_cols));
    } else {
        pto_cast_kind_(convert_rows)(cast, dst->data, dst->row_stride_bytes, src->data,
                                     src->row_stride_bytes, dst->rows, cols);
    }
    return true;
}

#undef PTO_RUN_LENGTH_
#undef PTO_CAST_KIND_
