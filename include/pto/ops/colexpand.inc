/* pto_tcolexpand_with, once per element width. */
PTO_INLINE_ bool pto_width_(tcolexpand_with)(pto_site_ site, int variant, const pto_operand_ *dst,
                                             const pto_operand_ *src)
{
    return pto_check_variant_(site, variant, PTO_TCOLEXPAND_DEFAULT, PTO_TCOLEXPAND_END_) &&
           pto_width_(colexpand_with)(variant, dst, src);
}
