/* The microkernel and the loops over one panel, once per method that has no scales. PTO_DT_ is the
 * dtype of the sums. `in_rows` is a constant, and says that b's rows are not in k-groups. */

PTO_INLINE_ PTO_REG_ pto_method_(load_b)(bool in_rows, ptrdiff_t part, const char *p,
                                         ptrdiff_t b_row, ptrdiff_t count)
{
    const int method = pto_method_(method);
    const ptrdiff_t group = PTO_GROUP_OF_(method);
    if (method == pto_method_f16_)
        return (PTO_REG_)pto_load_factors_(pto_id_f16_, p, count);
    if (group == 1)
        return pto_compute_(load)(p, count);
    if (method == pto_method_bf16_)
        return (
            PTO_REG_)(in_rows
                          ? (pto_reg_f32_)pto_load_factors_(pto_id_bf16_, p + part * b_row, count)
                          : pto_load_bf16_pairs_(part != PTO_LOW_PART_IS_ODD_, p, 2 * count));
    if (in_rows && PTO_PARTS_(method) == 2)
        return (PTO_REG_)pto_gather_i16_part_(part, p, b_row, count);
    const pto_reg_u32_ groups =
        in_rows ? pto_gather_groups_(group, p, b_row, count) : pto_load_u32_(p, count);
    return (PTO_REG_)(method & PTO_BY_INTEGERS_ ? pto_integer_part_(method, part, groups) : groups);
}

/* The same for the vector numbered k, of a panel that has `vectors`. */
PTO_INLINE_ PTO_REG_ pto_method_(load_b_vector)(bool in_rows, ptrdiff_t part,
                                                const pto_gemm_panel_ *s, const char *b,
                                                ptrdiff_t k, ptrdiff_t vectors)
{
    const int method = pto_method_(method);
    const ptrdiff_t lanes = pto_compute_(lanes);
#ifndef PTO_NATIVE_WIDEN_8_ /* Neighbours then share whole loads and the first zips. */
    const ptrdiff_t group = PTO_GROUP_OF_(method), first = k / group * group * lanes;
    if (in_rows && group > 1 && PTO_PARTS_(method) == 1 && PTO_KNOWN_(s->cols) &&
        first + group * lanes <= s->cols)
        return (PTO_REG_)pto_integer_part_(
            method, false,
            pto_zip_groups_(group, k % group, b + pto_b_offset_(method, true, s, first), s->b_row,
                            group * lanes));
#endif
    return pto_method_(load_b)(in_rows, part, b + pto_b_offset_(method, in_rows, s, k * lanes),
                               s->b_row, k < vectors - 1 ? lanes : s->cols - k * lanes);
}

/* Every lane of a holds one word. */
PTO_INLINE_ PTO_REG_ pto_method_(multiply_add)(PTO_REG_ a, PTO_REG_ b, PTO_REG_ sum)
{
#if !PTO_FLOATING_
    return pto_add_word_products_(pto_method_(method), a, b, sum);
#else
#ifdef PTO_NATIVE_DOT_BF16_
    if (pto_method_(method) == pto_method_bf16_dot_) {
#ifdef PTO_NATIVE_DOT_BF16_BY_WORD_
        PTO_NATIVE_DOT_BF16_BY_WORD_(sum, a, b);
#else
        PTO_NATIVE_DOT_BF16_(sum, a, b);
#endif
        return sum;
    }
#endif
    sum = pto_compute_(fma)(a, b, sum);
    if (PTO_PARTS_(pto_method_(method)) == 2)
        PTO_PIN_(sum);
    return sum;
#endif
}

/* `rows` and `vectors` are constants, so that the sums are registers. `ahead` may be null. */
PTO_INLINE_ void pto_method_(prefetching_microkernel)(bool in_rows, const pto_gemm_panel_ *s,
                                                      ptrdiff_t row, int rows, int vectors,
                                                      pto_prefetcher_ *ahead)
{
    const int method = pto_method_(method);
    const ptrdiff_t lanes = pto_compute_(lanes), last = s->cols - (vectors - 1) * lanes;
    const char *a = s->a + row * s->a_row, *b = s->b;
    PTO_REG_ sum[PTO_ACCUMULATORS_], b_vectors[PTO_WIDE_VECTORS_];
    PTO_UNROLL_ALL_
    for (int k = 0; k < PTO_ACCUMULATORS_; k++)
        sum[k] = pto_bias_of_(method) && k < rows * vectors && s->extras
                     ? pto_compute_(load_splat)(s->extras + (row + k / vectors) * s->a_row)
                     : PTO_SPLAT_(0);
#ifdef __clang__ /* clang would unroll this loop and spill the sums. */
#pragma clang loop unroll(disable)
#endif
    for (ptrdiff_t group = 0; group < s->groups; group++, a += s->a_group, b += s->b_group) {
        pto_prefetch_step_(ahead);
#ifdef PTO_BACKEND_WASM_ /* Otherwise clang cannot fold the offsets from b into the loads. */
        __asm__("" : "+r"(b));
#endif
        PTO_UNROLL_ALL_
        for (ptrdiff_t part = 0; part < PTO_PARTS_(method); part++) {
            if (part > 0 && !in_rows) /* Load b again: no register is free to keep it. */
                __asm__("" : "+r"(b));
            PTO_UNROLL_ALL_
            for (int k = 0; k < PTO_ACCUMULATORS_; k++) {
                if (k < vectors)
                    b_vectors[k] = pto_method_(load_b_vector)(in_rows, part, s, b, k, vectors);
                if (k < vectors && rows > 1)
                    PTO_PIN_(b_vectors[k]);
                if (k < rows * vectors)
                    sum[k] = pto_method_(multiply_add)(
                        pto_compute_(load_splat)(a + (k / vectors * s->a_row + part * 4)),
                        b_vectors[k % vectors], sum[k]);
            }
        }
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

PTO_INLINE_ void pto_method_(microkernel)(bool in_rows, const pto_gemm_panel_ *s, ptrdiff_t row,
                                          int rows, int vectors)
{
    pto_method_(prefetching_microkernel)(in_rows, s, row, rows, vectors, 0);
}

/* For constant extents: the fewest calls of the microkernel, with nearly equal numbers of rows. */
PTO_INLINE_ void pto_method_(constant_panel)(bool in_rows, const pto_gemm_panel_ *s)
{
    const int vectors = (int)((s->cols + pto_compute_(lanes) - 1) / pto_compute_(lanes));
    const ptrdiff_t most = (ptrdiff_t)pto_min_(16, PTO_ACCUMULATORS_ / vectors),
                    blocks = (s->rows + most - 1) / most;
    const int rows = (int)(s->rows / blocks);
    ptrdiff_t row = 0;
    for (; row < s->rows % blocks * (rows + 1); row += rows + 1)
        pto_method_(microkernel)(in_rows, s, row, rows + 1, vectors);
    for (; row < s->rows; row += rows)
        pto_method_(microkernel)(in_rows, s, row, rows, vectors);
}

/* Any number of columns, with constant extents. */
PTO_INLINE_ void pto_method_(constant_panels)(bool in_rows, const pto_gemm_panel_ *all)
{
    const int method = pto_method_(method);
    const ptrdiff_t width = PTO_NR_(method), whole = all->cols / width * width;
    for (ptrdiff_t col = 0; col < whole; col += width) {
        const pto_gemm_panel_ s = pto_panel_columns_(method, in_rows, all, col, width);
        pto_method_(constant_panel)(in_rows, &s);
    }
    if (whole < all->cols) {
        const pto_gemm_panel_ s =
            pto_panel_columns_(method, in_rows, all, whole, all->cols - whole);
        pto_method_(constant_panel)(in_rows, &s);
    }
}

PTO_INLINE_ void pto_method_(panel_of_width)(bool in_rows, const pto_gemm_panel_ *s, int vectors)
{
    const int most = (int)pto_min_(8, PTO_ACCUMULATORS_ / vectors);
    ptrdiff_t row = 0;
    /* Eight rows go faster as two fours than as a six and two ones. */
    for (; s->rows - row >= most && (most != 6 || s->rows - row != 8); row += most)
        pto_method_(microkernel)(in_rows, s, row, most, vectors);
    for (; most > 4 && s->rows - row >= 4; row += 4)
        pto_method_(microkernel)(in_rows, s, row, 4, vectors);
    for (; row < s->rows; row++)
        pto_method_(microkernel)(in_rows, s, row, 1, vectors);
}

/* The last panel, from `col`, if it is narrower than the others. */
PTO_INLINE_ void pto_method_(narrow_panel)(bool in_rows, const pto_gemm_panel_ *all, ptrdiff_t col)
{
    const pto_gemm_panel_ s =
        pto_panel_columns_(pto_method_(method), in_rows, all, col, all->cols - col);
    const ptrdiff_t lanes = pto_compute_(lanes);
    if (s.cols <= lanes)
        pto_method_(panel_of_width)(in_rows, &s, 1);
#if PTO_NR_VECTORS_ == 4
    else if (s.cols <= 2 * lanes)
        pto_method_(panel_of_width)(in_rows, &s, 2);
    else if (s.cols <= 3 * lanes)
        pto_method_(panel_of_width)(in_rows, &s, 3);
#endif
    else
        pto_method_(panel_of_width)(in_rows, &s, PTO_NR_VECTORS_);
}

/* The whole panels from `col`. */
PTO_INLINE_ void pto_method_(whole_panels)(bool in_rows, const pto_gemm_panel_ *all, ptrdiff_t col)
{
    const int method = pto_method_(method);
    for (; all->cols - col >= PTO_NR_(method); col += PTO_NR_(method)) {
        const pto_gemm_panel_ s = pto_panel_columns_(method, in_rows, all, col, PTO_NR_(method));
        pto_method_(panel_of_width)(in_rows, &s, PTO_NR_VECTORS_);
    }
}

/* The first `cols` of one to three rows, in panels so wide that no sum waits for another. */
PTO_INLINE_ void pto_method_(wide_panels)(bool in_rows, const pto_gemm_panel_ *given,
                                          ptrdiff_t cols)
{
    const int method = pto_method_(method), half = PTO_WIDE_VECTORS_ / 2;
    const pto_gemm_panel_ all = *given; /* a copy, which no store can change */
    const ptrdiff_t width = half * (ptrdiff_t)pto_compute_(lanes);
    for (ptrdiff_t col = 0; all.rows > 1 && col < cols; col += width) {
        const pto_gemm_panel_ s = pto_panel_columns_(method, in_rows, &all, col, width);
        pto_method_(microkernel)(in_rows, &s, 0, 2, half);
    }
    for (ptrdiff_t col = 0; all.rows % 2 && col < cols; col += 2 * width) {
        const pto_gemm_panel_ s = pto_panel_columns_(method, in_rows, &all, col, 2 * width);
        pto_method_(microkernel)(in_rows, &s, all.rows - 1, 1, PTO_WIDE_VECTORS_);
    }
}

/* Each of those three is compiled once for a b in k-groups, and once for a b in rows. */
PTO_SHARE_PANEL_LOOP_(narrow_panel, shared_narrow, shared_narrow_in_rows)
PTO_SHARE_PANEL_LOOP_(whole_panels, shared_whole, shared_whole_in_rows)
PTO_SHARE_PANEL_LOOP_(wide_panels, shared_wide, shared_wide_in_rows)

/* Any extents. `may_be_wide` is a constant. */
PTO_INLINE_ void pto_method_(any_panels)(bool in_rows, bool may_be_wide, const pto_gemm_panel_ *s)
{
    const size_t nr = (size_t)PTO_NR_(pto_method_(method)),
                 wide = PTO_WIDE_VECTORS_ * (size_t)pto_compute_(lanes);
    const ptrdiff_t in_wide =
        may_be_wide && s->rows < 4 ? (ptrdiff_t)((size_t)s->cols / wide * wide) : 0;
    const ptrdiff_t in_whole = (ptrdiff_t)((size_t)s->cols / nr * nr), cols = s->cols;
    in_rows = in_rows && PTO_GROUP_OF_(pto_method_(method)) > 1;
    if (in_wide > 0)
        (in_rows ? pto_method_(shared_wide_in_rows) : pto_method_(shared_wide))(s, in_wide);
    if (in_whole > in_wide)
        (in_rows ? pto_method_(shared_whole_in_rows) : pto_method_(shared_whole))(s, in_wide);
    if (cols > in_whole)
        (in_rows ? pto_method_(shared_narrow_in_rows) : pto_method_(shared_narrow))(s, in_whole);
}

/* For a packed b. */
PTO_FUNCTION __attribute__((unused)) void pto_method_(panels)(const pto_gemm_panel_ *s)
{
    pto_method_(any_panels)(false, false, s);
}

/* For a b that is read where it lies. With few rows of a and a large b, each pass reads a few rows
 * of b from end to end. They are far apart, so that the next pass goes on where each ended, which
 * is the order that memory delivers fastest. */
PTO_NOINLINE_ void pto_method_(multiply_in_place)(bool in_rows, const pto_gemm_panel_ *all)
{
    const ptrdiff_t group = PTO_GROUP_OF_(pto_method_(method)), run = (group < 4 ? 8 : 16) / group;
    const ptrdiff_t passes =
        pto_streams_b_(pto_method_(method), all) ? (all->groups + run - 1) / run : 1;
    pto_gemm_panel_ s = *all;
    s.a_group *= passes;
    s.b_group *= passes;
    for (ptrdiff_t pass = 0; pass < passes; pass++) {
        s.groups = (all->groups - pass + passes - 1) / passes;
        s.a = all->a + pass * all->a_group;
        s.b = all->b + pass * all->b_group;
        pto_method_(any_panels)(in_rows, true, &s);
        s.c = s.d;
        s.c_row = s.d_row;
        s.adds = true;
        s.extras = 0;
    }
}
