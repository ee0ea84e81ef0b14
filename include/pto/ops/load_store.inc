/* pto_tload, pto_tstore and pto_tmov, once per element width. Only boxed tiles loop over panels. */

#if !PTO_SIMT_
/* Fills a boxed tile. Long rows are read a few at a time from end to end, and not panel by panel.
 */
PTO_NOINLINE_ void pto_width_(load_bands)(pto_operand_ dst, pto_operand_ src)
{
    const int64_t height = src.col_stride_bytes == src.size ? PTO_BAND_ROWS_ : dst.rows;
    for (int64_t row = 0; row < dst.rows; row += height) {
        const pto_position_ at = pto_position_at_(row, 0);
        src.rows = pto_min_(height, dst.rows - row);
        pto_width_(copy_part)(&dst, at, &src, at, &src);
    }
}
#endif

PTO_INLINE_ bool pto_width_(tload)(pto_site_ site, pto_operand_ dst, PTO_GLOBAL const void *memory,
                                   const pto_layout *layout, pto_point_ point)
{
    pto_corner_ from = {0, 0, 0, 0, 0};
    const bool ok = pto_check_load_(site, &dst, memory, layout, &point, &from);
#if !PTO_SIMT_
    if (ok && pto_loads_in_bands_(&dst)) {
        pto_width_(load_bands)(dst, pto_window_operand_(dst, memory, &from));
        return pto_finish_(&dst, true);
    }
#endif
    for (int64_t col = 0; ok && pto_has_panel_(&dst, dst.kind, col);
         col += pto_panel_width_(&dst)) {
        const pto_operand_ to = pto_panel_(dst, dst.kind, col);
        pto_width_(move)(to.data, to.row_stride_bytes, to.col_stride_bytes,
                         (PTO_GLOBAL const char *)memory +
                             (from.offset + col * from.col_stride_bytes),
                         from.row_stride_bytes, from.col_stride_bytes, &to);
    }
    return pto_finish_(&dst, ok);
}

PTO_INLINE_ bool pto_width_(tstore)(pto_site_ site, PTO_GLOBAL void *memory,
                                    const pto_layout *layout, pto_operand_ src, pto_point_ point)
{
    pto_corner_ to = {0, 0, 0, 0, 0};
    const bool ok = pto_check_store_(site, &src, memory, layout, &point, &to);
#if !PTO_SIMT_
    if (ok && pto_k_group_(&src) > 1 && !pto_is_empty_(&src)) {
        const pto_operand_ dst = pto_window_operand_(src, memory, &to);
        pto_width_(copy_part)(&dst, pto_position_at_(0, 0), &src, pto_position_at_(0, 0), &src);
        return true;
    }
#endif
    for (int64_t col = 0; ok && pto_has_panel_(&src, src.kind, col);
         col += pto_panel_width_(&src)) {
        const pto_operand_ from = pto_panel_(src, src.kind, col);
        pto_width_(move)((PTO_GLOBAL char *)memory + (to.offset + col * to.col_stride_bytes),
                         to.row_stride_bytes, to.col_stride_bytes, from.data, from.row_stride_bytes,
                         from.col_stride_bytes, &from);
    }
    pto_sync();
    return ok;
}

PTO_INLINE_ bool pto_width_(tmov)(pto_site_ site, pto_operand_ dst, pto_operand_ src)
{
    const int kinds = dst.kind | src.kind;
    const bool ok = pto_read_region_(site, &src) && pto_read_dst_region_(site, &dst) &&
                    pto_resize_dst_(site, &dst, src.rows, src.cols) &&
                    pto_check_same_or_disjoint_(site, &dst, &src);
    if (ok && (pto_k_group_(&dst) > 1 || pto_k_group_(&src) > 1)) {
        if (dst.data != src.data)
            pto_width_(copy_part)(&dst, pto_position_at_(0, 0), &src, pto_position_at_(0, 0), &dst);
        return pto_finish_(&dst, true);
    }
#if !PTO_SIMT_
    const int64_t row_bytes = dst.cols * PTO_ELEM_BYTES_;
    if (ok && !(kinds & (PTO_BOXED | PTO_COL_MAJOR | PTO_VIEW_KIND_)) &&
        dst.row_stride_bytes == row_bytes && src.row_stride_bytes == row_bytes &&
        PTO_GOES_BACKWARDS_(dst, src.data)) {
        pto_copy_backwards_(dst.data, src.data, (ptrdiff_t)(dst.rows * row_bytes));
        return pto_finish_(&dst, true);
    }
#endif
    for (int64_t col = 0; ok && pto_has_panel_(&dst, kinds, col); col += pto_panel_width_(&dst)) {
        const pto_operand_ to = pto_panel_(dst, kinds, col), from = pto_panel_(src, kinds, col);
        if (to.data != from.data)
            pto_width_(move)(to.data, to.row_stride_bytes, to.col_stride_bytes, from.data,
                             from.row_stride_bytes, from.col_stride_bytes, &to);
    }
    return pto_finish_(&dst, ok);
}
