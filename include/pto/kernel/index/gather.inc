/* Gathers or scatters one element, once per element width. */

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
