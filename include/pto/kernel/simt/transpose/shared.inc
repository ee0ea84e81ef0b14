/* Transposes within shared memory, once per element width. Steps are in bytes. */

/* In place, the region is square, and each element above the diagonal swaps with its mirror. */
PTO_INLINE_ void pto_fn_(turn_cell)(PTO_LOCAL char *dst, int dst_step, PTO_LOCAL const char *src,
                                    int src_step, int rows, int cols, int top, int left)
{
    typedef PTO_LOCAL pto_fn_(word) * place;
    const int side = (int)pto_cell_side_(PTO_WIDTH_), size = (int)PTO_WIDTH_;
    PTO_UNROLL_ALL_
    for (int k = 0; k < side * side; k++) {
        const int r = top + k / side, c = left + k % side;
        if (r < rows && c < cols && (dst != src || r < c)) {
            place to = (place)(dst + (c * dst_step + r * size));
            place from = (place)(src + (r * src_step + c * size));
            const pto_fn_(word) value = *from;
            if (dst == src)
                *from = *to;
            *to = value;
        }
    }
}

/* Shared memory is small, so int holds any offset in it. */
PTO_INLINE_ void pto_fn_(turn_shared)(PTO_LOCAL char *dst, int dst_step, PTO_LOCAL const char *src,
                                      int src_step, int rows, int cols)
{
    const int side = (int)pto_cell_side_(PTO_WIDTH_), patch = side * (int)PTO_BANKS_;
    for (int top = 0; top < rows; top += patch)
        for (int left = 0; left < cols; left += patch)
            for (int slot = pto_worker(); slot < (int)(PTO_BANKS_ * PTO_BANKS_);
                 slot += pto_workers()) {
                const pto_cell_ cell = pto_cell_in_patch_(
                    (uint32_t)slot, dst_step / (int)PTO_WIDTH_, src_step / (int)PTO_WIDTH_);
                pto_fn_(turn_cell)(dst, dst_step, src, src_step, rows, cols,
                                   top + side * (int)cell.row, left + side * (int)cell.col);
            }
}
