/* Transposes a slice into the buffer, once per element width. See matrix.h.
 *
 * A piece is `width` bytes of each row of a group. They become `height` bytes of each of those
 * columns.
 */

#define PTO_SIDE_ (16 / PTO_ELEM_BYTES_)

/* A height and a width of 8 or 16. */
PTO_INLINE_ void pto_width_(small_piece)(ptrdiff_t height, ptrdiff_t width, char *dst,
                                         const uint16_t *column, const char *src,
                                         const ptrdiff_t *row)
{
    pto_wide_16_ v[PTO_SIDE_];
    PTO_UNROLL_ALL_
    for (ptrdiff_t k = 0; k < PTO_SIDE_; k++)
        v[k] = pto_load_piece_(src + row[k * PTO_ELEM_BYTES_ % height / PTO_ELEM_BYTES_], width);
    pto_width_(zip_squares_16)(v);
    PTO_UNROLL_ALL_
    for (ptrdiff_t k = 0; k < PTO_SIDE_; k++)
        if (k < width / PTO_ELEM_BYTES_)
            __builtin_memcpy(dst + column[k], &v[k], (size_t)height);
}

#if PTO_MODEST_BYTES_ == 32
/* 32 high and 16 wide. */
PTO_INLINE_ void pto_width_(tall_piece)(char *dst, const uint16_t *column, const char *src,
                                        const ptrdiff_t *row)
{
    pto_wide_32_ v[PTO_SIDE_];
    PTO_UNROLL_ALL_
    for (ptrdiff_t k = 0; k < PTO_SIDE_; k++) {
        const char *const from[] = {src + row[k], src + row[PTO_SIDE_ + k]};
        v[k] = pto_gather_lanes_32_(from);
    }
    pto_width_(zip_squares_32)(v);
    PTO_UNROLL_ALL_
    for (ptrdiff_t k = 0; k < PTO_SIDE_; k++)
        pto_store_wide_32_(dst + column[k], v[k]);
}

/* 32 high and a cache line wide. Rows that share a cache set evict each other, so each is read at
 * one go, and later rows are called back in case they have left the second level too. */
PTO_INLINE_ void pto_width_(large_piece)(char *dst, const uint16_t *column, const char *src,
                                         const ptrdiff_t *row)
{
    const ptrdiff_t *const later = row + (ptrdiff_t)PTO_GROUPS_AHEAD_ * 2 * PTO_SIDE_;
    pto_wide_32_ v[2][2][PTO_SIDE_],
        out[2]; /* the left and right halves of the upper and lower rows */
    PTO_UNROLL_ALL_
    for (ptrdiff_t k = 0; k < (ptrdiff_t)2 * PTO_SIDE_; k++) {
        pto_fetch_address_((uintptr_t)src + (uintptr_t)(later[k] + PTO_LINE_BYTES_ - 1));
        pto_wide_32_ right = pto_load_wide_32_(src + row[k] + 32);
        PTO_KEEP_IN_REGISTER_(right);
        v[0][k / PTO_SIDE_][k % PTO_SIDE_] = pto_load_wide_32_(src + row[k]);
        v[1][k / PTO_SIDE_][k % PTO_SIDE_] = right;
    }
    PTO_UNROLL_ALL_
    for (ptrdiff_t half = 0; half < 2; half++) {
        pto_width_(zip_squares_32)(v[half][0]);
        pto_width_(zip_squares_32)(v[half][1]);
        PTO_UNROLL_ALL_
        for (ptrdiff_t k = 0; k < PTO_SIDE_; k++) {
            pto_split_lanes_32_(out, v[half][0][k], v[half][1][k]);
            pto_store_wide_32_(dst + column[2 * half * PTO_SIDE_ + k], out[0]);
            pto_store_wide_32_(dst + column[(2 * half + 1) * PTO_SIDE_ + k], out[1]);
        }
    }
}
#endif

/* The last piece of a group steps back to overlap the one before it. */
PTO_INLINE_ void pto_width_(fill_by_pieces)(ptrdiff_t height, ptrdiff_t width, char *buffer,
                                            const char *src, const pto_matrix_ *m, ptrdiff_t groups,
                                            pto_fetcher_ *f)
{
    const ptrdiff_t step = width / PTO_ELEM_BYTES_, columns = m->columns;
    size_t moved = 0;
    for (ptrdiff_t group = 0; group < groups; group++) {
        char *const dst = buffer + m->group[group];
        const ptrdiff_t *const row = m->row + group * (height / PTO_ELEM_BYTES_);
        ptrdiff_t done = 0;
#if PTO_MODEST_BYTES_ == 32
        for (; height == 32 && done + 4 * step <= columns; done += 4 * step) {
            pto_width_(large_piece)(dst, m->column + done, src + done * PTO_ELEM_BYTES_, row);
            moved = pto_keep_pace_(f, moved + (size_t)(height * 4 * step));
        }
#endif
        for (; done < columns; done += step) {
            const ptrdiff_t at = done < columns - step ? done : columns - step;
#if PTO_MODEST_BYTES_ == 32
            if (height == 32)
                pto_width_(tall_piece)(dst, m->column + at, src + at * PTO_ELEM_BYTES_, row);
            else
#endif
                pto_width_(small_piece)(height, width, dst, m->column + at,
                                        src + at * PTO_ELEM_BYTES_, row);
            moved = pto_keep_pace_(f, moved + (size_t)(height * step));
        }
    }
}

/* A stretch of pixels at a time, of which the last steps back. */
PTO_INLINE_ void pto_width_(fill_by_pixels)(char *buffer, const char *src, const pto_matrix_ *m,
                                            pto_fetcher_ *f)
{
    const bool packing = m->down.extent < m->across.extent;
    const pto_axis_ pixels = packing ? m->across : m->down;
    const ptrdiff_t stretch = PTO_MANY_PIXELS_BYTES_ / PTO_ELEM_BYTES_;
    const ptrdiff_t rows = packing ? (ptrdiff_t)m->down.extent : stretch,
                    cols = packing ? stretch : (ptrdiff_t)m->across.extent;
    size_t moved = 0;
    for (ptrdiff_t group = 0; group < m->groups; group++)
        for (ptrdiff_t done = 0; done < pixels.extent; done += stretch) {
            const ptrdiff_t at = (ptrdiff_t)pto_min_(done, pixels.extent - stretch);
            pto_width_(interleave)(buffer + (m->group[group] + at * pixels.dst), m->across.dst,
                                   src + (m->row[group] + at * pixels.src), m->down.src, rows,
                                   cols);
            moved = pto_keep_pace_(f, moved + (size_t)(rows * cols * PTO_ELEM_BYTES_));
        }
}

PTO_NOINLINE_ void pto_width_(fill_buffer)(char *buffer, const char *src, const pto_matrix_ *m,
                                           bool overhangs, pto_fetcher_ *f)
{
    const ptrdiff_t groups = m->groups + (overhangs ? m->overhanging_groups : 0);
    const ptrdiff_t height = m->height * PTO_ELEM_BYTES_;
    const bool thin = PTO_ELEM_BYTES_ < 8 && m->columns < PTO_SIDE_;
    if (m->of_pixels)
        pto_width_(fill_by_pixels)(buffer, src, m, f);
    else if (m->height == 1)
        pto_copy_elements_(buffer, src, m, groups, f);
    else if (PTO_MODEST_BYTES_ == 32 && height == 32)
        pto_width_(fill_by_pieces)(PTO_MODEST_BYTES_, 16, buffer, src, m, groups, f);
    else if (height == 16 && thin)
        pto_width_(fill_by_pieces)(16, 8, buffer, src, m, groups, f);
    else if (height == 16 || PTO_ELEM_BYTES_ == 8)
        pto_width_(fill_by_pieces)(16, 16, buffer, src, m, groups, f);
    else if (thin)
        pto_width_(fill_by_pieces)(8, 8, buffer, src, m, groups, f);
    else
        pto_width_(fill_by_pieces)(8, 16, buffer, src, m, groups, f);
}

#undef PTO_SIDE_
