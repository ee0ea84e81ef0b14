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

/* Writes `count` sums from column first + col. The last lacks its second element if `missing`. */
PTO_INLINE_ void pto_dtype_(sum_pairs_step)(const pto_operand_ *dst, const pto_operand_ *src,
                                            ptrdiff_t first, ptrdiff_t missing, ptrdiff_t row,
                                            ptrdiff_t col, ptrdiff_t count)
{
    pto_dtype_(store)(
        pto_address_(dst, row, first + col),
        pto_dtype_(sum_pairs_at)(pto_address_(src, row, 2 * (first + col)), 2 * count - missing),
        count);
}

PTO_INLINE_ void pto_dtype_(zero_step)(const pto_operand_ *dst, ptrdiff_t first, ptrdiff_t row,
                                       ptrdiff_t col, ptrdiff_t count)
{
    PTO_REG_ zeros = PTO_SPLAT_(0);
#if !PTO_ONE_LANE_
    PTO_KEEP_IN_REGISTER_(zeros); /* or the loop becomes a call to memset */
#endif
    pto_dtype_(store)(pto_address_(dst, row, first + col), zeros, count);
}

/* The whole pairs, then an odd last element, and then the zeros. */
PTO_INLINE_ bool pto_dtype_(sum_pairs)(const pto_operand_ *dst, const pto_operand_ *src)
{
    const ptrdiff_t pairs = (ptrdiff_t)src->cols / 2, odd = (ptrdiff_t)src->cols % 2;
    PTO_VISIT_(dst->rows, pairs, pto_dtype_(lanes), pto_dtype_(sum_pairs_step), dst, src, 0, 0);
    PTO_VISIT_(dst->rows, odd, 1, pto_dtype_(sum_pairs_step), dst, src, pairs, 1);
    PTO_VISIT_(dst->rows, pairs, pto_dtype_(lanes), pto_dtype_(zero_step), dst, pairs + odd);
    return true;
}
