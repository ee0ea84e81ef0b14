/* pto_tgather and pto_tscatter, once per element width. */

PTO_INLINE_ bool pto_width_(tgather)(pto_site_ site, pto_operand_ dst, pto_operand_ src,
                                     pto_index_tile_ x)
{
    const bool ok = pto_check_gather_(site, &dst, &src, &x);
    if (ok && !pto_gather_by_vectors_(&dst, &src, &x))
        PTO_SWEEP_ROWS_(SOME_, false, dst.rows, dst.cols, 1, PTO_NO_START_, pto_width_(gather_one),
                        &dst, &src, &x);
    return pto_finish_(&dst, ok);
}

PTO_INLINE_ bool pto_width_(tscatter)(pto_site_ site, pto_operand_ dst, pto_operand_ src,
                                      pto_index_tile_ x)
{
    const bool ok = pto_check_scatter_(site, &dst, &src, &x);
    if (ok)
        PTO_SCATTER_(SOME_, &x, dst.max_rows * dst.max_cols, pto_width_(scatter_one), &dst, &src,
                     &x);
    pto_sync();
    return ok;
}
