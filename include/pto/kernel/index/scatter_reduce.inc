/* Writes into a tensor, once per dtype. */

PTO_INLINE_ void pto_fn_(merge)(int combine, PTO_GLOBAL char *to, PTO_LOCAL const char *from,
                                ptrdiff_t count)
{
    if (combine == PTO_SET) {
        /* As integers, so that a NaN keeps its bits. */
        if (PTO_WIDTH_ == 2)
            pto_put_u16_(to, pto_get_u16_(from, count), count);
        else
            pto_uint_(put)(to, pto_uint_(get)(from, count), count);
        return;
    }
    const PTO_REG_ there = pto_fn_(get)((PTO_GLOBAL const char *)to, count),
                   v = pto_fn_(get)(from, count);
    pto_fn_(put)(to,
                 combine == PTO_ADD ? pto_lane_(add)(there, v)
                                    : pto_lane_(extreme)(combine == PTO_MAX, v, there),
                 count);
}

/* Each worker has the same columns in every row, so rows that go to one place keep their order. */
PTO_INLINE_ void pto_fn_(merge_row)(int combine, PTO_GLOBAL char *to, ptrdiff_t step,
                                    PTO_LOCAL const char *from, ptrdiff_t cols)
{
    const ptrdiff_t lanes = pto_fn_(lanes);
    ptrdiff_t col = pto_worker();
    if (!PTO_ONE_LANE_ && step == PTO_WIDTH_) {
        for (; cols - col >= lanes; col += lanes)
            pto_fn_(merge)(combine, to + col * step, from + col * step, lanes);
        if (col < cols)
            pto_fn_(merge)(combine, to + col * step, from + col * step, cols - col);
        return;
    }
    for (; col < cols; col += pto_workers())
        pto_fn_(merge)(combine, to + col * step, from + col * PTO_WIDTH_, 1);
}

PTO_INLINE_ void pto_fn_(merge_one)(int combine, const pto_table_ *table, const pto_operand_ *src,
                                    const pto_index_tile_ *x, ptrdiff_t row, ptrdiff_t col,
                                    ptrdiff_t count)
{
    PTO_GLOBAL char *to = pto_table_place_(table, x, row, col);
    (void)count;
    if (!pto_may_miss_(x) || to)
        pto_fn_(merge)(combine, to, pto_place_(src, row, col), 1);
}

PTO_INLINE_ bool pto_fn_(mscatter)(pto_site_ site, bool by_rows, int combine,
                                   PTO_GLOBAL void *memory, const pto_layout *layout,
                                   pto_operand_ src, pto_index_tile_ x)
{
    pto_table_ table;
    const bool ok = pto_open_table_(site, &table, by_rows, memory, layout, PTO_WIDTH_) &&
                    pto_check_mscatter_(site, by_rows, combine, &table, &src, &x);
    for (ptrdiff_t row = 0; ok && by_rows && src.cols > 0 && row < src.rows; row++) {
        PTO_GLOBAL char *to = pto_table_place_(&table, &x, row, 0);
        if (to)
            pto_fn_(merge_row)(combine, to, table.col_step, pto_place_(&src, row, 0),
                               (ptrdiff_t)src.cols);
    }
    if (ok && !by_rows)
        PTO_SWEEP_ROWS_(NONE_, true, src.rows, src.cols, 1, PTO_NO_START_, pto_fn_(merge_one),
                        combine, &table, &src, &x);
    pto_sync();
    return ok;
}

PTO_INLINE_ bool pto_fn_(tstore_add)(pto_site_ site, PTO_GLOBAL void *memory,
                                     const pto_layout *layout, pto_operand_ src, pto_point_ point)
{
    pto_corner_ to = {0, 0, 0, 0, 0};
    const bool ok = pto_check_store_(site, &src, memory, layout, &point, &to);
    for (ptrdiff_t row = 0; ok && src.cols > 0 && row < src.rows; row++)
        pto_fn_(merge_row)(PTO_ADD, (PTO_GLOBAL char *)memory + (to.offset + row * to.row_step),
                           to.col_step, pto_place_(&src, row, 0), (ptrdiff_t)src.cols);
    pto_sync();
    return ok;
}
