/* pto_mscatter and pto_tstore_add, once per dtype. */

PTO_INLINE_ bool pto_dtype_(mscatter)(pto_site_ site, bool by_rows, int combine,
                                      PTO_GLOBAL void *memory, const pto_layout *layout,
                                      pto_operand_ src, pto_index_tile_ x)
{
    pto_table_ table;
    const bool ok = pto_open_table_(site, &table, by_rows, memory, layout, PTO_ELEM_BYTES_) &&
                    pto_check_mscatter_(site, by_rows, combine, &table, &src, &x);
    if (ok)
        pto_dtype_(scatter_to_table)(by_rows, combine, &table, &src, &x);
    pto_sync();
    return ok;
}

PTO_INLINE_ bool pto_dtype_(tstore_add)(pto_site_ site, PTO_GLOBAL void *memory,
                                        const pto_layout *layout, pto_operand_ src,
                                        pto_point_ point)
{
    pto_corner_ to = {0, 0, 0, 0, 0};
    const bool ok = pto_check_store_(site, &src, memory, layout, &point, &to);
    for (ptrdiff_t row = 0; ok && src.cols > 0 && row < src.rows; row++)
        pto_dtype_(scatter_reduce_row)(
            PTO_ADD, row, (PTO_GLOBAL char *)memory + (to.offset + row * to.row_stride_bytes),
            to.col_stride_bytes, pto_address_(&src, row, 0), (ptrdiff_t)src.cols);
    pto_sync();
    return ok;
}
