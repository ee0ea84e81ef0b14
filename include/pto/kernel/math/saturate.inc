/* Brings extended integers into the range of the cast's destination, if it saturates. */
PTO_INLINE_ PTO_UINT_ pto_dtype_(saturate)(pto_cast_ cast, PTO_UINT_ n)
{
    const uint64_t most = pto_max_integer_(cast.to);
    if (!cast.saturate)
        return n;
    if (!PTO_IS_SIGNED_ID_(cast.from))
        return pto_uint_(minmax)(false, PTO_SPLAT_BITS_(most), n);
    const PTO_SINT_ least = (PTO_SINT_)PTO_SPLAT_BITS_(PTO_IS_SIGNED_ID_(cast.to) ? ~most : 0);
    const PTO_SINT_ raised = pto_sint_(minmax)(true, least, (PTO_SINT_)n);
    return (PTO_UINT_)(most >> (PTO_LANE_BITS_ - 1)
                           ? raised
                           : pto_sint_(minmax)(false, (PTO_SINT_)PTO_SPLAT_BITS_(most), raised));
}
