/* dst[r][c] = src[0][c], once per element width: a copy whose source has no row stride. */
PTO_INLINE_ bool pto_width_(colexpand)(const pto_operand_ *dst, const pto_operand_ *src)
{
    const int64_t first = dst->data == src->data; /* leave a row that is being read */
    if (dst->rows > first && dst->cols > 0)
        pto_width_(move_along)(dst->data + first * dst->row_stride_bytes, dst->row_stride_bytes,
                               PTO_ELEM_BYTES_, src->data, 0, PTO_ELEM_BYTES_,
                               (uint32_t)(dst->rows - first), (uint32_t)dst->cols);
    return true;
}

PTO_INLINE_ bool pto_width_(colexpand_with)(int variant, const pto_operand_ *dst,
                                            const pto_operand_ *src)
{
    (void)variant;
    return pto_width_(colexpand)(dst, src);
}
