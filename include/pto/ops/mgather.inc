/* pto_mgather, once per element width. */
PTO_INLINE_ bool pto_width_(mgather)(pto_site_ site, bool by_rows, pto_operand_ dst,
                                     PTO_GLOBAL void *memory, const pto_layout *layout,
                                     pto_index_tile_ x)
{
    pto_table_ table;
    const bool ok = pto_open_table_(site, &table, by_rows, memory, layout, PTO_ELEM_BYTES_) &&
                    pto_check_mgather_(site, by_rows, &dst, &table, &x);
    if (ok)
        pto_width_(gather_from_table)(by_rows, &dst, &table, &x);
    return pto_finish_(&dst, ok);
}
