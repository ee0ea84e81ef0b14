/* Writes into a tensor, once per dtype. */

PTO_INLINE_ void pto_dtype_(scatter_reduce)(int combine, PTO_GLOBAL char *to,
                                            PTO_LOCAL const char *from, ptrdiff_t count)
{
    if (combine == PTO_SET) {
        /* As integers, so that a NaN keeps its bits. */
        if (PTO_ELEM_BYTES_ == 2)
            pto_store_u16_(to, pto_load_u16_(from, count), count);
        else
            pto_uint_(store)(to, pto_uint_(load)(from, count), count);
        return;
    }
    const PTO_REG_ there = pto_dtype_(load)((PTO_GLOBAL const char *)to, count),
                   v = pto_dtype_(load)(from, count);
    pto_dtype_(store)(to,
                      combine == PTO_ADD ? pto_compute_(add)(there, v)
                                         : pto_compute_(minmax_nan)(combine == PTO_MAX, v, there),
                      count);
}

/* A worker has the same columns of all rows that go to one `place`, so those keep their order. */
PTO_INLINE_ void pto_dtype_(scatter_reduce_row)(int combine, int64_t place, PTO_GLOBAL char *to,
                                                ptrdiff_t stride_bytes, PTO_LOCAL const char *from,
                                                ptrdiff_t cols)
{
    const ptrdiff_t lanes = pto_dtype_(lanes);
    ptrdiff_t col = pto_first_col_for_(place, cols);
    if (!PTO_ONE_LANE_ && stride_bytes == PTO_ELEM_BYTES_) {
        for (; cols - col >= lanes; col += lanes)
            pto_dtype_(scatter_reduce)(combine, to + col * stride_bytes, from + col * stride_bytes,
                                       lanes);
        if (col < cols)
            pto_dtype_(scatter_reduce)(combine, to + col * stride_bytes, from + col * stride_bytes,
                                       cols - col);
        return;
    }
    for (; col < cols; col += pto_workers())
        pto_dtype_(scatter_reduce)(combine, to + col * stride_bytes, from + col * PTO_ELEM_BYTES_,
                                   1);
}

PTO_INLINE_ void pto_dtype_(scatter_reduce_one)(int combine, const pto_table_ *table,
                                                const pto_operand_ *src, const pto_index_tile_ *x,
                                                ptrdiff_t row, ptrdiff_t col, ptrdiff_t count)
{
    PTO_GLOBAL char *to = pto_table_address_(table, x, row, col);
    (void)count;
    if (!pto_may_miss_(x) || to)
        pto_dtype_(scatter_reduce)(combine, to, pto_address_(src, row, col), 1);
}

PTO_INLINE_ void pto_dtype_(scatter_to_table)(bool by_rows, int combine, const pto_table_ *table,
                                              const pto_operand_ *src, const pto_index_tile_ *x)
{
    for (ptrdiff_t row = 0; by_rows && src->cols > 0 && row < src->rows; row++) {
        PTO_GLOBAL char *to = pto_table_address_(table, x, row, 0);
        if (to)
            pto_dtype_(scatter_reduce_row)(combine, pto_ranged_index_(x, row, 0, table->count), to,
                                           table->col_stride_bytes, pto_address_(src, row, 0),
                                           (ptrdiff_t)src->cols);
    }
    if (!by_rows)
        PTO_SCATTER_(NONE_, x, table->count, pto_dtype_(scatter_reduce_one), combine, table, src,
                     x);
}
