/* PTO_TMATMUL_STREAMED, once per method, though only f32 and f64 take it: for weights that were
 * laid out beforehand as one narrow matrix after another. Each is multiplied where it lies, while
 * the next is prefetched at an even pace, so that reading memory overlaps all of the arithmetic. */

/* `rows` and `to_second_level` are constants. */
PTO_INLINE_ void pto_method_(streamed_rows)(const pto_gemm_panel_ *all, ptrdiff_t row, int rows,
                                            pto_prefetcher_ *ahead, bool to_second_level)
{
    const int method = pto_method_(method), vectors = pto_strip_vectors_(rows);
    const ptrdiff_t width = vectors * (ptrdiff_t)pto_compute_(lanes);
    ahead->to_second_level = to_second_level;
    for (ptrdiff_t col = 0; col < PTO_STRIP_ROW_BYTES_ / PTO_SUM_BYTES_(method); col += width) {
        const pto_gemm_panel_ s = pto_panel_columns_(method, false, all, col, width);
        for (ptrdiff_t r = row; r < row + rows; r++)
            for (ptrdiff_t at = 0; at < (ptrdiff_t)vectors * PTO_VEC_BYTES_; at += PTO_LINE_BYTES_)
                pto_prefetch_at_(s.d, r * s.d_row + at);
        pto_method_(prefetching_microkernel)(false, &s, row, rows, vectors, ahead);
    }
}

/* The last rows, or all if they are few, go in nearly equal shares, as each pass reads all of b. */
PTO_NOINLINE_ void pto_method_(streamed_block)(const pto_gemm_panel_ *given)
{
    enum { most = PTO_VEC_BYTES_ == 64 ? 8 : PTO_ACCUMULATORS_ / PTO_NR_VECTORS_ };
    pto_gemm_panel_ s = *given;
    s.a_group = PTO_SUM_BYTES_(pto_method_(method));
    s.b_group = PTO_STRIP_ROW_BYTES_;
    s.b_panel = PTO_PANEL_BYTES_;
    ptrdiff_t row = 0, passes = (s.rows + most - 1) / most;
    const ptrdiff_t calls =
        passes * (PTO_STRIP_ROW_BYTES_ / PTO_VEC_BYTES_ / pto_strip_vectors_(most));
    pto_prefetcher_ ahead = {s.b, s.groups * s.b_group,
                             (ptrdiff_t)pto_min_(PTO_LINE_BYTES_, (s.b_group + calls - 1) / calls),
                             false};
    const ptrdiff_t shared = s.rows <= PTO_MEMORY_BOUND_ROWS_ ? passes : s.rows % most ? 2 : 0;
    for (; passes > shared; passes--, row += most)
        pto_method_(streamed_rows)(&s, row, most, &ahead, false);
    for (; passes > 0; passes--) {
        const ptrdiff_t share = (s.rows - row + passes - 1) / passes;
        PTO_UNROLL_ALL_
        for (int rows = 1; rows <= most; rows++)
            if (rows == share)
                pto_method_(streamed_rows)(&s, row, rows, &ahead, true);
        row += share;
    }
}

/* A b of any other width or stride is read where it lies too, but with no prefetching. */
PTO_INLINE_ void pto_method_(multiply_streamed)(const pto_product_ *p)
{
    const int method = pto_method_(method);
    const ptrdiff_t depth = pto_even_block_((ptrdiff_t)p->a.cols, PTO_STRIP_DEPTH_, 1);
    for (ptrdiff_t k = 0; k == 0 || k < p->a.cols; k += depth) {
        pto_gemm_panel_ s = pto_result_panel_(p, 0, 0, p->d.rows, p->d.cols, k);
        pto_stage_a_(method, &s, 0, p, 0, 0, k, (ptrdiff_t)pto_min_(depth, p->a.cols - k));
        pto_read_b_in_place_(method, &s, &p->b, k, 0);
        if (s.b_group == PTO_STRIP_ROW_BYTES_ && s.cols * PTO_SUM_BYTES_(method) == s.b_group)
            pto_method_(streamed_block)(&s);
        else
            pto_method_(any_panels)(false, false, &s);
    }
}
