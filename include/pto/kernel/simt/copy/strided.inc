/* Picks the copy for a pair of strides, once per element width and pair of spaces. */

#define PTO_UNIT_ pto_width_(word)
#define PTO_COPY_UNITS_ pto_width_(copy_units)
#include "units.inc"

/* Workers go along the columns, in the widest unit that every address is a multiple of. */
PTO_INLINE_ PTO_OVERLOAD_ void pto_width_(move_along)(PTO_TO_ char *dst, ptrdiff_t dst_row,
                                                      ptrdiff_t dst_col, PTO_FROM_ const char *src,
                                                      ptrdiff_t src_row, ptrdiff_t src_col,
                                                      uint32_t rows, uint32_t cols)
{
    const uint32_t size = (uint32_t)PTO_ELEM_BYTES_;
    const uint32_t misfit =
        (uint32_t)((uintptr_t)dst | (uintptr_t)src | (uintptr_t)dst_row | (uintptr_t)src_row) |
        cols * size | (dst_col != PTO_ELEM_BYTES_ || src_col != PTO_ELEM_BYTES_);
    if (misfit % 16 == 0)
        pto_copy_uint4_(dst, dst_row, 16, src, src_row, 16, rows, cols / (16 / size));
#if PTO_LANE_BITS_ < 32
    else if (misfit % 4 == 0)
        pto_copy_words_(dst, dst_row, 4, src, src_row, 4, rows, cols / (4 / size));
#endif
#if PTO_BOTH_LOCAL_
    else if (dst_col == PTO_ELEM_BYTES_ && src_col != PTO_ELEM_BYTES_ &&
             src_row == PTO_ELEM_BYTES_ && pto_is_shared_(dst) && pto_is_shared_(src))
        pto_width_(transpose_shared)(dst, (int)dst_row, src, (int)src_col, (int)cols, (int)rows);
#endif
    else
        pto_width_(copy_units)(dst, dst_row, dst_col, src, src_row, src_col, rows, cols);
}

/* Global memory decides which way the workers go, as only it needs its accesses coalesced. */
PTO_INLINE_ PTO_OVERLOAD_ void pto_width_(move_strided)(PTO_TO_ char *dst, ptrdiff_t dst_row,
                                                        ptrdiff_t dst_col,
                                                        PTO_FROM_ const char *src,
                                                        ptrdiff_t src_row, ptrdiff_t src_col,
                                                        ptrdiff_t rows, ptrdiff_t cols)
{
    const bool by_source = pto_in_tile_space_(dst) && !pto_in_tile_space_(src);
    const bool down = by_source ? src_col != PTO_ELEM_BYTES_ && src_row == PTO_ELEM_BYTES_
                                : dst_col != PTO_ELEM_BYTES_ && dst_row == PTO_ELEM_BYTES_;
    if (rows > 0 && cols > 0)
        pto_width_(move_along)(dst, down ? dst_col : dst_row, down ? dst_row : dst_col, src,
                               down ? src_col : src_row, down ? src_row : src_col,
                               (uint32_t)(down ? cols : rows), (uint32_t)(down ? rows : cols));
}

PTO_INLINE_ PTO_OVERLOAD_ void pto_width_(move)(PTO_TO_ char *dst, ptrdiff_t dst_row,
                                                ptrdiff_t dst_col, PTO_FROM_ const char *src,
                                                ptrdiff_t src_row, ptrdiff_t src_col,
                                                const pto_operand_ *region)
{
    pto_width_(move_strided)(dst, dst_row, dst_col, src, src_row, src_col, (ptrdiff_t)region->rows,
                             (ptrdiff_t)region->cols);
}
