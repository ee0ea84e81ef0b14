/* Once per element width. */

/* Copies within one panel, where dst or src is in k-groups. */
PTO_INLINE_ void pto_width_(copy_k_groups)(const pto_operand_ *dst, pto_position_ to,
                                           const pto_operand_ *src, pto_position_ from,
                                           int64_t rows, int64_t cols)
{
#if !PTO_SIMT_ && PTO_LANE_BITS_ < 32
    const ptrdiff_t group = 4 / PTO_ELEM_BYTES_;
    const bool packs = dst->kind & PTO_IN_K_GROUPS_;
    if ((dst->kind ^ src->kind) & PTO_IN_K_GROUPS_ && (packs ? to.row : from.row) % group == 0) {
        const pto_operand_ a = pto_part_of_(*src, from.row, from.col, rows, cols),
                           b = pto_part_of_(*dst, to.row, to.col, rows, cols);
        const pto_operand_ boxed = packs ? b : a, plain = packs ? a : b;
        pto_width_(move_k_groups)(packs, boxed.data, group * boxed.row_stride_bytes, plain.data,
                                  plain.row_stride_bytes, plain.col_stride_bytes, (ptrdiff_t)rows,
                                  (ptrdiff_t)cols);
        return;
    }
    for (ptrdiff_t first = 0; first < pto_min_(group, rows); first++) {
        const pto_operand_ a = pto_every_nth_row_(
            pto_part_of_(*src, from.row + first, from.col, rows - first, cols), group);
        const pto_operand_ b = pto_every_nth_row_(
            pto_part_of_(*dst, to.row + first, to.col, rows - first, cols), group);
        pto_width_(move_strided)(b.data, b.row_stride_bytes, b.col_stride_bytes, a.data,
                                 a.row_stride_bytes, a.col_stride_bytes, (ptrdiff_t)b.rows,
                                 (ptrdiff_t)b.cols);
    }
#else
    (void)dst, (void)to, (void)src, (void)from, (void)rows, (void)cols;
#endif
}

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
#if PTO_CUDA_
    pto_width_(copy_region)(pto_origin_in_(dst, to.row, to.col),
                            pto_origin_in_(src, from.row, from.col), (uint32_t)piece->rows,
                            (uint32_t)piece->cols, false);
#else
    for (int64_t col = 0; col < piece->cols;) {
        const pto_operand_ a =
            pto_part_of_(*src, from.row, from.col + col, piece->rows, piece->cols - col);
        const pto_operand_ b = pto_part_of_(*dst, to.row, to.col + col, a.rows, a.cols);
        if (pto_k_group_(dst) > 1 || pto_k_group_(src) > 1)
            pto_width_(copy_k_groups)(dst, pto_position_at_(to.row, to.col + col), src,
                                      pto_position_at_(from.row, from.col + col), b.rows, b.cols);
        else
            pto_width_(move_strided)(b.data, b.row_stride_bytes, b.col_stride_bytes, a.data,
                                     a.row_stride_bytes, a.col_stride_bytes, (ptrdiff_t)b.rows,
                                     (ptrdiff_t)b.cols);
        col += b.cols;
    }
#endif
}
