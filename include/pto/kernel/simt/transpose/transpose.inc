/* dst[c][r] = src[r][c] for rows x cols of src, once per element width. Steps are in bytes. */

PTO_INLINE_ void pto_fn_(transpose)(PTO_LOCAL char *dst, ptrdiff_t dst_step,
                                    PTO_LOCAL const char *src, ptrdiff_t src_step, ptrdiff_t rows,
                                    ptrdiff_t cols)
{
    if (pto_is_shared_(dst) && pto_is_shared_(src))
        pto_fn_(turn_shared)(dst, (int)dst_step, src, (int)src_step, (int)rows, (int)cols);
    else
        pto_fn_(move_strided)(dst, PTO_WIDTH_, dst_step, src, src_step, PTO_WIDTH_, rows, cols);
}

/* The variants are forms for a CPU; here all are one. */
PTO_INLINE_ void pto_fn_(transpose_by)(int variant, PTO_LOCAL char *dst, ptrdiff_t dst_step,
                                       PTO_LOCAL const char *src, ptrdiff_t src_step,
                                       ptrdiff_t rows, ptrdiff_t cols)
{
    (void)variant;
    pto_fn_(transpose)(dst, dst_step, src, src_step, rows, cols);
}

PTO_INLINE_ void pto_fn_(swap_mirrors)(PTO_LOCAL char *data, ptrdiff_t step, ptrdiff_t row,
                                       ptrdiff_t col, ptrdiff_t count)
{
    typedef PTO_LOCAL pto_fn_(word) * place;
    place upper = (place)(data + (row * step + col * PTO_WIDTH_));
    place lower = (place)(data + (col * step + row * PTO_WIDTH_));
    (void)count;
    if (row < col) {
        const pto_fn_(word) value = *upper;
        *upper = *lower;
        *lower = value;
    }
}

PTO_INLINE_ void pto_fn_(transpose_square)(PTO_LOCAL char *data, ptrdiff_t step, ptrdiff_t side)
{
    if (pto_is_shared_(data))
        pto_fn_(turn_shared)(data, (int)step, data, (int)step, (int)side, (int)side);
    else
        PTO_VISIT_(side, side, 1, pto_fn_(swap_mirrors), data, step);
}
