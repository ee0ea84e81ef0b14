/* Picks the copy for a pair of strides, once per element width. Strides are in bytes. */

PTO_NOINLINE_ void pto_width_(move_strided)(char *dst, ptrdiff_t dst_row, ptrdiff_t dst_col,
                                            const char *src, ptrdiff_t src_row, ptrdiff_t src_col,
                                            ptrdiff_t rows, ptrdiff_t cols)
{
    if (dst_col == PTO_ELEM_BYTES_ && src_col == PTO_ELEM_BYTES_)
        pto_copy_any_width_(dst, dst_row, src, src_row, rows, cols * PTO_ELEM_BYTES_);
    else if (dst_row == PTO_ELEM_BYTES_ && src_row == PTO_ELEM_BYTES_)
        pto_copy_any_width_(dst, dst_col, src, src_col, cols, rows * PTO_ELEM_BYTES_);
    else if (dst_row == PTO_ELEM_BYTES_ && src_col == PTO_ELEM_BYTES_)
        pto_width_(transpose)(dst, dst_col, src, src_row, rows, cols);
    else if (dst_col == PTO_ELEM_BYTES_ && src_row == PTO_ELEM_BYTES_)
        pto_width_(transpose)(dst, dst_row, src, src_col, cols, rows);
    else
        for (ptrdiff_t r = 0; r < rows; r++)
            for (ptrdiff_t c = 0; c < cols; c++)
                *(pto_width_(word) *)(void *)(dst + (r * dst_row + c * dst_col)) =
                    *(const pto_width_(word) *)(const void *)(src + (r * src_row + c * src_col));
}

PTO_INLINE_ void pto_width_(move)(char *dst, ptrdiff_t dst_row, ptrdiff_t dst_col, const char *src,
                                  ptrdiff_t src_row, ptrdiff_t src_col, const pto_operand_ *region)
{
    if (dst_col != PTO_ELEM_BYTES_ || src_col != PTO_ELEM_BYTES_)
        pto_width_(move_strided)(dst, dst_row, dst_col, src, src_row, src_col,
                                 (ptrdiff_t)region->rows, (ptrdiff_t)region->cols);
    else if (pto_is_full_(region))
        pto_copy_rows_(dst, dst_row, src, src_row, region->max_rows,
                       region->max_cols * PTO_ELEM_BYTES_);
    else
        pto_copy_rows_(dst, dst_row, src, src_row, region->rows, region->cols * PTO_ELEM_BYTES_);
}

#if PTO_LANE_BITS_ < 32
#include "k_groups.inc"
#endif
