/* The sources of an elementwise op, once per dtype. `held` has the lanes of x, y and z while they
 * stay the same. */

PTO_INLINE_ PTO_REG_ pto_fn_(fetch)(const pto_source_ *s, PTO_REG_ held, ptrdiff_t row,
                                    ptrdiff_t col, ptrdiff_t count)
{
    if (s->form != PTO_PER_ELEMENT_)
        return held;
#if PTO_FLOATING_ && PTO_BITS_ == 32
    if (s->dtype)
        return pto_get_as_f32_(s->dtype, s->data + (row * s->row_step + col * 2), count);
#endif
    return pto_fn_(get)(s->data + (row * s->row_step + col * PTO_WIDTH_), count);
}

PTO_INLINE_ void pto_fn_(hold_scalars)(const pto_job_ *job, PTO_REG_ *held)
{
    held[0] = pto_lane_(of_bits)(PTO_WORD_(job->x.bits));
    held[1] = pto_lane_(of_bits)(PTO_WORD_(job->y.bits));
    held[2] = pto_lane_(of_bits)(PTO_WORD_(job->z.bits));
}

PTO_INLINE_ void pto_fn_(hold_row)(int op, const pto_job_ *job, PTO_REG_ *held, ptrdiff_t row)
{
    (void)op;
    if (job->x.form == PTO_PER_ROW_)
        held[0] = pto_fn_(repeat)(job->x.data + row * job->x.row_step);
    if (job->y.form == PTO_PER_ROW_)
        held[1] = pto_fn_(repeat)(job->y.data + row * job->y.row_step);
}

PTO_INLINE_ void pto_fn_(deliver)(const pto_job_ *job, const PTO_REG_ *result, ptrdiff_t row,
                                  ptrdiff_t col, ptrdiff_t count)
{
    PTO_LOCAL char *place = job->data + (row * job->row_step + col * PTO_WIDTH_);
#if defined(PTO_STAMPING_BF16_) && !PTO_ONE_LANE_
    if (count > pto_fn_(lanes)) {
        pto_put_pairs_(place, result[0], result[1], count);
        return;
    }
#endif
    pto_fn_(put)(place, result[0], count);
}
