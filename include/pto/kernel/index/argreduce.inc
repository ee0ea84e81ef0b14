/* Arg-reductions, once per dtype. The extremes themselves go to `to`, unless its size is 0. */

/* If any element is NaN the extreme is too, and equals nothing. */
PTO_INLINE_ uint64_t pto_dtype_(matches)(PTO_REG_ extreme, PTO_LOCAL const char *p, ptrdiff_t count)
{
    const PTO_REG_ v = pto_dtype_(load)(p, count);
#if PTO_FLOATING_
    return pto_low_bits_(count) & pto_width_(mask_bits)((v == extreme) | (v != v));
#else
    return pto_low_bits_(count) & pto_width_(mask_bits)(v == extreme);
#endif
}

PTO_NOINLINE_ON_CPU_ bool pto_dtype_(argreduce_rows)(int fold, pto_results_ to, pto_operand_ x,
                                                     pto_operand_ src)
{
    const ptrdiff_t lanes = pto_dtype_(lanes), cols = (ptrdiff_t)src.cols;
    for (ptrdiff_t row = 0; row < src.rows; row++) {
        PTO_LOCAL const char *p = pto_address_(&src, row, 0);
        const PTO_REG_ extreme = fold == PTO_MAX_OF_ ? pto_dtype_(fold_row)(PTO_MAX_OF_, p, cols)
                                                     : pto_dtype_(fold_row)(PTO_MIN_OF_, p, cols);
        uint64_t found = 0;
        ptrdiff_t col = 0;
        for (; col < cols && !found; col += lanes)
            found = pto_dtype_(matches)(extreme, p + col * PTO_ELEM_BYTES_,
                                        (ptrdiff_t)pto_min_(lanes, cols - col));
        pto_write_index_(&x, row, 0, found ? col - lanes + pto_first_set_(found) : 0);
        if (to.size)
            pto_dtype_(store_results)(to, row, extreme, 1);
    }
    return true;
}

PTO_NOINLINE_ON_CPU_ bool pto_dtype_(argreduce_cols)(int fold, pto_results_ to, pto_operand_ x,
                                                     pto_operand_ src)
{
    const ptrdiff_t lanes = pto_dtype_(lanes), rows = (ptrdiff_t)src.rows;
    for (ptrdiff_t col = 0; col < src.cols; col += lanes) {
        PTO_LOCAL const char *p = src.data + col * PTO_ELEM_BYTES_;
        const ptrdiff_t count = (ptrdiff_t)pto_min_(lanes, src.cols - col);
        const PTO_REG_ extreme =
            fold == PTO_MAX_OF_
                ? pto_dtype_(fold_runs)(PTO_MAX_OF_, p, src.row_stride_bytes, rows, count)
                : pto_dtype_(fold_runs)(PTO_MIN_OF_, p, src.row_stride_bytes, rows, count);
        uint64_t open = pto_low_bits_(count);
        for (ptrdiff_t row = 0; open && row < rows; row++) {
            uint64_t found =
                open & pto_dtype_(matches)(extreme, p + row * src.row_stride_bytes, count);
            for (open ^= found; found; found &= found - 1)
                pto_write_index_(&x, 0, col + pto_first_set_(found), row);
        }
        if (to.size)
            pto_dtype_(store_results)(to, col, extreme, count);
    }
    return true;
}
