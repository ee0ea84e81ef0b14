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

PTO_INLINE_ void pto_width_(gather_from_table)(bool by_rows, const pto_operand_ *dst,
                                               const pto_table_ *table, const pto_index_tile_ *x)
{
    PTO_GLOBAL char *from = 0;
    if (by_rows && (table->col_stride_bytes == PTO_ELEM_BYTES_ ? true : pto_compute_(lanes) == 1))
        PTO_SWEEP_ROWS_(NONE_, false, dst->rows, dst->cols, pto_compute_(lanes),
                        pto_width_(find_row), pto_width_(fetch_run), dst, table, x, &from);
    else if (by_rows || !table->regular || !pto_gather_flat_(dst, table->data, table->count, x))
        PTO_VISIT_(dst->rows, dst->cols, 1, pto_width_(fetch_one), dst, table, x, by_rows);
}
