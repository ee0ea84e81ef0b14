/* Once per element width. */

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
