/* Comparisons, once per dtype. */

/* One bit for each of up to a vector's columns. */
PTO_INLINE_ uint64_t pto_dtype_(compare_lanes)(int mode, const pto_plan_ *plan, ptrdiff_t row,
                                               ptrdiff_t col, ptrdiff_t count)
{
    const PTO_REG_ a = pto_dtype_(load)(pto_address_(&plan->dst, row, col), count);
    const PTO_REG_ b = pto_dtype_(fetch)(
        &plan->y, pto_compute_(of_bits)(PTO_SPLAT_BITS_(plan->y.bits)), row, col, count);
    return pto_low_bits_(count) & pto_width_(mask_bits)(mode == PTO_EQ   ? a == b
                                                        : mode == PTO_NE ? a != b
                                                        : mode == PTO_LT ? a < b
                                                        : mode == PTO_LE ? a <= b
                                                        : mode == PTO_GT ? a > b
                                                                         : a >= b);
}

PTO_INLINE_ void pto_dtype_(compare_step)(int mode, const pto_plan_ *plan, const pto_operand_ *mask,
                                          ptrdiff_t row, ptrdiff_t col, ptrdiff_t count)
{
    uint64_t bits = 0;
    for (ptrdiff_t at = 0; at < 8 && at < count; at += pto_dtype_(lanes))
        bits |= pto_dtype_(compare_lanes)(mode, plan, row, col + at,
                                          (ptrdiff_t)pto_min_(pto_dtype_(lanes), count - at))
                << at;
    pto_write_mask_(pto_address_(mask, row, 0), col, count, bits);
}

PTO_INLINE_ bool pto_dtype_(compare)(int mode, const pto_plan_ *plan, const pto_operand_ *mask)
{
    const int whole_bytes = (pto_dtype_(lanes) + 7) / 8 * 8;
    PTO_VISIT_(plan->dst.rows, plan->dst.cols, whole_bytes, pto_dtype_(compare_step), mode, plan,
               mask);
    return true;
}

PTO_INLINE_ bool pto_dtype_(list_matches)(int mode, const pto_plan_ *plan, const pto_operand_ *x,
                                          const pto_operand_ *counts)
{
    const ptrdiff_t cols = (ptrdiff_t)plan->dst.cols;
    for (ptrdiff_t row = pto_worker(); row < plan->dst.rows; row += pto_workers()) {
        ptrdiff_t found = 0;
        for (ptrdiff_t col = 0; col < cols; col += pto_dtype_(lanes))
            for (uint64_t bits = pto_dtype_(compare_lanes)(
                     mode, plan, row, col, (ptrdiff_t)pto_min_(pto_dtype_(lanes), cols - col));
                 bits; bits &= bits - 1)
                pto_write_index_(x, row, found++, col + pto_first_set_(bits));
        pto_write_index_(counts, row, 0, found);
        while (found < cols)
            pto_write_index_(x, row, found++, -1);
    }
    return true;
}
