/* pto_textract and pto_tinsert, once per element width. */

PTO_INLINE_ bool pto_width_(textract)(pto_site_ site, pto_operand_ dst, pto_operand_ src,
                                      pto_position_ at, bool has_extents, int64_t rows,
                                      int64_t cols)
{
    const bool ok = pto_read_region_(site, &src) &&
                    pto_prepare_dst_extents_(site, &dst, has_extents, rows, cols) &&
                    pto_check_part_(site, &src, at, &dst);
    if (ok)
        pto_width_(copy_part)(&dst, pto_position_at_(0, 0), &src, at, &dst);
    return pto_finish_(&dst, ok);
}

PTO_INLINE_ bool pto_width_(tinsert)(pto_site_ site, pto_operand_ dst, pto_operand_ src,
                                     pto_position_ at)
{
    const bool ok = pto_read_region_(site, &src) && pto_read_region_(site, &dst) &&
                    pto_read_dst_region_(site, &dst) && pto_check_part_(site, &dst, at, &src);
    if (ok)
        pto_width_(copy_part)(&dst, at, &src, pto_position_at_(0, 0), &src);
    pto_sync();
    return ok;
}
