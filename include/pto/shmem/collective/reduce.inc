/* Reduces the `input` of every rank's channel into dst, in the order of the ranks. Included once
 * per dtype. */

PTO_INLINE_ void pto_dtype_(reduce_ranks_step)(int fold, const pto_channel_ *channels, int ranks,
                                               char *dst, ptrdiff_t row, ptrdiff_t col,
                                               ptrdiff_t count)
{
    PTO_REG_ v = pto_dtype_(load)(channels[0].input + col * PTO_ELEM_BYTES_, count);
    (void)row;
    for (int rank = 1; rank < ranks; rank++)
        v = pto_dtype_(fold)(fold, v,
                             pto_dtype_(load)(channels[rank].input + col * PTO_ELEM_BYTES_, count));
    pto_dtype_(store)(dst + col * PTO_ELEM_BYTES_, v, count);
}

PTO_NOINLINE_ void pto_dtype_(reduce_inputs)(int combine, const pto_channel_ *channels, int ranks,
                                             char *dst, size_t bytes)
{
    const ptrdiff_t count = (ptrdiff_t)bytes / PTO_ELEM_BYTES_;
    if (combine == PTO_ADD && ranks == 2) {
        /* A store cannot alias a local copy, so the two pointers stay in registers. */
        const pto_channel_ both[] = {channels[0], channels[1]};
        PTO_VISIT_(1, count, pto_dtype_(lanes), pto_dtype_(reduce_ranks_step), PTO_SUM_OF_, both, 2,
                   dst);
    } else if (combine == PTO_ADD) {
        PTO_VISIT_(1, count, pto_dtype_(lanes), pto_dtype_(reduce_ranks_step), PTO_SUM_OF_,
                   channels, ranks, dst);
    } else {
        const int fold = combine == PTO_MAX ? PTO_MAX_OF_ : PTO_MIN_OF_;
        PTO_VISIT_(1, count, pto_dtype_(lanes), pto_dtype_(reduce_ranks_step), fold, channels,
                   ranks, dst);
    }
}
