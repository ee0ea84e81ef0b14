/* The weighted sum of one token's rows. Included once per float dtype. The sums stay in
 * registers, where tile ops would pass over them three times for each term. */

/* Sums `regs` registers side by side, each of `count` elements. */
PTO_INLINE_ void pto_dtype_(moe_sum_step)(char *out, const pto_moe_term_ *terms, int count_of_terms,
                                          ptrdiff_t col, ptrdiff_t regs, ptrdiff_t count)
{
    const ptrdiff_t at = col * PTO_ELEM_BYTES_, step = pto_dtype_(lanes) * PTO_ELEM_BYTES_;
    PTO_REG_ sums[PTO_BATCH_];
    PTO_UNROLL_ALL_
    for (ptrdiff_t r = 0; r < regs; r++)
        sums[r] = PTO_SPLAT_(0);
    for (int k = 0; k < count_of_terms; k++) {
        PTO_UNROLL_ALL_
        for (ptrdiff_t r = 0; r < regs; r++)
            sums[r] += pto_compute_(opaque)(pto_dtype_(load)(terms[k].row + at + r * step, count) *
                                            PTO_SPLAT_(terms[k].weight));
    }
    PTO_UNROLL_ALL_
    for (ptrdiff_t r = 0; r < regs; r++)
        pto_dtype_(store)(out + at + r * step, sums[r], count);
}

PTO_NOINLINE_ void pto_dtype_(moe_sum)(char *out, const pto_moe_term_ *terms, int count_of_terms,
                                       ptrdiff_t hidden)
{
    const ptrdiff_t lanes = pto_dtype_(lanes);
    ptrdiff_t col = 0;
    for (; col + PTO_BATCH_ * lanes <= hidden; col += PTO_BATCH_ * lanes)
        pto_dtype_(moe_sum_step)(out, terms, count_of_terms, col, PTO_BATCH_, lanes);
    for (; col < hidden; col += lanes)
        pto_dtype_(moe_sum_step)(out, terms, count_of_terms, col, 1,
                                 (ptrdiff_t)pto_min_(hidden - col, lanes));
}
