/* The sums of one strip, once per kind of unit. */

/* `rows` and `vectors` are constants, so that the sums are registers. */
PTO_INLINE_ void pto_fn_(sum_block)(const pto_strip_ *s, ptrdiff_t row, int rows, int vectors)
{
    const ptrdiff_t lanes = pto_lane_(lanes), last = s->cols - (vectors - 1) * lanes;
    const char *a = s->a + row * s->a_row, *b = s->b;
    PTO_REG_ sum[PTO_MOST_SUMS_], across[PTO_STRIP_VECTORS_];
    PTO_UNROLL_ALL_
    for (int k = 0; k < PTO_MOST_SUMS_; k++)
#ifdef PTO_STAMPING_QUADS_ /* see quads.h */
        sum[k] = pto_lane_(get)(b - s->b_unit + k % vectors * s->b_vector, lanes);
#else
        sum[k] = PTO_SPLAT_(0);
#endif
#ifdef __clang__ /* which would unroll it, and spill the sums */
#pragma clang loop unroll(disable)
#endif
    for (ptrdiff_t unit = 0; unit < s->units; unit++, a += s->a_unit, b += s->b_unit) {
        PTO_UNROLL_ALL_
        for (int v = 0; v < PTO_STRIP_VECTORS_; v++)
            if (v < vectors)
                across[v] = pto_lane_(get)(b + v * s->b_vector, v < vectors - 1 ? lanes : last);
        PTO_UNROLL_ALL_
        for (int k = 0; k < PTO_MOST_SUMS_; k++)
            if (k < rows * vectors)
                sum[k] = pto_fn_(multiply_add)(pto_lane_(repeat)(a + k / vectors * s->a_row),
                                               across[k % vectors], sum[k]);
    }
    PTO_UNROLL_ALL_
    for (int k = 0; k < PTO_MOST_SUMS_; k++) {
        const ptrdiff_t count = k % vectors < vectors - 1 ? lanes : last,
                        at = (ptrdiff_t)(k % vectors) * PTO_VEC_BYTES_;
        if (k >= rows * vectors)
            continue;
        if (s->adds)
            sum[k] += pto_lane_(get)(s->c + ((row + k / vectors) * s->c_row + at), count);
        pto_lane_(put)(s->d + ((row + k / vectors) * s->d_row + at), sum[k], count);
    }
}

/* For constant extents: as few blocks as can be, of nearly one height. */
PTO_INLINE_ void pto_fn_(known_strip)(const pto_strip_ *s)
{
    const int vectors = (int)((s->cols + pto_lane_(lanes) - 1) / pto_lane_(lanes));
    const ptrdiff_t most = (ptrdiff_t)pto_min_(16, PTO_MOST_SUMS_ / vectors),
                    blocks = (s->rows + most - 1) / most;
    const int rows = (int)(s->rows / blocks);
    ptrdiff_t row = 0;
    for (; row < s->rows % blocks * (rows + 1); row += rows + 1)
        pto_fn_(sum_block)(s, row, rows + 1, vectors);
    for (; row < s->rows; row += rows)
        pto_fn_(sum_block)(s, row, rows, vectors);
}

PTO_INLINE_ void pto_fn_(strip_of_width)(const pto_strip_ *s, int vectors)
{
    const int most = vectors == PTO_STRIP_VECTORS_ ? 6 : 8;
    ptrdiff_t row = 0;
    /* Eight rows go faster as two fours than as a six and two ones. */
    for (; s->rows - row >= most && (most == 8 || s->rows - row != 8); row += most)
        pto_fn_(sum_block)(s, row, most, vectors);
    for (; s->rows - row >= 4; row += 4)
        pto_fn_(sum_block)(s, row, 4, vectors);
    for (; row < s->rows; row++)
        pto_fn_(sum_block)(s, row, 1, vectors);
}

PTO_OUTLINE_ void pto_fn_(any_strip)(pto_strip_ s)
{
    const ptrdiff_t vectors = (s.cols + pto_lane_(lanes) - 1) / pto_lane_(lanes);
    if (vectors == 1)
        pto_fn_(strip_of_width)(&s, 1);
#if PTO_STRIP_VECTORS_ == 4
    else if (vectors == 2)
        pto_fn_(strip_of_width)(&s, 2);
    else if (vectors == 3)
        pto_fn_(strip_of_width)(&s, 3);
#endif
    else
        pto_fn_(strip_of_width)(&s, PTO_STRIP_VECTORS_);
}

PTO_INLINE_ void pto_fn_(strip)(bool known, const pto_strip_ *s)
{
    if (known)
        pto_fn_(known_strip)(s);
    else
        pto_fn_(any_strip)(*s);
}
