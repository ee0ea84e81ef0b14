/* Interleaving, once per element width. */

/* The first or the second register of 1 to twice its lanes of elements. Other lanes are 0. */
PTO_INLINE_ PTO_REG_ pto_width_(load_of_pair)(bool second, PTO_LOCAL const char *p, ptrdiff_t count)
{
    const ptrdiff_t lanes = pto_compute_(lanes);
    if (!second)
        return pto_compute_(load)(p, count < lanes ? count : lanes);
    return count > lanes ? pto_compute_(load)(p + lanes * PTO_ELEM_BYTES_, count - lanes)
                         : PTO_SPLAT_(0);
}

PTO_INLINE_ void pto_width_(zip_step)(const pto_interleaving_ *t, ptrdiff_t row, ptrdiff_t col,
                                      ptrdiff_t count)
{
    const ptrdiff_t lanes = pto_compute_(lanes), at = col * PTO_ELEM_BYTES_;
    PTO_LOCAL char *both = t->both + (row * t->both_stride_bytes + 2 * at);
    const PTO_REG_ even = pto_compute_(load)(t->even + (row * t->even_stride_bytes + at), count),
                   odd = pto_compute_(load)(t->odd + (row * t->odd_stride_bytes + at), count);
    pto_compute_(store)(both, pto_width_(zip)(false, even, odd),
                        2 * count < lanes ? 2 * count : lanes);
    if (2 * count > lanes)
        pto_compute_(store)(both + lanes * PTO_ELEM_BYTES_, pto_width_(zip)(true, even, odd),
                            2 * count - lanes);
}

PTO_INLINE_ void pto_width_(unzip_step)(const pto_interleaving_ *t, ptrdiff_t row, ptrdiff_t col,
                                        ptrdiff_t count)
{
    const ptrdiff_t at = col * PTO_ELEM_BYTES_;
    PTO_LOCAL const char *both = t->both + (row * t->both_stride_bytes + 2 * at);
    const PTO_REG_ first = pto_width_(load_of_pair)(false, both, 2 * count),
                   second = pto_width_(load_of_pair)(true, both, 2 * count);
    pto_compute_(store)(t->even + (row * t->even_stride_bytes + at),
                        pto_width_(unzip)(false, first, second), count);
    pto_compute_(store)(t->odd + (row * t->odd_stride_bytes + at),
                        pto_width_(unzip)(true, first, second), count);
}

/* Writes `both` if `zipping`, and otherwise `even` and `odd`. */
PTO_NOINLINE_ON_CPU_ void pto_width_(interleave_cols)(bool zipping, pto_interleaving_ t,
                                                      ptrdiff_t rows, ptrdiff_t pairs)
{
    if (zipping)
        PTO_VISIT_(rows, pairs, pto_compute_(lanes), pto_width_(zip_step), &t);
    else
        PTO_VISIT_(rows, pairs, pto_compute_(lanes), pto_width_(unzip_step), &t);
}
