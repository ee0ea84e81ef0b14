/* The weighted sum of one token's rows. Included once per float dtype. The sum stays in a
 * register, where tile ops would pass over it three times for each term. */

PTO_INLINE_ void pto_dtype_(moe_sum_step)(char *out, const pto_moe_term_ *terms, int count_of_terms,
                                          ptrdiff_t row, ptrdiff_t col, ptrdiff_t count)
{
    PTO_REG_ sum = PTO_SPLAT_(0);
    (void)row;
    for (int k = 0; k < count_of_terms; k++)
        sum += pto_compute_(opaque)(pto_dtype_(load)(terms[k].row + col * PTO_ELEM_BYTES_, count) *
                                    PTO_SPLAT_(terms[k].weight));
    pto_dtype_(store)(out + col * PTO_ELEM_BYTES_, sum, count);
}

PTO_NOINLINE_ void pto_dtype_(moe_sum)(char *out, const pto_moe_term_ *terms, int count_of_terms,
                                       int64_t hidden)
{
    PTO_VISIT_(1, hidden, pto_dtype_(lanes), pto_dtype_(moe_sum_step), out, terms, count_of_terms);
}
