/* dst[r][c] = src[0][c], once per element width. A full tile runs with constant extents.
 *
 * There is one function for each case that the types tell apart, so that a file is not slowed by
 * compiling forms that it cannot reach.
 */

PTO_INLINE_ bool pto_width_(colexpand_wide)(const pto_operand_ *dst, const pto_operand_ *src)
{
    const ptrdiff_t full = (ptrdiff_t)dst->max_cols * PTO_ELEM_BYTES_;
    if (pto_is_full_(dst) && full / PTO_VEC_BYTES_ <= PTO_HELD_VECTORS_)
        pto_repeat_strip_(dst->data, dst->row_stride_bytes, src->data, dst->max_rows,
                          full / PTO_VEC_BYTES_, full % PTO_VEC_BYTES_);
    else if (dst->rows > 0)
        pto_repeat_any_width_(dst->data, dst->row_stride_bytes, src->data, (ptrdiff_t)dst->rows,
                              (ptrdiff_t)dst->cols * PTO_ELEM_BYTES_, true);
    return true;
}

PTO_INLINE_ bool pto_width_(colexpand_rows)(const pto_operand_ *dst, const pto_operand_ *src)
{
    pto_copy_any_width_(dst->data, dst->row_stride_bytes, src->data, 0, (ptrdiff_t)dst->rows,
                        (ptrdiff_t)dst->cols * PTO_ELEM_BYTES_);
    return true;
}

PTO_INLINE_ bool pto_width_(colexpand_flat)(const pto_operand_ *dst, const pto_operand_ *src)
{
    if (pto_is_full_(dst))
        pto_repeat_flat_(dst->data, src->data, dst->max_rows,
                         (ptrdiff_t)dst->max_cols * PTO_ELEM_BYTES_, PTO_ELEM_BYTES_);
    else if (dst->rows > 0)
        pto_repeat_any_width_(dst->data, dst->row_stride_bytes, src->data, (ptrdiff_t)dst->rows,
                              (ptrdiff_t)dst->cols * PTO_ELEM_BYTES_, true);
    return true;
}

PTO_INLINE_ bool pto_width_(colexpand_with)(int variant, const pto_operand_ *dst,
                                            const pto_operand_ *src)
{
    const ptrdiff_t bytes = (ptrdiff_t)dst->cols * PTO_ELEM_BYTES_;
    const ptrdiff_t full = (ptrdiff_t)dst->max_cols * PTO_ELEM_BYTES_;
    if (pto_is_empty_(dst))
        return true;
    if (variant == PTO_TCOLEXPAND_DEFAULT)
        variant = PTO_DEFAULT_COLEXPAND_(dst->kind, dst->max_rows, full, PTO_ELEM_BYTES_);

    if (variant == PTO_TCOLEXPAND_NO_POST_UPDATE)
        pto_copy_rows_(dst->data, dst->row_stride_bytes, src->data, 0, dst->rows, bytes);
    else if (variant == PTO_TCOLEXPAND_POST_UPDATE)
        pto_repeat_any_width_(dst->data, dst->row_stride_bytes, src->data, (ptrdiff_t)dst->rows,
                              bytes, false);
    else if (variant != PTO_TCOLEXPAND_FLAT || bytes < full || dst->row_stride_bytes != full)
        pto_width_(colexpand_wide)(dst, src);
    else if (pto_is_full_(dst))
        pto_repeat_flat_(dst->data, src->data, dst->max_rows, full, PTO_ELEM_BYTES_);
    else
        pto_repeat_flat_(dst->data, src->data, dst->rows, full, PTO_ELEM_BYTES_);
    return true;
}
