/* Once per dtype of b. */

#if PTO_FLOATING_
#define PTO_SUM_ PTO_REG_
#define PTO_SUM_BITS_ PTO_LANE_BITS_
#else
#define PTO_SUM_ uint32_t /* which wraps */
#define PTO_SUM_BITS_ 32
#endif

PTO_INLINE_ PTO_SUM_ pto_dtype_(read_factor)(int dtype, PTO_LOCAL const char *p)
{
#if PTO_HALF_
    return pto_load_as_f32_(dtype, p, 1);
#elif PTO_FLOATING_
    (void)dtype;
    return pto_dtype_(load)(p, 1);
#else
    return dtype == pto_id_u8_ ? pto_load_u8_(p, 1) : (uint32_t)pto_load_i8_(p, 1);
#endif
}

/* Lines past the last read the last, and their sums are dropped. */
PTO_INLINE_ PTO_SUM_ pto_dtype_(factor_of)(const pto_factor_ *f, uint32_t line, uint32_t k)
{
    return pto_dtype_(read_factor)(
        f->dtype, pto_address_in_factor_(f, line < f->lines ? line : f->lines - 1, k));
}

/* A worker's rows are `down` apart and its columns `across`, so that its neighbours read
 * neighbouring columns of b. Where those are a multiple of two words apart, each also starts at a k
 * of its own, which puts them in different banks. */
PTO_INLINE_ void pto_dtype_(multiply_block)(const pto_product_ *p, const pto_factor_ *a,
                                            const pto_factor_ *b, uint32_t height, uint32_t width,
                                            uint32_t top, uint32_t left)
{
    const uint32_t down = (a->lines + height - 1) / height, across = (b->lines + width - 1) / width;
    const bool skews = pto_is_along_k_(b) && pto_pitch_of_(b) % 8 == 0 && a->depth > 0;
    PTO_SUM_ sums[PTO_BLOCK_SIDE_][PTO_BLOCK_SIDE_] = {{0}}, from_a[PTO_BLOCK_SIDE_];
    for (uint32_t done = 0, k = skews ? left % a->depth : 0; done < a->depth; done++) {
        PTO_UNROLL_ALL_
        for (uint32_t i = 0; i < PTO_BLOCK_SIDE_; i++)
            from_a[i] = i < height ? pto_dtype_(factor_of)(a, top + i * down, k) : 0;
        PTO_UNROLL_ALL_
        for (uint32_t n = 0; n < PTO_BLOCK_SIDE_ * PTO_BLOCK_SIDE_; n++) {
            const uint32_t i = n % PTO_BLOCK_SIDE_, j = n / PTO_BLOCK_SIDE_;
            if (i < height && j < width)
                sums[i][j] += from_a[i] * pto_dtype_(factor_of)(b, left + j * across, k);
        }
        k = skews && k + 1 == a->depth ? 0 : k + 1;
    }
    PTO_UNROLL_ALL_
    for (uint32_t n = 0; n < PTO_BLOCK_SIDE_ * PTO_BLOCK_SIDE_; n++) {
        const uint32_t i = n / PTO_BLOCK_SIDE_, j = n % PTO_BLOCK_SIDE_;
        const uint32_t row = top + i * down, col = left + j * across;
        if (i >= height || j >= width || row >= a->lines || col >= b->lines)
            continue;
        if (p->adds)
            sums[i][j] +=
                *(PTO_LOCAL const PTO_SUM_ *)(p->c + (row * p->c_stride_bytes + col * p->d.size));
        *(PTO_LOCAL PTO_SUM_ *)pto_address_(&p->d, row, col) = sums[i][j];
    }
}

/* The blocks are as large as leaves one for each of 128 workers, and at most `side` square. */
PTO_INLINE_ void pto_dtype_(multiply_in_blocks)(const pto_product_ *p, const pto_factor_ *a,
                                                const pto_factor_ *b, int64_t side)
{
    const int64_t area = p->d.max_rows * p->d.max_cols;
    side = pto_min_(side, area >= 2048 ? 4 : area >= 512 ? 2 : 1);
    const uint32_t height = (uint32_t)pto_min_(side, p->a.max_rows);
    const uint32_t width = (uint32_t)pto_min_(side, 16 / p->d.size);
    if (b->lines > 0)
        for (pto_cursor_ at = pto_first_cursor_((b->lines + width - 1) / width);
             at.row * height < a->lines; at = pto_next_cursor_(at))
            pto_dtype_(multiply_block)(p, a, b, height, width, at.row, at.col);
}

#if PTO_CUDA_

/* Adds column k of a times row k of b to a fragment. If a is one too, that column is `held` in
 * `holder`, one of the four lanes that have a row. nvcc 13.0 miscompiles finding that from k. */
PTO_INLINE_ void pto_dtype_(add_outer_product)(const pto_operand_ *d, const pto_factor_ *a,
                                               const pto_factor_ *b, uint32_t k, uint32_t holder,
                                               uint32_t held)
{
    const pto_spread_ spread = pto_spread_of_(d);
    PTO_UNROLL_ALL_
    for (uint32_t i = 0; i < PTO_HELD_ROWS_(spread.rows, spread.warps); i++) {
        const PTO_SUM_ left =
            PTO_IN_REGISTERS_(a->tile.kind)
                ? __shfl_sync(PTO_ALL_LANES_,
                              pto_dtype_(read_factor)(a->dtype, pto_address_(&a->tile, i, held)),
                              holder, 4)
                : pto_dtype_(factor_of)(a, pto_slot_at_(spread, i, 0).row, k);
        PTO_UNROLL_ALL_
        for (uint32_t j = 0; j < PTO_HELD_COLS_(spread.cols); j++)
            *(PTO_SUM_ *)pto_address_(d, i, j) +=
                left * pto_dtype_(factor_of)(b, pto_slot_at_(spread, i, j).col, k);
    }
}

PTO_INLINE_ void pto_dtype_(clear_slot)(const pto_operand_ *d, pto_slot_ at)
{
    *(PTO_SUM_ *)pto_slot_address_(d, at) = 0;
}

#define PTO_ON_TENSOR_CORES_ (PTO_HAS_SM80_ && !PTO_REAL_)

PTO_INLINE_ void pto_dtype_(multiply_fragment)(const pto_operand_ *d, const pto_operand_ *c,
                                               pto_factor_ *a, pto_factor_ *b)
{
    if (!c)
        PTO_SWEEP_SLOTS_(pto_spread_of_(d), d, 1, pto_dtype_(clear_slot), d);
    else if (!pto_same_data_(d, c))
        PTO_SUFFIX_(pto_copy_fragment_, PTO_SUM_BITS_)(pto_spread_of_(d), d, c);
#if PTO_ON_TENSOR_CORES_
    if (a->tile.size == b->tile.size && pto_suits_mma_(pto_spread_of_(d), a)) {
        const pto_boxing_ boxing =
            pto_box_factors_(a, 1, b, PTO_WARPS_OF_(d->kind), a->tile.kind | b->tile.kind);
        pto_mma_fragment_<PTO_SUM_>(d, a, b);
        pto_unbox_factors_(boxing, a, b);
        return;
    }
#endif
    if (PTO_IN_REGISTERS_(a->tile.kind)) {
        PTO_NO_UNROLL_
        for (uint32_t lane = 0; lane < 4; lane++) {
            PTO_UNROLL_ALL_
            for (uint32_t j = 0; j < PTO_HELD_COLS_(a->tile.max_cols); j++) {
                const uint32_t k = j / 2 * 8 + 2 * lane + j % 2;
                if (k < a->tile.max_cols)
                    pto_dtype_(add_outer_product)(d, a, b, k, lane, j);
            }
        }
    } else {
        for (uint32_t k = 0; k < a->depth; k++)
            pto_dtype_(add_outer_product)(d, a, b, k, 0, 0);
    }
}

#endif

PTO_INLINE_ bool pto_dtype_(multiply_as)(const pto_product_ *p, int a_dtype)
{
    pto_factor_ a = pto_left_factor_(p, a_dtype),
                b = pto_right_factor_(p, PTO_PASTE_(pto_id_, PTO_DT_));
    int64_t side = PTO_BLOCK_SIDE_;
#if PTO_CUDA_
    pto_operand_ c = p->d;
    c.data = p->c;
    c.row_stride_bytes = p->c_stride_bytes;
    c.kind = p->c_kind;
    if (PTO_IN_REGISTERS_(p->d.kind)) {
        pto_dtype_(multiply_fragment)(&p->d, p->adds ? &c : nullptr, &a, &b);
        pto_finish_reading_(&p->d, true);
        return true;
    }
#if PTO_ON_TENSOR_CORES_
    if (p->a.size == p->b.size) {
        if (pto_gang_size_() > 1) {
            const pto_boxing_ boxing = pto_box_factors_(
                &a, p->d.max_cols / pto_width_of_warp_(&p->d), &b, p->d.max_rows / PTO_MMA_LINES_,
                p->d.kind | c.kind | p->a.kind | p->b.kind);
            pto_mma_in_memory_<PTO_SUM_>(&p->d, p->adds ? &c : nullptr, &a, &b);
            pto_unbox_factors_(boxing, &a, &b);
            return true;
        }
        side = 1; /* for less than a warp, which is worth no more code */
    }
#endif
#undef PTO_ON_TENSOR_CORES_
#endif
    pto_dtype_(multiply_in_blocks)(p, &a, &b, side);
    return true;
}

PTO_INLINE_ bool pto_dtype_(multiply)(const pto_product_ *p)
{
    return pto_dtype_(multiply_as)(p, PTO_PASTE_(pto_id_, PTO_DT_));
}

#if !PTO_REAL_
/* a is u8 where b is i8, and otherwise f32. */
PTO_INLINE_ bool pto_dtype_(multiply_mixed)(const pto_product_ *p)
{
    return pto_dtype_(multiply_as)(p, PTO_HALF_ ? pto_id_f32_ : pto_id_u8_);
}
#endif

#undef PTO_SUM_BITS_
#undef PTO_SUM_
