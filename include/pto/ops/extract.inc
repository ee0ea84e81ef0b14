/* Copies between parts of tiles, once per element width. */

/* The extents are the region of `piece`, which is dst or src. */
PTO_INLINE_ void pto_fn_(copy_part)(const pto_operand_ *dst, pto_spot_ to, const pto_operand_ *src,
                                    pto_spot_ from, const pto_operand_ *piece)
{
    if (pto_is_empty_(piece))
        return;
    if (!((dst->kind | src->kind) & PTO_BOXED)) {
        pto_fn_(move)(pto_place_(dst, (ptrdiff_t)to.row, (ptrdiff_t)to.col), dst->row_step,
                      dst->col_step, pto_place_(src, (ptrdiff_t)from.row, (ptrdiff_t)from.col),
                      src->row_step, src->col_step, piece);
        return;
    }
    for (int64_t col = 0; col < piece->cols;) {
        const pto_operand_ a =
            pto_part_of_(*src, from.row, from.col + col, piece->rows, piece->cols - col);
        const pto_operand_ b = pto_part_of_(*dst, to.row, to.col + col, a.rows, a.cols);
        pto_fn_(move_strided)(b.data, b.row_step, b.col_step, a.data, a.row_step, a.col_step,
                              (ptrdiff_t)b.rows, (ptrdiff_t)b.cols);
        col += b.cols;
    }
}

PTO_INLINE_ bool pto_fn_(textract)(pto_site_ site, pto_operand_ dst, pto_operand_ src, pto_spot_ at,
                                   bool has_extents, int64_t rows, int64_t cols)
{
    const bool ok = pto_read_region_(site, &src) &&
                    pto_take_extents_(site, &dst, has_extents, rows, cols) &&
                    pto_check_part_(site, &src, at, &dst);
    if (ok)
        pto_fn_(copy_part)(&dst, pto_spot_at_(0, 0), &src, at, &dst);
    return pto_finish_(&dst, ok);
}

PTO_INLINE_ bool pto_fn_(tinsert)(pto_site_ site, pto_operand_ dst, pto_operand_ src, pto_spot_ at)
{
    const bool ok = pto_read_region_(site, &src) && pto_read_region_(site, &dst) &&
                    pto_read_kept_region_(site, &dst) && pto_check_part_(site, &dst, at, &src);
    if (ok)
        pto_fn_(copy_part)(&dst, at, &src, pto_spot_at_(0, 0), &src);
    pto_sync();
    return ok;
}
