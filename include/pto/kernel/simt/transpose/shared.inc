/* Transposes within shared memory, once per element width. Strides are in bytes. */

/* In place, the region is square, and each element above the diagonal swaps with its mirror. */
PTO_INLINE_ void pto_width_(transpose_cell)(PTO_LOCAL char *dst, int dst_stride_bytes,
                                            PTO_LOCAL const char *src, int src_stride_bytes,
                                            int rows, int cols, int top, int left)
{
    typedef PTO_LOCAL pto_width_(word) * place;
    const int side = (int)pto_cell_side_(PTO_ELEM_BYTES_), size = (int)PTO_ELEM_BYTES_;
    PTO_UNROLL_ALL_
    for (int k = 0; k < side * side; k++) {
        const int r = top + k / side, c = left + k % side;
        if (r < rows && c < cols && (dst != src || r < c)) {
            place to = (place)(dst + (c * dst_stride_bytes + r * size));
            place from = (place)(src + (r * src_stride_bytes + c * size));
            const pto_width_(word) value = *from;
            if (dst == src)
                *from = *to;
            *to = value;
        }
    }
}

/* Shared memory is small, so int holds any offset in it. */
PTO_INLINE_ void pto_width_(transpose_shared)(PTO_LOCAL char *dst, int dst_stride_bytes,
                                              PTO_LOCAL const char *src, int src_stride_bytes,
                                              int rows, int cols)
{
#if PTO_LANE_BITS_ == 32
    const uint32_t misfit = (uint32_t)((uintptr_t)dst | (uintptr_t)src) |
                            (uint32_t)(dst_stride_bytes | src_stride_bytes | 4 * (rows | cols));
    if (dst != src && misfit % 16 == 0) {
        pto_transpose_by_fours_(dst, dst_stride_bytes, src, src_stride_bytes, (uint32_t)rows,
                                (uint32_t)cols);
        return;
    }
#endif
    const int side = (int)pto_cell_side_(PTO_ELEM_BYTES_), patch = side * (int)PTO_BANKS_;
    PTO_NO_UNROLL_
    for (int top = 0; top < rows; top += patch)
        for (int left = 0; left < cols; left += patch)
            for (int slot = pto_worker(); slot < (int)(PTO_BANKS_ * PTO_BANKS_);
                 slot += pto_workers()) {
                const pto_cell_ cell =
                    pto_cell_in_patch_((uint32_t)slot, dst_stride_bytes / (int)PTO_ELEM_BYTES_,
                                       src_stride_bytes / (int)PTO_ELEM_BYTES_);
                pto_width_(transpose_cell)(dst, dst_stride_bytes, src, src_stride_bytes, rows, cols,
                                           top + side * (int)cell.row, left + side * (int)cell.col);
            }
}
