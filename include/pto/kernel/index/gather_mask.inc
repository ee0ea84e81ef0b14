/* Once per element width. A period of 4 is a period of 2 applied twice. */

/* A vector from `col`, or as much of it as the row has. */
PTO_INLINE_ PTO_REG_ pto_width_(load_within)(const pto_operand_ *t, ptrdiff_t row, ptrdiff_t col)
{
    return col < t->cols
               ? pto_compute_(load)(pto_address_(t, row, col),
                                    (ptrdiff_t)pto_min_(pto_compute_(lanes), t->cols - col))
               : PTO_SPLAT_(0);
}

PTO_INLINE_ PTO_REG_ pto_width_(every_other)(bool odd, const pto_operand_ *src, ptrdiff_t row,
                                             ptrdiff_t col)
{
    return pto_width_(unzip)(odd, pto_width_(load_within)(src, row, col),
                             pto_width_(load_within)(src, row, col + pto_compute_(lanes)));
}

PTO_INLINE_ void pto_width_(keep_step)(pto_mask_pattern_ s, const pto_operand_ *dst,
                                       const pto_operand_ *src, ptrdiff_t row, ptrdiff_t col,
                                       ptrdiff_t count)
{
    PTO_REG_ v;
    if (s.by_rows || s.period == 1) {
        v = pto_compute_(load)(pto_address_(src, row * s.period + s.first, col), count);
    } else {
        v = pto_width_(every_other)(s.first % 2, src, row, col * s.period);
        if (s.period == 4)
            v = pto_width_(unzip)(
                s.first / 2, v,
                pto_width_(every_other)(s.first % 2, src, row,
                                        4 * col + (ptrdiff_t)2 * pto_compute_(lanes)));
    }
    pto_compute_(store)(pto_address_(dst, row, col), v, count);
}

/* One half of v's lanes, in the even or the odd lanes, between zeros. */
PTO_INLINE_ PTO_REG_ pto_width_(space_out)(bool second, bool odd, PTO_REG_ v)
{
    return pto_width_(zip)(second, odd ? PTO_SPLAT_(0) : v, odd ? v : PTO_SPLAT_(0));
}

PTO_INLINE_ void pto_width_(spread_step)(pto_mask_pattern_ s, const pto_operand_ *dst,
                                         const pto_operand_ *src, ptrdiff_t row, ptrdiff_t col,
                                         ptrdiff_t count)
{
    const ptrdiff_t part = col / pto_compute_(lanes) % s.period; /* of the source's vector */
    PTO_REG_ v = PTO_SPLAT_(0);
    if (s.by_rows || s.period == 1) {
        if (row % s.period == s.first)
            v = pto_compute_(load)(pto_address_(src, row / s.period, col), count);
    } else {
        v = pto_width_(load_within)(src, row, (col - part * pto_compute_(lanes)) / s.period);
        if (s.period == 4)
            v = pto_width_(space_out)(part / 2, s.first / 2, v);
        v = pto_width_(space_out)(part % 2, s.first % 2, v);
    }
    pto_compute_(store)(pto_address_(dst, row, col), v, count);
}
