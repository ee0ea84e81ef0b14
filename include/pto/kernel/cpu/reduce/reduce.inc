/* The loops of reductions, once per dtype. Full tiles of up to 64 rows are reduced inline. */

#if !PTO_ONE_LANE_

/* Reduces `rows` rows, a power of two, together. */
PTO_INLINE_ PTO_REG_ pto_fn_(fold_rows)(int fold, const char *p, ptrdiff_t step, int rows,
                                        ptrdiff_t cols)
{
    const ptrdiff_t lanes = pto_fn_(lanes), first = (ptrdiff_t)pto_min_(lanes, cols);
    PTO_REG_ v[PTO_ROWS_TOGETHER_];
    PTO_UNROLL_ALL_
    for (int k = 0; k < PTO_ROWS_TOGETHER_; k++)
        v[k] = k < rows ? pto_fn_(get_for_fold)(fold, p + k * step, cols < lanes ? cols : lanes)
                        : v[0];
    ptrdiff_t col = first;
    for (; cols - col >= lanes; col += lanes) {
        PTO_UNROLL_ALL_
        for (int k = 0; k < PTO_ROWS_TOGETHER_; k++)
            if (k < rows)
                v[k] = pto_fn_(fold)(fold, v[k],
                                     pto_fn_(get)(p + (k * step + col * PTO_WIDTH_), lanes));
    }
    if (col < cols) { /* the last whole vector; a sum or a product may count only its new lanes */
        const PTO_MASK_ seen =
            pto_sized_(first_lanes)(fold < PTO_MAX_OF_ ? lanes - (cols - col) : 0);
        PTO_UNROLL_ALL_
        for (int k = 0; k < PTO_ROWS_TOGETHER_; k++)
            if (k < rows)
                v[k] = pto_lane_(select)(
                    seen, v[k],
                    pto_fn_(fold)(
                        fold, v[k],
                        pto_fn_(get)(p + (k * step + (cols - lanes) * PTO_WIDTH_), lanes)));
    }
    PTO_UNROLL_ALL_
    for (int level = 0; level < 3; level++) {
        PTO_UNROLL_ALL_
        for (int k = 0; k < PTO_ROWS_TOGETHER_; k += 2)
            if (k + 1 < rows >> level)
                v[k / 2] = pto_fn_(fold_pairs)(fold, level, v[k], v[k + 1]);
    }
    return pto_fn_(fold_lanes)(fold, v[0], __builtin_ctz((unsigned)rows));
}

#endif

PTO_INLINE_ void pto_fn_(rows_loop)(int fold, pto_results_ to, PTO_LOCAL const char *src,
                                    ptrdiff_t step, ptrdiff_t rows, ptrdiff_t cols)
{
    ptrdiff_t row = pto_worker();
#if !PTO_ONE_LANE_
    const int together = (int)pto_min_(PTO_ROWS_TOGETHER_, pto_fn_(lanes));
    for (; rows >= together && rows - row > 1 && cols > 0; row += together) {
        row = (ptrdiff_t)pto_min_(row, rows - together); /* the last few may repeat some */
        const PTO_REG_ v = pto_fn_(fold_rows)(fold, src + row * step, step, together, cols);
        if (to.step == to.size)
            pto_fn_(put_results)(to, row, v, together);
        else
            for (int k = 0; k < together; k++)
                pto_fn_(put_results)(to, row + k, PTO_SPLAT_(v[k]), 1);
    }
#endif
    for (; row < rows; row += pto_workers())
        pto_fn_(put_results)(
            to, row, cols ? pto_fn_(fold_row)(fold, src + row * step, cols) : PTO_SPLAT_(0), 1);
}

PTO_INLINE_ void pto_fn_(cols_step)(int fold, pto_results_ to, PTO_LOCAL const char *src,
                                    ptrdiff_t step, ptrdiff_t rows, ptrdiff_t row, ptrdiff_t col,
                                    ptrdiff_t count)
{
    (void)row;
    pto_fn_(put_results)(to, col,
                         rows ? pto_fn_(fold_runs)(fold, src + col * PTO_WIDTH_, step, rows, count)
                              : PTO_SPLAT_(0),
                         count);
}

#if !PTO_ONE_LANE_

/* Four vectors side by side, so that a row's cache lines are read together, and once. */
PTO_INLINE_ void pto_fn_(cols_strip)(int fold, pto_results_ to, const char *src, ptrdiff_t step,
                                     ptrdiff_t rows, ptrdiff_t col)
{
    const ptrdiff_t lanes = pto_fn_(lanes);
    PTO_REG_ v[4];
    src += col * PTO_WIDTH_;
    PTO_UNROLL_ALL_
    for (int k = 0; k < 4; k++)
        v[k] = pto_fn_(get)(src + k * lanes * PTO_WIDTH_, lanes);
    for (ptrdiff_t row = 1; row < rows; row++) {
        PTO_UNROLL_ALL_
        for (int k = 0; k < 4; k++)
            v[k] = pto_fn_(fold)(fold, v[k],
                                 pto_fn_(get)(src + (row * step + k * lanes * PTO_WIDTH_), lanes));
    }
    PTO_UNROLL_ALL_
    for (int k = 0; k < 4; k++)
        pto_fn_(put_results)(to, col + k * lanes, v[k], lanes);
}

#endif

PTO_INLINE_ void pto_fn_(cols_loop)(int fold, pto_results_ to, PTO_LOCAL const char *src,
                                    ptrdiff_t step, ptrdiff_t rows, ptrdiff_t cols)
{
#if !PTO_ONE_LANE_
    ptrdiff_t col = 0;
    for (; rows > 0 && cols - col >= 4L * pto_fn_(lanes); col += 4L * pto_fn_(lanes))
        pto_fn_(cols_strip)(fold, to, src, step, rows, col);
    if (col == cols)
        return;
    to.data += col * to.step;
    src += col * PTO_WIDTH_;
    cols -= col;
#endif
    PTO_VISIT_(1, cols, pto_fn_(lanes), pto_fn_(cols_step), fold, to, src, step, rows);
}

PTO_BULKY_ void pto_fn_(any_rows)(int fold, pto_results_ to, PTO_LOCAL const char *src,
                                  ptrdiff_t step, ptrdiff_t rows, ptrdiff_t cols)
{
    PTO_BY_FOLD_(pto_fn_(rows_loop), fold, to, src, step, rows, cols);
}

PTO_BULKY_ void pto_fn_(any_cols)(int fold, pto_results_ to, PTO_LOCAL const char *src,
                                  ptrdiff_t step, ptrdiff_t rows, ptrdiff_t cols)
{
    PTO_BY_FOLD_(pto_fn_(cols_loop), fold, to, src, step, rows, cols);
}

PTO_INLINE_ bool pto_fn_(reduce_rows)(int fold, const pto_operand_ *dst, const pto_operand_ *src)
{
    if (pto_is_full_(src) && src->max_rows <= 64)
        pto_fn_(rows_loop)(fold, pto_results_in_(dst, true), src->data, src->row_step,
                           (ptrdiff_t)src->max_rows, (ptrdiff_t)src->max_cols);
    else
        pto_fn_(any_rows)(fold, pto_results_in_(dst, true), src->data, src->row_step,
                          (ptrdiff_t)src->rows, (ptrdiff_t)src->cols);
    return true;
}

PTO_INLINE_ bool pto_fn_(reduce_cols)(int fold, const pto_operand_ *dst, const pto_operand_ *src)
{
    if (pto_is_full_(src) && src->max_rows <= 64)
        pto_fn_(cols_loop)(fold, pto_results_in_(dst, false), src->data, src->row_step,
                           (ptrdiff_t)src->max_rows, (ptrdiff_t)src->max_cols);
    else
        pto_fn_(any_cols)(fold, pto_results_in_(dst, false), src->data, src->row_step,
                          (ptrdiff_t)src->rows, (ptrdiff_t)src->cols);
    return true;
}
