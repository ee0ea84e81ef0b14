/* dst[c][r] = src[r][c] for rows x cols of src, once per element width. Strides are in bytes. */

PTO_INLINE_ void pto_width_(transpose)(PTO_LOCAL char *dst, ptrdiff_t dst_stride_bytes,
                                       PTO_LOCAL const char *src, ptrdiff_t src_stride_bytes,
                                       ptrdiff_t rows, ptrdiff_t cols)
{
    if (pto_is_shared_(dst) && pto_is_shared_(src))
        pto_width_(transpose_shared)(dst, (int)dst_stride_bytes, src, (int)src_stride_bytes,
                                     (int)rows, (int)cols);
    else
        pto_width_(move_strided)(dst, PTO_ELEM_BYTES_, dst_stride_bytes, src, src_stride_bytes,
                                 PTO_ELEM_BYTES_, rows, cols);
}

/* The variants are forms for a CPU; here all are one. */
PTO_INLINE_ void pto_width_(transpose_by)(int variant, PTO_LOCAL char *dst,
                                          ptrdiff_t dst_stride_bytes, PTO_LOCAL const char *src,
                                          ptrdiff_t src_stride_bytes, ptrdiff_t rows,
                                          ptrdiff_t cols)
{
    (void)variant;
    pto_width_(transpose)(dst, dst_stride_bytes, src, src_stride_bytes, rows, cols);
}

PTO_INLINE_ void pto_width_(swap_mirrors)(PTO_LOCAL char *data, ptrdiff_t stride_bytes,
                                          ptrdiff_t row, ptrdiff_t col, ptrdiff_t count)
{
    typedef PTO_LOCAL pto_width_(word) * place;
    place upper = (place)(data + (row * stride_bytes + col * PTO_ELEM_BYTES_));
    place lower = (place)(data + (col * stride_bytes + row * PTO_ELEM_BYTES_));
    (void)count;
    if (row < col) {
        const pto_width_(word) value = *upper;
        *upper = *lower;
        *lower = value;
    }
}

PTO_INLINE_ void pto_width_(transpose_square)(PTO_LOCAL char *data, ptrdiff_t stride_bytes,
                                              ptrdiff_t side)
{
    if (pto_is_shared_(data))
        pto_width_(transpose_shared)(data, (int)stride_bytes, data, (int)stride_bytes, (int)side,
                                     (int)side);
    else
        PTO_VISIT_(side, side, 1, pto_width_(swap_mirrors), data, stride_bytes);
}
