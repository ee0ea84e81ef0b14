/* pto_tgather_mask and pto_tscatter_mask, once per element width. */

PTO_INLINE_ bool pto_width_(tgather_mask)(pto_site_ site, pto_operand_ dst, pto_operand_ src,
                                          int pattern)
{
    pto_mask_pattern_ keep = {1, 0, false};
    const bool ok = pto_check_gather_mask_(site, false, pattern, &keep, &dst, &src);
    if (ok)
        PTO_VISIT_(dst.rows, dst.cols, pto_compute_(lanes), pto_width_(keep_step), keep, &dst,
                   &src);
    return pto_finish_(&dst, ok);
}

PTO_INLINE_ bool pto_width_(tscatter_mask)(pto_site_ site, pto_operand_ dst, pto_operand_ src,
                                           int pattern)
{
    pto_mask_pattern_ keep = {1, 0, false};
    const bool ok = pto_check_gather_mask_(site, true, pattern, &keep, &dst, &src);
    if (ok)
        PTO_VISIT_(dst.rows, dst.cols, pto_compute_(lanes), pto_width_(spread_step), keep, &dst,
                   &src);
    return pto_finish_(&dst, ok);
}
