/* dst[r][c] = src[0][c], once per element width: a copy whose source has no row step. */
PTO_INLINE_ bool pto_width_(colexpand)(const pto_operand_ *dst, const pto_operand_ *src)
{
    const int64_t first = dst->data == src->data; /* leave a row that is being read */
    if (dst->rows > first && dst->cols > 0)
        pto_width_(move_along)(dst->data + first * dst->row_stride_bytes, dst->row_stride_bytes,
                               PTO_ELEM_BYTES_, src->data, 0, PTO_ELEM_BYTES_,
                               (uint32_t)(dst->rows - first), (uint32_t)dst->cols);
    return true;
}

/* The variants are forms for a CPU; here all are one. */
PTO_INLINE_ bool pto_width_(colexpand_with)(pto_site_ site, int variant, const pto_operand_ *dst,
                                            const pto_operand_ *src)
{
    return pto_check_variant_(site, variant, PTO_TCOLEXPAND_DEFAULT, PTO_TCOLEXPAND_END_) &&
           pto_width_(colexpand)(dst, src);
}
