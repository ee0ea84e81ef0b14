/* The loops of reductions, once per dtype. Full tiles of up to 64 rows are reduced inline. */

#if !PTO_ONE_LANE_

/* Reduces `rows` rows, a power of two, together. */
PTO_INLINE_ PTO_REG_ pto_dtype_(fold_rows_block)(int fold, const char *p, ptrdiff_t stride_bytes,
                                                 int rows, ptrdiff_t cols)
{
    const ptrdiff_t lanes = pto_dtype_(lanes), first = (ptrdiff_t)pto_min_(lanes, cols);
    PTO_REG_ v[PTO_ROWS_TOGETHER_];
    PTO_UNROLL_ALL_
    for (int k = 0; k < PTO_ROWS_TOGETHER_; k++)
        v[k] = k < rows ? pto_dtype_(load_for_fold)(fold, p + k * stride_bytes,
                                                    cols < lanes ? cols : lanes)
                        : v[0];
    ptrdiff_t col = first;
    for (; cols - col >= lanes; col += lanes) {
        PTO_UNROLL_ALL_
        for (int k = 0; k < PTO_ROWS_TOGETHER_; k++)
            if (k < rows)
                v[k] = pto_dtype_(fold)(
                    fold, v[k],
                    pto_dtype_(load)(p + (k * stride_bytes + col * PTO_ELEM_BYTES_), lanes));
    }
    if (col < cols) { /* the last whole vector; a sum or a product may count only its new lanes */
        const PTO_MASK_ seen =
            pto_width_(first_lanes)(fold < PTO_MAX_OF_ ? lanes - (cols - col) : 0);
        PTO_UNROLL_ALL_
        for (int k = 0; k < PTO_ROWS_TOGETHER_; k++)
            if (k < rows)
                v[k] = pto_compute_(select)(
                    seen, v[k],
                    pto_dtype_(fold)(
                        fold, v[k],
                        pto_dtype_(load)(p + (k * stride_bytes + (cols - lanes) * PTO_ELEM_BYTES_),
                                         lanes)));
    }
    PTO_UNROLL_ALL_
    for (int level = 0; level < 3; level++) {
        PTO_UNROLL_ALL_
        for (int k = 0; k < PTO_ROWS_TOGETHER_; k += 2)
            if (k + 1 < rows >> level)
                v[k / 2] = pto_dtype_(fold_pairs)(fold, level, v[k], v[k + 1]);
    }
    return pto_dtype_(fold_lanes)(fold, v[0], __builtin_ctz((unsigned)rows));
}

/* The same for any width. A long sum of floats goes block by block. */
PTO_INLINE_ PTO_REG_ pto_dtype_(fold_rows)(int fold, const char *p, ptrdiff_t stride_bytes,
                                           int rows, ptrdiff_t cols)
{
#if PTO_FLOATING_
    const ptrdiff_t block = (ptrdiff_t)PTO_SUM_BLOCK_ * pto_dtype_(lanes);
    if (fold == PTO_SUM_OF_ && PTO_UNLIKELY_(cols > block)) {
        pto_compute_(kahan) sum = pto_compute_(kahan_zero)();
        for (ptrdiff_t col = 0; col < cols; col += block)
            pto_compute_(kahan_add)(
                &sum, pto_dtype_(fold_rows_block)(fold, p + col * PTO_ELEM_BYTES_, stride_bytes,
                                                  rows, (ptrdiff_t)pto_min_(block, cols - col)));
        return sum.value;
    }
#endif
    return pto_dtype_(fold_rows_block)(fold, p, stride_bytes, rows, cols);
}

#endif

PTO_INLINE_ void pto_dtype_(rows_loop)(int fold, pto_results_ to, PTO_LOCAL const char *src,
                                       ptrdiff_t stride_bytes, ptrdiff_t rows, ptrdiff_t cols)
{
    ptrdiff_t row = 0;
#if !PTO_ONE_LANE_
    const int together = (int)pto_min_(PTO_ROWS_TOGETHER_, pto_dtype_(lanes));
    for (; rows >= together && rows - row > 1 && cols > 0; row += together) {
        row = (ptrdiff_t)pto_min_(row, rows - together); /* the last few may repeat some */
        const PTO_REG_ v =
            pto_dtype_(fold_rows)(fold, src + row * stride_bytes, stride_bytes, together, cols);
        if (to.stride_bytes == to.size)
            pto_dtype_(store_results)(to, row, v, together);
        else
            for (int k = 0; k < together; k++)
                pto_dtype_(store_results)(to, row + k, PTO_SPLAT_(v[k]), 1);
    }
#endif
    for (; row < rows; row++)
        pto_dtype_(store_results)(
            to, row,
            cols ? pto_dtype_(fold_row)(fold, src + row * stride_bytes, cols) : PTO_SPLAT_(0), 1);
}

PTO_INLINE_ void pto_dtype_(cols_step)(int fold, pto_results_ to, PTO_LOCAL const char *src,
                                       ptrdiff_t stride_bytes, ptrdiff_t rows, ptrdiff_t row,
                                       ptrdiff_t col, ptrdiff_t count)
{
    (void)row;
    pto_dtype_(store_results)(
        to, col,
        rows ? pto_dtype_(fold_runs)(fold, src + col * PTO_ELEM_BYTES_, stride_bytes, rows, count)
             : PTO_SPLAT_(0),
        count);
}

#if !PTO_ONE_LANE_

/* Folds `rows` rows of four vectors side by side, so that a row's cache lines are read together,
 * and once. */
PTO_INLINE_ void pto_dtype_(fold_strip)(int fold, PTO_REG_ *v, const char *src,
                                        ptrdiff_t stride_bytes, ptrdiff_t rows)
{
    const ptrdiff_t lanes = pto_dtype_(lanes);
    PTO_UNROLL_ALL_
    for (int k = 0; k < 4; k++)
        v[k] = pto_dtype_(load)(src + k * lanes * PTO_ELEM_BYTES_, lanes);
    for (ptrdiff_t row = 1; row < rows; row++) {
        PTO_UNROLL_ALL_
        for (int k = 0; k < 4; k++)
            v[k] = pto_dtype_(fold)(
                fold, v[k],
                pto_dtype_(load)(src + (row * stride_bytes + k * lanes * PTO_ELEM_BYTES_), lanes));
    }
}

#if PTO_FLOATING_
PTO_INLINE_ void pto_dtype_(long_sum_strip)(PTO_REG_ *v, const char *src, ptrdiff_t stride_bytes,
                                            ptrdiff_t rows)
{
    pto_compute_(kahan) sum[4] = {pto_compute_(kahan_zero)(), pto_compute_(kahan_zero)(),
                                  pto_compute_(kahan_zero)(), pto_compute_(kahan_zero)()};
    for (ptrdiff_t row = 0; row < rows; row += PTO_SUM_BLOCK_) {
        pto_dtype_(fold_strip)(PTO_SUM_OF_, v, src + row * stride_bytes, stride_bytes,
                               (ptrdiff_t)pto_min_(PTO_SUM_BLOCK_, rows - row));
        PTO_UNROLL_ALL_
        for (int k = 0; k < 4; k++) {
            pto_compute_(kahan_add)(&sum[k], v[k]);
            v[k] = sum[k].value;
        }
    }
}
#endif

PTO_INLINE_ void pto_dtype_(cols_strip)(int fold, pto_results_ to, const char *src,
                                        ptrdiff_t stride_bytes, ptrdiff_t rows, ptrdiff_t col)
{
    const ptrdiff_t lanes = pto_dtype_(lanes);
    PTO_REG_ v[4];
    src += col * PTO_ELEM_BYTES_;
#if PTO_FLOATING_
    if (fold == PTO_SUM_OF_ && PTO_UNLIKELY_(rows > PTO_SUM_BLOCK_))
        pto_dtype_(long_sum_strip)(v, src, stride_bytes, rows);
    else
#endif
        pto_dtype_(fold_strip)(fold, v, src, stride_bytes, rows);
    PTO_UNROLL_ALL_
    for (int k = 0; k < 4; k++)
        pto_dtype_(store_results)(to, col + k * lanes, v[k], lanes);
}

#endif

PTO_INLINE_ void pto_dtype_(cols_loop)(int fold, pto_results_ to, PTO_LOCAL const char *src,
                                       ptrdiff_t stride_bytes, ptrdiff_t rows, ptrdiff_t cols)
{
#if !PTO_ONE_LANE_
    ptrdiff_t col = 0;
    for (; rows > 0 && cols - col >= 4L * pto_dtype_(lanes); col += 4L * pto_dtype_(lanes))
        pto_dtype_(cols_strip)(fold, to, src, stride_bytes, rows, col);
    if (col == cols)
        return;
    to.data += col * to.stride_bytes;
    src += col * PTO_ELEM_BYTES_;
    cols -= col;
#endif
    PTO_VISIT_(1, cols, pto_dtype_(lanes), pto_dtype_(cols_step), fold, to, src, stride_bytes,
               rows);
}

PTO_NOINLINE_ void pto_dtype_(any_rows)(int fold, pto_results_ to, PTO_LOCAL const char *src,
                                        ptrdiff_t stride_bytes, ptrdiff_t rows, ptrdiff_t cols)
{
    PTO_BY_FOLD_(pto_dtype_(rows_loop), fold, to, src, stride_bytes, rows, cols);
}

PTO_NOINLINE_ void pto_dtype_(any_cols)(int fold, pto_results_ to, PTO_LOCAL const char *src,
                                        ptrdiff_t stride_bytes, ptrdiff_t rows, ptrdiff_t cols)
{
    PTO_BY_FOLD_(pto_dtype_(cols_loop), fold, to, src, stride_bytes, rows, cols);
}

PTO_INLINE_ bool pto_dtype_(reduce_rows)(int fold, const pto_operand_ *dst, const pto_operand_ *src)
{
    if (pto_is_full_(src) && src->max_rows <= 64)
        pto_dtype_(rows_loop)(fold, pto_results_in_(dst, true), src->data, src->row_stride_bytes,
                              (ptrdiff_t)src->max_rows, (ptrdiff_t)src->max_cols);
    else
        pto_dtype_(any_rows)(fold, pto_results_in_(dst, true), src->data, src->row_stride_bytes,
                             (ptrdiff_t)src->rows, (ptrdiff_t)src->cols);
    return true;
}

PTO_INLINE_ bool pto_dtype_(reduce_cols)(int fold, const pto_operand_ *dst, const pto_operand_ *src)
{
    if (pto_is_full_(src) && src->max_rows <= 64)
        pto_dtype_(cols_loop)(fold, pto_results_in_(dst, false), src->data, src->row_stride_bytes,
                              (ptrdiff_t)src->max_rows, (ptrdiff_t)src->max_cols);
    else
        pto_dtype_(any_cols)(fold, pto_results_in_(dst, false), src->data, src->row_stride_bytes,
                             (ptrdiff_t)src->rows, (ptrdiff_t)src->cols);
    return true;
}
