/* PTO_TMATMUL_STREAMED, once per method, though only f32 and f64 take it: for weights that were
 * laid out beforehand as one narrow matrix after another. Each is multiplied where it lies, while
 * the next is prefetched at an even pace, so that reading memory overlaps all of the arithmetic. */

/* Takes `rows` at a time from *row while so many are left, and prefetches from *ahead. */
PTO_INLINE_ void pto_method_(streamed_rows)(const pto_gemm_panel_ *all, ptrdiff_t *row,
                                            pto_prefetcher_ *ahead, int rows)
{
    const int method = pto_method_(method), vectors = pto_strip_vectors_(rows);
    const ptrdiff_t width = vectors * (ptrdiff_t)pto_compute_(lanes);
    /* Eight rows go faster as two fours than as a six and a two. */
    for (; all->rows - *row >= rows && (rows != 6 || all->rows - *row != 8); *row += rows)
        for (ptrdiff_t col = 0; col < PTO_STRIP_ROW_BYTES_ / PTO_SUM_BYTES_(method); col += width) {
            const pto_gemm_panel_ s = pto_panel_columns_(method, false, all, col, width);
            for (ptrdiff_t r = *row; r < *row + rows; r++)
                for (ptrdiff_t at = 0; at < (ptrdiff_t)vectors * PTO_VEC_BYTES_;
                     at += PTO_LINE_BYTES_)
                    pto_prefetch_at_(s.d, r * s.d_row + at);
            pto_method_(prefetching_microkernel)(false, &s, *row, rows, vectors, ahead);
        }
}

PTO_INLINE_ void pto_method_(streamed_passes)(const pto_gemm_panel_ *given, bool is_memory_bound)
{
    enum { most = PTO_VEC_BYTES_ == 64 ? 8 : 6 };
    pto_gemm_panel_ s = *given;
    s.a_group = PTO_SUM_BYTES_(pto_method_(method));
    s.b_group = PTO_STRIP_ROW_BYTES_;
    s.b_panel = PTO_PANEL_BYTES_;
    const ptrdiff_t passes = (s.rows + most - 1) / most *
                             (PTO_STRIP_ROW_BYTES_ / PTO_VEC_BYTES_ / pto_strip_vectors_(most));
    pto_prefetcher_ ahead = {
        s.b, s.groups * s.b_group,
        (ptrdiff_t)pto_min_(PTO_LINE_BYTES_, (s.b_group + passes - 1) / passes), is_memory_bound};
    ptrdiff_t row = 0;
    pto_method_(streamed_rows)(&s, &row, &ahead, most);
    pto_method_(streamed_rows)(&s, &row, &ahead, 4);
    pto_method_(streamed_rows)(&s, &row, &ahead, 2);
    pto_method_(streamed_rows)(&s, &row, &ahead, 1);
}

PTO_NOINLINE_ void pto_method_(streamed_block)(const pto_gemm_panel_ *s)
{
    if (s->rows <= PTO_MEMORY_BOUND_ROWS_)
        pto_method_(streamed_passes)(s, true);
    else
        pto_method_(streamed_passes)(s, false);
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
