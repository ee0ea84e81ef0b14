/* dst[r][c] = src[0][c], once per element width: a copy whose source has no row stride. */
PTO_INLINE_ bool pto_width_(colexpand)(const pto_operand_ *dst, const pto_operand_ *src)
{
#if PTO_CUDA_
    if (PTO_IN_REGISTERS_(dst->kind | src->kind)) {
        pto_operand_ row = *src;
        pto_spread_ spread = pto_common_spread_(dst, src);
        row.row_stride_bytes = 0;
        spread.rows = (uint32_t)dst->rows;
        pto_width_(copy_fragment)(spread, dst, &row);
        return true;
    }
#endif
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
