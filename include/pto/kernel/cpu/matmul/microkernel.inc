/* The microkernel and the loops over one panel, once per kind of k-group. */

/* `rows` and `vectors` are constants, so that the sums are registers. */
PTO_INLINE_ void pto_dtype_(microkernel)(const pto_gemm_panel_ *s, ptrdiff_t row, int rows,
                                         int vectors)
{
    const ptrdiff_t lanes = pto_compute_(lanes), last = s->cols - (vectors - 1) * lanes;
    const char *a = s->a + row * s->a_row, *b = s->b;
    PTO_REG_ sum[PTO_ACCUMULATORS_], b_row[PTO_NR_VECTORS_];
    PTO_UNROLL_ALL_
    for (int k = 0; k < PTO_ACCUMULATORS_; k++)
#ifdef PTO_IS_VNNI_ /* see vnni.h */
        sum[k] = pto_compute_(load)(b - s->b_group + k % vectors * s->b_vector, lanes);
#else
        sum[k] = PTO_SPLAT_(0);
#endif
#ifdef __clang__ /* clang would unroll this loop and spill the sums. */
#pragma clang loop unroll(disable)
#endif
    for (ptrdiff_t group = 0; group < s->groups; group++, a += s->a_group, b += s->b_group) {
        PTO_UNROLL_ALL_
        for (int v = 0; v < PTO_NR_VECTORS_; v++)
            if (v < vectors)
                b_row[v] = pto_compute_(load)(b + v * s->b_vector, v < vectors - 1 ? lanes : last);
        PTO_UNROLL_ALL_
        for (int k = 0; k < PTO_ACCUMULATORS_; k++)
            if (k < rows * vectors)
                sum[k] =
                    pto_dtype_(multiply_add)(pto_compute_(load_splat)(a + k / vectors * s->a_row),
                                             b_row[k % vectors], sum[k]);
    }
    PTO_UNROLL_ALL_
    for (int k = 0; k < PTO_ACCUMULATORS_; k++) {
        const ptrdiff_t count = k % vectors < vectors - 1 ? lanes : last,
                        at = (ptrdiff_t)(k % vectors) * PTO_VEC_BYTES_;
        if (k >= rows * vectors)
            continue;
        if (s->adds)
            sum[k] += pto_compute_(load)(s->c + ((row + k / vectors) * s->c_row + at), count);
        pto_compute_(store)(s->d + ((row + k / vectors) * s->d_row + at), sum[k], count);
    }
}

/* For constant extents: the fewest calls of the microkernel, with nearly equal numbers of rows. */
PTO_INLINE_ void pto_dtype_(constant_panel)(const pto_gemm_panel_ *s)
{
    const int vectors = (int)((s->cols + pto_compute_(lanes) - 1) / pto_compute_(lanes));
    const ptrdiff_t most = (ptrdiff_t)pto_min_(16, PTO_ACCUMULATORS_ / vectors),
                    blocks = (s->rows + most - 1) / most;
    const int rows = (int)(s->rows / blocks);
    ptrdiff_t row = 0;
    for (; row < s->rows % blocks * (rows + 1); row += rows + 1)
        pto_dtype_(microkernel)(s, row, rows + 1, vectors);
    for (; row < s->rows; row += rows)
        pto_dtype_(microkernel)(s, row, rows, vectors);
}

PTO_INLINE_ void pto_dtype_(panel_of_width)(const pto_gemm_panel_ *s, int vectors)
{
    const int most = vectors == PTO_NR_VECTORS_ ? 6 : 8;
    ptrdiff_t row = 0;
    /* Eight rows go faster as two fours than as a six and two ones. */
    for (; s->rows - row >= most && (most == 8 || s->rows - row != 8); row += most)
        pto_dtype_(microkernel)(s, row, most, vectors);
    for (; s->rows - row >= 4; row += 4)
        pto_dtype_(microkernel)(s, row, 4, vectors);
    for (; row < s->rows; row++)
        pto_dtype_(microkernel)(s, row, 1, vectors);
}

PTO_NOINLINE_ void pto_dtype_(any_panel)(pto_gemm_panel_ s)
{
    const ptrdiff_t vectors = (s.cols + pto_compute_(lanes) - 1) / pto_compute_(lanes);
    if (vectors == 1)
        pto_dtype_(panel_of_width)(&s, 1);
#if PTO_NR_VECTORS_ == 4
    else if (vectors == 2)
        pto_dtype_(panel_of_width)(&s, 2);
    else if (vectors == 3)
        pto_dtype_(panel_of_width)(&s, 3);
#endif
    else
        pto_dtype_(panel_of_width)(&s, PTO_NR_VECTORS_);
}

PTO_INLINE_ void pto_dtype_(panel)(bool known, const pto_gemm_panel_ *s)
{
    if (known)
        pto_dtype_(constant_panel)(s);
    else
        pto_dtype_(any_panel)(*s);
}
