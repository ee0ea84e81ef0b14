/* Transposes in registers of PTO_WIDE_ bytes, once per element width and register size.
 *
 * Each 16-byte lane holds its own square of PTO_SIDE_ x PTO_SIDE_ elements, which zips within the
 * lanes transpose. A block is a register's worth of rows by 1, 2 or 4 lanes of columns. The fewer
 * lanes, the more of the work across lanes falls to the loads instead of to shuffles.
 */

#define pto_wide_(name) PTO_PASTE_(pto_##name##_, PTO_PASTE_(PTO_WIDE_, _))
#define pto_both_(name) PTO_PASTE_(pto_wide_(name), PTO_PASTE_(PTO_LANE_BITS_, _))
#define PTO_WIDE_REG_ pto_wide_(wide)
#define PTO_HEIGHT_ (PTO_WIDE_ / PTO_ELEM_BYTES_)

/* Each round of zips rotates the bits of (register, element) by one place. */
PTO_INLINE_ void pto_both_(zip_squares)(PTO_WIDE_REG_ *v)
{
    PTO_UNROLL_ALL_
    for (int round = 0; round < PTO_ZIP_ROUNDS_; round++) {
        PTO_WIDE_REG_ next[PTO_SIDE_];
        PTO_UNROLL_ALL_
        for (ptrdiff_t k = 0; k < PTO_SIDE_ / 2; k++)
            pto_both_(zip)(&next[2 * k], v[k], v[k + PTO_SIDE_ / 2]);
        PTO_UNROLL_ALL_
        for (ptrdiff_t k = 0; k < PTO_SIDE_; k++)
            v[k] = next[k];
    }
}

/* A block that is short of rows repeats its last one, and masks its stores. */
PTO_INLINE_ const char *pto_both_(source_row)(const pto_block_ *b, ptrdiff_t row)
{
    return b->src + (b->short_rows ? pto_min_(row, b->short_rows - 1) : row) * b->src_stride_bytes;
}

PTO_INLINE_ void pto_both_(store_row)(const pto_block_ *b, ptrdiff_t row, PTO_WIDE_REG_ v)
{
    char *const to = b->dst + row * b->dst_stride_bytes;
#if PTO_WIDE_ > 16 && PTO_HAS_MASKS_
    if (b->short_rows) {
        pto_wide_(store_masked)(to, v, b->short_rows * PTO_ELEM_BYTES_);
        return;
    }
#endif
    pto_wide_(store_wide)(to, v);
}

/* Leaves out the first `skip` columns, and with them the zips that only they need. */
PTO_INLINE_ void pto_both_(block_of_1)(const pto_block_ *b, ptrdiff_t skip)
{
    PTO_WIDE_REG_ v[PTO_SIDE_];
    PTO_UNROLL_ALL_
    for (ptrdiff_t k = 0; k < PTO_SIDE_; k++) {
        const char *from[PTO_WIDE_ / 16];
        PTO_UNROLL_ALL_
        for (ptrdiff_t lane = 0; lane < PTO_WIDE_ / 16; lane++)
            from[lane] = pto_both_(source_row)(b, lane * PTO_SIDE_ + k);
        v[k] = pto_wide_(gather_lanes)(from);
    }
    pto_both_(zip_squares)(v);
    PTO_UNROLL_ALL_
    for (ptrdiff_t k = 0; k < PTO_SIDE_; k++)
        if (k >= skip)
            pto_both_(store_row)(b, k, v[k]);
}

#if PTO_WIDE_ > 16
PTO_INLINE_ void pto_both_(zip_pairs)(const pto_block_ *b, PTO_WIDE_REG_ v[2][PTO_SIDE_])
{
    PTO_UNROLL_ALL_
    for (ptrdiff_t half = 0; half < 2; half++) {
        PTO_UNROLL_ALL_
        for (ptrdiff_t k = 0; k < PTO_SIDE_; k++) {
            const ptrdiff_t row = half * PTO_HEIGHT_ / 2 + k;
            const char *const from[] = {
                pto_both_(source_row)(b, row),
                pto_both_(source_row)(b, row + PTO_HEIGHT_ / 2 - PTO_SIDE_)};
            v[half][k] = pto_wide_(gather_pairs)(from);
        }
        pto_both_(zip_squares)(v[half]);
    }
}

PTO_INLINE_ void pto_both_(block_of_2)(const pto_block_ *b)
{
    PTO_WIDE_REG_ v[2][PTO_SIDE_], out[2];
    pto_both_(zip_pairs)(b, v);
    PTO_UNROLL_ALL_
    for (ptrdiff_t k = 0; k < PTO_SIDE_; k++) {
        pto_wide_(split_lanes)(out, v[0][k], v[1][k]);
        pto_both_(store_row)(b, k, out[0]);
        v[1][k] = out[1];
    }
    PTO_UNROLL_ALL_
    for (ptrdiff_t k = 0; k < PTO_SIDE_; k++)
        pto_both_(store_row)(b, PTO_SIDE_ + k, v[1][k]);
}
#endif

#if PTO_WIDE_ > 32
/* Two blocks, one below the other, stored in address order. A store that crosses a cache line
 * costs double, unless the next one continues it. */
PTO_INLINE_ void pto_both_(tall_block)(const pto_block_ *upper, const pto_block_ *lower)
{
    PTO_WIDE_REG_ u[2][PTO_SIDE_], l[2][PTO_SIDE_], out[2];
    pto_both_(zip_pairs)(upper, u);
    pto_both_(zip_pairs)(lower, l);
    PTO_UNROLL_ALL_
    for (ptrdiff_t k = 0; k < 2 * PTO_SIDE_; k++) {
        pto_wide_(split_lanes)(out, u[0][k % PTO_SIDE_], u[1][k % PTO_SIDE_]);
        pto_both_(store_row)(upper, k, out[k / PTO_SIDE_]);
        pto_wide_(split_lanes)(out, l[0][k % PTO_SIDE_], l[1][k % PTO_SIDE_]);
        pto_both_(store_row)(lower, k, out[k / PTO_SIDE_]);
    }
}

PTO_INLINE_ void pto_both_(block_of_4)(const pto_block_ *b)
{
    PTO_WIDE_REG_ v[4][PTO_SIDE_], upper[2], lower[2], out[2];
    PTO_UNROLL_ALL_
    for (ptrdiff_t part = 0; part < 4; part++) {
        PTO_UNROLL_ALL_
        for (ptrdiff_t k = 0; k < PTO_SIDE_; k++)
            v[part][k] =
                (PTO_WIDE_REG_)pto_load_vec_(pto_both_(source_row)(b, part * PTO_SIDE_ + k));
        pto_both_(zip_squares)(v[part]);
    }
    PTO_UNROLL_ALL_
    for (ptrdiff_t k = 0; k < PTO_SIDE_; k++) {
        pto_wide_(split_lanes)(upper, v[0][k], v[1][k]);
        pto_wide_(split_lanes)(lower, v[2][k], v[3][k]);
        PTO_UNROLL_ALL_
        for (ptrdiff_t odd = 0; odd < 2; odd++) {
            pto_wide_(split_lanes)(out, upper[odd], lower[odd]);
            pto_both_(store_row)(b, odd * PTO_SIDE_ + k, out[0]);
            pto_both_(store_row)(b, (odd + 2) * PTO_SIDE_ + k, out[1]);
        }
    }
}
#endif

PTO_INLINE_ pto_block_ pto_both_(block_at)(pto_block_ b, ptrdiff_t rows, ptrdiff_t row,
                                           ptrdiff_t col)
{
    if (!b.short_rows && rows % PTO_HEIGHT_)
        row = (ptrdiff_t)pto_min_(row, rows - PTO_HEIGHT_);
    b.dst += col * b.dst_stride_bytes + row * PTO_ELEM_BYTES_;
    b.src += row * b.src_stride_bytes + col * PTO_ELEM_BYTES_;
    return b;
}

/* Covers rows x cols with blocks of up to `lanes` lanes, and then narrower ones. At an edge the
 * last block steps back to overlap the one before it, so nothing is masked. */
PTO_INLINE_ void pto_both_(band)(pto_block_ b, ptrdiff_t rows, ptrdiff_t cols, int lanes)
{
    ptrdiff_t col = 0;
    (void)lanes;
    b.short_rows = PTO_WIDE_ > 16 && pto_may_mask_rows_(rows) && rows < PTO_HEIGHT_ ? rows : 0;
#if PTO_WIDE_ > 32 && PTO_LANE_BITS_ >= 32
    const bool tall = lanes >= 4 && PTO_KNOWN_(b.dst_stride_bytes) &&
                      b.dst_stride_bytes % PTO_WIDE_ && (rows - 1) / PTO_HEIGHT_ % 2;
    for (; tall && cols >= 2 * PTO_SIDE_ && cols - col > 3 * PTO_SIDE_ / 2; col += 2 * PTO_SIDE_)
        for (ptrdiff_t row = 0; row < rows; row += 2 * PTO_HEIGHT_) {
            const ptrdiff_t c = pto_step_back_(col, 2 * PTO_SIDE_, cols);
            const pto_block_ upper = pto_both_(block_at)(b, rows, row, c);
            const pto_block_ lower = pto_both_(block_at)(b, rows, row + PTO_HEIGHT_, c);
            pto_both_(tall_block)(&upper, &lower);
        }
#endif
#if PTO_WIDE_ > 32
    for (; lanes >= 4 && cols >= 4 * PTO_SIDE_ && cols - col > 3 * PTO_SIDE_; col += 4 * PTO_SIDE_)
        for (ptrdiff_t row = 0; row < rows; row += PTO_HEIGHT_) {
            const pto_block_ here =
                pto_both_(block_at)(b, rows, row, pto_step_back_(col, 4 * PTO_SIDE_, cols));
            pto_both_(block_of_4)(&here);
        }
#endif
#if PTO_WIDE_ > 16
    for (; lanes >= 2 && cols >= 2 * PTO_SIDE_ && cols - col > 3 * PTO_SIDE_ / 2;
         col += 2 * PTO_SIDE_)
        for (ptrdiff_t row = 0; row < rows; row += PTO_HEIGHT_) {
            const pto_block_ here =
                pto_both_(block_at)(b, rows, row, pto_step_back_(col, 2 * PTO_SIDE_, cols));
            pto_both_(block_of_2)(&here);
        }
#endif
    const ptrdiff_t rest = PTO_KNOWN_(cols) ? cols % PTO_SIDE_ : 0;
    for (; col < cols - rest; col += PTO_SIDE_)
        for (ptrdiff_t row = 0; row < rows; row += PTO_HEIGHT_) {
            const pto_block_ here =
                pto_both_(block_at)(b, rows, row, pto_step_back_(col, PTO_SIDE_, cols - rest));
            pto_both_(block_of_1)(&here, 0);
        }
    for (ptrdiff_t row = 0; rest && col < cols && row < rows; row += PTO_HEIGHT_) {
        const pto_block_ here = pto_both_(block_at)(b, rows, row, cols - PTO_SIDE_);
        pto_both_(block_of_1)(&here, PTO_SIDE_ - rest);
    }
}

#undef PTO_HEIGHT_
#undef PTO_WIDE_REG_
#undef pto_both_
#undef pto_wide_
#undef PTO_WIDE_
