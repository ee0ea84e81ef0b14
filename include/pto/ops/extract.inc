/* Copies between parts of tiles, once per element width. */

/* The extents are the region of `piece`, which is dst or src. */
PTO_INLINE_ void pto_width_(copy_part)(const pto_operand_ *dst, pto_position_ to,
                                       const pto_operand_ *src, pto_position_ from,
                                       const pto_operand_ *piece)
{
    if (pto_is_empty_(piece))
        return;
    if (!((dst->kind | src->kind) & PTO_BOXED)) {
        pto_width_(move)(pto_address_(dst, (ptrdiff_t)to.row, (ptrdiff_t)to.col),
                         dst->row_stride_bytes, dst->col_stride_bytes,
                         pto_address_(src, (ptrdiff_t)from.row, (ptrdiff_t)from.col),
                         src->row_stride_bytes, src->col_stride_bytes, piece);
        return;
    }
    for (int64_t col = 0; col < piece->cols;) {
        const pto_operand_ a =
            pto_part_of_(*src, from.row, from.col + col, piece->rows, piece->cols - col);
        const pto_operand_ b = pto_part_of_(*dst, to.row, to.col + col, a.rows, a.cols);
        pto_width_(move_strided)(b.data, b.row_stride_bytes, b.col_stride_bytes, a.data,
                                 a.row_stride_bytes, a.col_stride_bytes, (ptrdiff_t)b.rows,
                                 (ptrdiff_t)b.cols);
        col += b.cols;
    }
}

PTO_INLINE_ bool pto_width_(textract)(pto_site_ site, pto_operand_ dst, pto_operand_ src,
                                      pto_position_ at, bool has_extents, int64_t rows,
                                      int64_t cols)
{
    const bool ok = pto_read_region_(site, &src) &&
                    pto_prepare_dst_extents_(site, &dst, has_extents, rows, cols) &&
                    pto_check_part_(site, &src, at, &dst);
    if (ok)
        pto_width_(copy_part)(&dst, pto_position_at_(0, 0), &src, at, &dst);
    return pto_finish_(&dst, ok);
}

PTO_INLINE_ bool pto_width_(tinsert)(pto_site_ site, pto_operand_ dst, pto_operand_ src,
                                     pto_position_ at)
{
    const bool ok = pto_read_region_(site, &src) && pto_read_region_(site, &dst) &&
                    pto_read_dst_region_(site, &dst) && pto_check_part_(site, &dst, at, &src);
    if (ok)
        pto_width_(copy_part)(&dst, at, &src, pto_position_at_(0, 0), &src);
    pto_sync();
    return ok;
}
