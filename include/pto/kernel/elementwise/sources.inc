/* The sources of an elementwise op, once per dtype. `held` has the registers of x, y and z for
 * those that are a scalar, or one value per row. */

PTO_INLINE_ PTO_REG_ pto_dtype_(fetch)(const pto_source_ *s, PTO_REG_ held, ptrdiff_t row,
                                       ptrdiff_t col, ptrdiff_t count)
{
    if (s->form != PTO_PER_ELEMENT_)
        return held;
#if PTO_FLOATING_ && PTO_LANE_BITS_ == 32
    if (s->dtype)
        return pto_load_as_f32_(s->dtype, s->data + (row * s->row_stride_bytes + col * 2), count);
#endif
    return pto_dtype_(load)(s->data + (row * s->row_stride_bytes + col * PTO_ELEM_BYTES_), count);
}

PTO_INLINE_ void pto_dtype_(hold_scalars)(const pto_job_ *job, PTO_REG_ *held)
{
    held[0] = pto_compute_(of_bits)(PTO_SPLAT_BITS_(job->x.bits));
    held[1] = pto_compute_(of_bits)(PTO_SPLAT_BITS_(job->y.bits));
    held[2] = pto_compute_(of_bits)(PTO_SPLAT_BITS_(job->z.bits));
}

PTO_INLINE_ void pto_dtype_(hold_row)(int op, const pto_job_ *job, PTO_REG_ *held, ptrdiff_t row)
{
    (void)op;
    if (job->x.form == PTO_PER_ROW_)
        held[0] = pto_dtype_(load_splat)(job->x.data + row * job->x.row_stride_bytes);
    if (job->y.form == PTO_PER_ROW_)
        held[1] = pto_dtype_(load_splat)(job->y.data + row * job->y.row_stride_bytes);
}

PTO_INLINE_ void pto_dtype_(store_result)(const pto_job_ *job, const PTO_REG_ *result,
                                          ptrdiff_t row, ptrdiff_t col, ptrdiff_t count)
{
    PTO_LOCAL char *place = job->data + (row * job->row_stride_bytes + col * PTO_ELEM_BYTES_);
#if defined(PTO_IS_BF16_) && !PTO_ONE_LANE_
    if (count > pto_dtype_(lanes)) {
        pto_store_bf16_pairs_(place, result[0], result[1], count);
        return;
    }
#endif
    pto_dtype_(store)(place, result[0], count);
}
