/* Gather and scatter between tiles, once per element width. */

PTO_INLINE_ void pto_width_(gather_one)(const pto_operand_ *dst, const pto_operand_ *src,
                                        const pto_index_tile_ *x, ptrdiff_t row, ptrdiff_t col,
                                        ptrdiff_t count)
{
    PTO_LOCAL const pto_width_(word) *from =
        (PTO_LOCAL const pto_width_(word) *)pto_indexed_address_(src, x, row, col);
    (void)count;
    *(PTO_LOCAL pto_width_(word) *)pto_address_(dst, row, col) =
        pto_may_miss_(x) && !from ? 0 : *from;
}

PTO_INLINE_ void pto_width_(scatter_one)(const pto_operand_ *dst, const pto_operand_ *src,
                                         const pto_index_tile_ *x, ptrdiff_t row, ptrdiff_t col,
                                         ptrdiff_t count)
{
    PTO_LOCAL pto_width_(word) *to =
        (PTO_LOCAL pto_width_(word) *)pto_indexed_address_(dst, x, row, col);
    (void)count;
    if (!pto_may_miss_(x) || to)
        *to = *(PTO_LOCAL const pto_width_(word) *)pto_address_(src, row, col);
}

PTO_INLINE_ bool pto_width_(tgather)(pto_site_ site, pto_operand_ dst, pto_operand_ src,
                                     pto_index_tile_ x)
{
    const bool ok = pto_check_gather_(site, &dst, &src, &x);
    if (ok)
        PTO_SWEEP_ROWS_(SOME_, false, dst.rows, dst.cols, 1, PTO_NO_START_, pto_width_(gather_one),
                        &dst, &src, &x);
    return pto_finish_(&dst, ok);
}

PTO_INLINE_ bool pto_width_(tscatter)(pto_site_ site, pto_operand_ dst, pto_operand_ src,
                                      pto_index_tile_ x)
{
    const bool ok = pto_check_scatter_(site, &dst, &src, &x);
    if (ok)
        PTO_SWEEP_ROWS_(SOME_, true, src.rows, src.cols, 1, PTO_NO_START_, pto_width_(scatter_one),
                        &dst, &src, &x);
    pto_sync();
    return ok;
}
