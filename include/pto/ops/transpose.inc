/* pto_ttrans, once per element width. */

/* Beyond the largest square, the source and the result lie apart. */
PTO_INLINE_ void pto_width_(transpose_in_place)(PTO_LOCAL char *data, ptrdiff_t stride_bytes,
                                                ptrdiff_t rows, ptrdiff_t cols)
{
    const ptrdiff_t square = (ptrdiff_t)pto_min_(rows, cols);
    pto_width_(transpose_square)(data, stride_bytes, square);
    if (rows > square)
        pto_width_(transpose)(data + square * PTO_ELEM_BYTES_, stride_bytes,
                              data + square * stride_bytes, stride_bytes, rows - square, cols);
    if (cols > square)
        pto_width_(transpose)(data + square * stride_bytes, stride_bytes,
                              data + square * PTO_ELEM_BYTES_, stride_bytes, rows, cols - square);
}

PTO_INLINE_ void pto_width_(transpose_tile)(const pto_operand_ *dst, const pto_operand_ *src)
{
    if (pto_transposes_in_place_(dst, src))
        pto_width_(transpose_in_place)(dst->data, dst->row_stride_bytes, (ptrdiff_t)src->rows,
                                       (ptrdiff_t)src->cols);
    else if (pto_is_full_(src))
        pto_width_(transpose_by)(PTO_TTRANS_DEFAULT, dst->data, dst->row_stride_bytes, src->data,
                                 src->row_stride_bytes, (ptrdiff_t)src->max_rows,
                                 (ptrdiff_t)src->max_cols);
    else
        pto_width_(transpose)(dst->data, dst->row_stride_bytes, src->data, src->row_stride_bytes,
                              (ptrdiff_t)src->rows, (ptrdiff_t)src->cols);
}

PTO_INLINE_ bool pto_width_(ttrans)(pto_site_ site, pto_operand_ dst, pto_operand_ src)
{
#if PTO_CUDA_
    if (pto_try_whole_transpose_(&dst, &src))
        return pto_finish_(&dst, true);
#endif
    const bool ok = pto_check_transpose_(site, &dst, &src);
    if (ok)
        pto_width_(transpose_tile)(&dst, &src);
    return pto_finish_(&dst, ok);
}

PTO_INLINE_ bool pto_width_(ttrans_with)(pto_site_ site, int variant, pto_operand_ dst,
                                         pto_operand_ src)
{
    const bool ok = pto_check_variant_(site, variant, PTO_TTRANS_DEFAULT, PTO_TTRANS_END_) &&
                    pto_check_transpose_(site, &dst, &src);
    if (ok && pto_transposes_in_place_(&dst, &src))
        pto_width_(transpose_in_place)(dst.data, dst.row_stride_bytes, (ptrdiff_t)src.rows,
                                       (ptrdiff_t)src.cols);
    else if (ok && PTO_KNOWN_(variant) && pto_is_full_(&src))
        pto_width_(transpose_by)(variant, dst.data, dst.row_stride_bytes, src.data,
                                 src.row_stride_bytes, (ptrdiff_t)src.max_rows,
                                 (ptrdiff_t)src.max_cols);
    else if (ok)
        pto_width_(transpose_by)(variant, dst.data, dst.row_stride_bytes, src.data,
                                 src.row_stride_bytes, (ptrdiff_t)src.rows, (ptrdiff_t)src.cols);
    return pto_finish_(&dst, ok);
}
