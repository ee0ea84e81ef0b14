/* dst = the inputs of all ranks, folded in the order of the ranks. Once per dtype. */

PTO_INLINE_ void pto_fn_(reduce_ranks_step)(int fold, const pto_channel_ *channels, int ranks,
                                            char *dst, ptrdiff_t row, ptrdiff_t col,
                                            ptrdiff_t count)
{
    PTO_REG_ v = pto_fn_(get)(channels[0].input + col * PTO_WIDTH_, count);
    (void)row;
    for (int rank = 1; rank < ranks; rank++)
        v = pto_fn_(fold)(fold, v, pto_fn_(get)(channels[rank].input + col * PTO_WIDTH_, count));
    pto_fn_(put)(dst + col * PTO_WIDTH_, v, count);
}

PTO_OUTLINE_ void pto_fn_(reduce_inputs)(int combine, const pto_channel_ *channels, int ranks,
                                         char *dst, size_t bytes)
{
    const ptrdiff_t count = (ptrdiff_t)bytes / PTO_WIDTH_;
    if (combine == PTO_ADD && ranks == 2) {
        const pto_channel_ both[] = {channels[0],
                                     channels[1]}; /* which the stores then cannot alias */
        PTO_VISIT_(1, count, pto_fn_(lanes), pto_fn_(reduce_ranks_step), PTO_SUM_OF_, both, 2, dst);
    } else if (combine == PTO_ADD) {
        PTO_VISIT_(1, count, pto_fn_(lanes), pto_fn_(reduce_ranks_step), PTO_SUM_OF_, channels,
                   ranks, dst);
    } else {
        const int fold = combine == PTO_MAX ? PTO_MAX_OF_ : PTO_MIN_OF_;
        PTO_VISIT_(1, count, pto_fn_(lanes), pto_fn_(reduce_ranks_step), fold, channels, ranks,
                   dst);
    }
}
