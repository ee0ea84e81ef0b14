/* The keys of a register of elements, once per element width. */
PTO_INLINE_ PTO_SINT_ pto_width_(order_keys)(pto_order_ order, PTO_REG_ bits)
{
    const PTO_SINT_ v = (PTO_SINT_)(bits ^ PTO_SPLAT_(order.flip));
    if (!order.infinity)
        return v;
    const PTO_SINT_ nan = (PTO_SINT_)PTO_SPLAT_(order.infinity + 1);
    const PTO_SINT_ size = pto_sint_(minmax)(
        false, nan, (PTO_SINT_)(v & (PTO_SINT_)PTO_SPLAT_(pto_low_bits_(PTO_LANE_BITS_ - 1))));
    return pto_sint_(select)((v < 0) & (size < nan), (PTO_SINT_)-size, size);
}

PTO_INLINE_ PTO_SINT_ pto_width_(load_keys)(pto_order_ order, PTO_LOCAL const char *row,
                                            ptrdiff_t col, ptrdiff_t count)
{
    return pto_width_(order_keys)(order, pto_compute_(load)(row + col * PTO_ELEM_BYTES_, count));
}
