/* Brings extended integers into the range of the cast's destination, if it saturates. */
PTO_INLINE_ PTO_UINT_ pto_fn_(saturate)(pto_cast_ cast, PTO_UINT_ n)
{
    const uint64_t most = pto_greatest_(cast.to);
    if (!cast.saturate)
        return n;
    if (!PTO_IS_SIGNED_ID_(cast.from))
        return pto_uint_(bound)(false, PTO_WORD_(most), n);
    const PTO_SINT_ least = (PTO_SINT_)PTO_WORD_(PTO_IS_SIGNED_ID_(cast.to) ? ~most : 0);
    const PTO_SINT_ raised = pto_sint_(bound)(true, least, (PTO_SINT_)n);
    return (PTO_UINT_)(most >> (PTO_BITS_ - 1)
                           ? raised
                           : pto_sint_(bound)(false, (PTO_SINT_)PTO_WORD_(most), raised));
}
