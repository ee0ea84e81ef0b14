/* Sums of neighbouring columns, once per float dtype. */

/* The sums of the pairs in the next two registers of a row that has `left` elements from p. */
PTO_INLINE_ PTO_REG_ pto_dtype_(sum_pairs_at)(PTO_LOCAL const char *p, ptrdiff_t left)
{
    const ptrdiff_t lanes = pto_dtype_(lanes);
    const PTO_UINT_ first = pto_compute_(bits)(pto_dtype_(load)(p, left < lanes ? left : lanes));
    PTO_UINT_ second = PTO_SPLAT_BITS_(0);
    if (left > lanes)
        second = pto_compute_(bits)(
            pto_dtype_(load)(p + lanes * PTO_ELEM_BYTES_, left < 2 * lanes ? left - lanes : lanes));
    return pto_compute_(of_bits)(pto_width_(unzip)(false, first, second)) +
           pto_compute_(of_bits)(pto_width_(unzip)(true, first, second));
}

PTO_INLINE_ void pto_dtype_(sum_pairs_step)(const pto_operand_ *dst, const pto_operand_ *src,
                                            ptrdiff_t row, ptrdiff_t col, ptrdiff_t count)
{
    const int64_t left = src->cols - 2 * (int64_t)col;
    const ptrdiff_t whole = (ptrdiff_t)2 * pto_dtype_(lanes);
    PTO_REG_ sums = PTO_SPLAT_(0);
    if (left >= whole)
        sums = pto_dtype_(sum_pairs_at)(pto_address_(src, row, 2 * col), whole);
    else if (left > 0)
        sums = pto_dtype_(sum_pairs_at)(pto_address_(src, row, 2 * col), (ptrdiff_t)left);
    pto_dtype_(store)(pto_address_(dst, row, col), sums, count);
}

PTO_INLINE_ bool pto_dtype_(sum_pairs)(const pto_operand_ *dst, const pto_operand_ *src)
{
    PTO_VISIT_(dst->rows, dst->cols, pto_dtype_(lanes), pto_dtype_(sum_pairs_step), dst, src);
    return true;
}
