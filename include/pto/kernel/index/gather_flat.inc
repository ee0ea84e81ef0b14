/* Gathers a row from one run of elements, once per element width. */

PTO_INLINE_ PTO_REG_ pto_width_(load_indexed)(const char *data, const pto_word_32_ *indices)
{
    const pto_width_(word) *elements = (const pto_width_(word) *)data;
    const PTO_REG_ v = {PTO_EACH_LANE_(PTO_LANE_BITS_, PTO_INDEXED_LANE_, indices)};
    return v;
}

PTO_NOINLINE_ void pto_width_(gather_row)(char *dst, const pto_flat_table_ *table,
                                          const char *indices, ptrdiff_t cols)
{
    const ptrdiff_t lanes = pto_compute_(lanes);
    const char *data = table->data;
    uint32_t safe[PTO_GATHER_CHUNK_];
    ptrdiff_t col = 0;
    if (table->range == PTO_RANGE_CHECK) /* so all are in range */
        for (; cols - col >= lanes; col += lanes)
            pto_compute_(store)(dst + col * PTO_ELEM_BYTES_,
                                pto_width_(load_indexed)(data, (const pto_word_32_ *)indices + col),
                                lanes);
    while (col < cols) {
        const ptrdiff_t count = (ptrdiff_t)pto_min_(PTO_GATHER_CHUNK_, cols - col);
        const uint64_t misses = pto_range_indices_(safe, table, indices + 4 * col, count);
        for (ptrdiff_t at = 0; at < count; at += lanes) {
            PTO_REG_ v = pto_width_(load_indexed)(data, safe + at);
            if (misses)
                v &= (PTO_REG_)pto_width_(mask_of)(~misses >> at);
            pto_compute_(store)(dst + (col + at) * PTO_ELEM_BYTES_, v,
                                count - at < lanes ? count - at : lanes);
        }
        col += count;
    }
}
