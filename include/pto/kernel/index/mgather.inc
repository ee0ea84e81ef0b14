/* Gathers from a tensor, once per element width. */

PTO_INLINE_ void pto_width_(find_row)(const pto_operand_ *dst, const pto_table_ *table,
                                      const pto_index_tile_ *x, PTO_GLOBAL char **from,
                                      ptrdiff_t row)
{
    (void)dst;
    *from = pto_table_address_(table, x, row, 0);
}

PTO_INLINE_ void pto_width_(fetch_run)(const pto_operand_ *dst, const pto_table_ *table,
                                       const pto_index_tile_ *x, PTO_GLOBAL char **from,
                                       ptrdiff_t row, ptrdiff_t col, ptrdiff_t count)
{
    PTO_GLOBAL const char *p = *from;
    pto_compute_(store)(pto_address_(dst, row, col),
                        pto_may_miss_(x) && !p
                            ? PTO_SPLAT_(0)
                            : pto_compute_(load)(p + col * table->col_stride_bytes, count),
                        count);
}

PTO_INLINE_ void pto_width_(fetch_one)(const pto_operand_ *dst, const pto_table_ *table,
                                       const pto_index_tile_ *x, bool by_rows, ptrdiff_t row,
                                       ptrdiff_t col, ptrdiff_t count)
{
    PTO_GLOBAL const char *p = pto_table_address_(table, x, row, by_rows ? 0 : col);
    (void)count;
    *(PTO_LOCAL pto_width_(word) *)pto_address_(dst, row, col) =
        pto_may_miss_(x) && !p
            ? 0
            : *(PTO_GLOBAL const pto_width_(word) *)(p +
                                                     (by_rows ? col * table->col_stride_bytes : 0));
}

PTO_INLINE_ bool pto_width_(mgather)(pto_site_ site, bool by_rows, pto_operand_ dst,
                                     PTO_GLOBAL void *memory, const pto_layout *layout,
                                     pto_index_tile_ x)
{
    pto_table_ table;
    PTO_GLOBAL char *from = 0;
    const bool ok = pto_open_table_(site, &table, by_rows, memory, layout, PTO_ELEM_BYTES_) &&
                    pto_check_mgather_(site, by_rows, &dst, &table, &x);
    const bool in_runs =
        ok && by_rows &&
        (table.col_stride_bytes == PTO_ELEM_BYTES_ ? true : pto_compute_(lanes) == 1);
    if (in_runs)
        PTO_SWEEP_ROWS_(NONE_, false, dst.rows, dst.cols, pto_compute_(lanes), pto_width_(find_row),
                        pto_width_(fetch_run), &dst, &table, &x, &from);
    else if (ok)
        PTO_VISIT_(dst.rows, dst.cols, 1, pto_width_(fetch_one), &dst, &table, &x, by_rows);
    return pto_finish_(&dst, ok);
}
