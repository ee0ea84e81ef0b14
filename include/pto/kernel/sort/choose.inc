/* Runs of 1 to 64 elements, once per element width. */

PTO_INLINE_ uint64_t pto_width_(first_bits)(pto_order_ order, PTO_LOCAL const char *a,
                                            PTO_LOCAL const char *b, ptrdiff_t at, ptrdiff_t count)
{
    return pto_width_(mask_bits)(pto_width_(load_keys)(order, a, at, count) >
                                 pto_width_(load_keys)(order, b, at, count))
           << at;
}

/* Bit k is whether a[k] comes strictly before b[k]. */
PTO_NOINLINE_ON_CPU_ uint64_t pto_width_(comes_first)(pto_order_ order, PTO_LOCAL const char *a,
                                                      PTO_LOCAL const char *b, ptrdiff_t count)
{
    uint64_t bits = 0;
    ptrdiff_t at = 0;
    for (; count - at >= pto_compute_(lanes); at += pto_compute_(lanes))
        bits |= pto_width_(first_bits)(order, a, b, at, pto_compute_(lanes));
    return at < count ? bits | pto_width_(first_bits)(order, a, b, at, count - at) : bits;
}

PTO_NOINLINE_ON_CPU_ void pto_width_(select_by_bits)(PTO_LOCAL char *dst, PTO_LOCAL const char *a,
                                                     PTO_LOCAL const char *b, uint64_t from_b,
                                                     ptrdiff_t count)
{
    for (ptrdiff_t at = 0; at < count; at += pto_compute_(lanes)) {
        const ptrdiff_t bytes = at * PTO_ELEM_BYTES_,
                        some = (ptrdiff_t)pto_min_(pto_compute_(lanes), count - at);
        pto_compute_(store)(dst + bytes,
                            pto_compute_(select)(pto_width_(mask_of)(from_b >> at),
                                                 pto_compute_(load)(b + bytes, some),
                                                 pto_compute_(load)(a + bytes, some)),
                            some);
    }
}
