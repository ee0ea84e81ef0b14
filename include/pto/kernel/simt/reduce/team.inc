/* What a team does with a line, once per dtype. */

#if PTO_CUDA_
typedef struct __attribute__((may_alias, aligned(PTO_ELEM_BYTES_ > 4 ? 16 : 4 * PTO_ELEM_BYTES_))) {
    pto_dtype_(element) elements[PTO_RUN_OF_LINE_];
} pto_dtype_(run);
#endif

/* The elements past `count` are `pad`. */
PTO_INLINE_ void pto_dtype_(load_run)(PTO_REG_ *v, const pto_line_ *line, uint32_t at,
                                      uint32_t count, PTO_REG_ pad)
{
#if PTO_CUDA_
    if (count == PTO_RUN_OF_LINE_ && line->aligned) {
        const pto_dtype_(run) run = *(const pto_dtype_(run) *)pto_line_address_(line, at);
        PTO_UNROLL_ALL_
        for (uint32_t k = 0; k < PTO_RUN_OF_LINE_; k++)
            v[k] = pto_dtype_(load)((const char *)&run.elements[k], 1);
        return;
    }
#endif
    PTO_UNROLL_ALL_
    for (uint32_t k = 0; k < PTO_RUN_OF_LINE_; k++)
        v[k] = k < count ? pto_dtype_(load)(pto_line_address_(line, at + k), 1) : pad;
}

PTO_INLINE_ void pto_dtype_(store_run)(const PTO_REG_ *v, const pto_line_ *line, uint32_t at,
                                       uint32_t count)
{
#if PTO_CUDA_
    if (count == PTO_RUN_OF_LINE_ && line->aligned) {
        pto_dtype_(run) run;
        PTO_UNROLL_ALL_
        for (uint32_t k = 0; k < PTO_RUN_OF_LINE_; k++)
            pto_dtype_(store)((char *)&run.elements[k], v[k], 1);
        *(pto_dtype_(run) *)pto_line_address_(line, at) = run;
        return;
    }
#endif
    PTO_UNROLL_ALL_
    for (uint32_t k = 0; k < PTO_RUN_OF_LINE_; k++)
        if (k < count)
            pto_dtype_(store)(pto_line_address_(line, at + k), v[k], 1);
}

/* A value that changes no result of this fold. */
PTO_INLINE_ PTO_REG_ pto_dtype_(neutral)(int fold)
{
#if PTO_FLOATING_
    const PTO_REG_ most = PTO_INFINITY_, least = -most;
#else
    const PTO_REG_ most = (PTO_REG_)pto_low_bits_(PTO_LANE_BITS_ - PTO_SIGNED_),
                   least = (PTO_REG_)~most;
#endif
    return fold == PTO_SUM_OF_       ? PTO_SPLAT_(0)
           : fold == PTO_PRODUCT_OF_ ? PTO_SPLAT_(1)
           : fold == PTO_MIN_OF_     ? most
                                     : least;
}

/* A worker's fold so far. A float sum is compensated, so its error does not grow with its length.
 */
#if PTO_FLOATING_
typedef pto_compute_(kahan) pto_dtype_(partial);
#else
typedef struct {
    PTO_REG_ value, lost;
} pto_dtype_(partial);
#endif

PTO_INLINE_ void pto_dtype_(fold_run)(int fold, pto_dtype_(partial) * partial, const PTO_REG_ *v)
{
    const PTO_REG_ run = pto_dtype_(fold)(fold, pto_dtype_(fold)(fold, v[0], v[1]),
                                          pto_dtype_(fold)(fold, v[2], v[3]));
#if PTO_FLOATING_
    if (fold == PTO_SUM_OF_) {
        pto_compute_(kahan_add)(partial, run);
        return;
    }
#endif
    partial->value = pto_dtype_(fold)(fold, partial->value, run);
}

/* The fold of each `lanes` neighbouring workers' values, in all of them. */
PTO_INLINE_ PTO_REG_ pto_dtype_(join_lanes)(int fold, uint32_t lanes, PTO_REG_ v)
{
#if PTO_CUDA_
    PTO_UNROLL_ALL_
    for (uint32_t distance = 1; distance < PTO_WARP_; distance *= 2)
        if (distance < lanes)
            v = pto_dtype_(fold)(fold, v, pto_shuffle_xor_(v, distance));
#endif
    (void)fold, (void)lanes;
    return v;
}

/* The fold of a team's values, in all of its workers. Every worker of the work-group calls this. */
PTO_INLINE_ PTO_REG_ pto_dtype_(join_team)(int fold, const pto_team_ *team, const pto_line_ *lender,
                                           PTO_REG_ v)
{
    if (team->lanes > 1)
        v = pto_dtype_(join_lanes)(fold, team->full_lanes, v);
    if (!team->joins)
        return v;
    const bool takes_part = team->gangs > 1 && lender->length > 0;
    const bool lends = takes_part && team->rank % team->lanes == 0;
    const uint32_t gang = team->rank / team->lanes;
    const uint64_t lent =
        lends ? pto_access_loan_(team, lender, gang, true, pto_compute_(bits)(v)) : 0;
    pto_sync();
    PTO_NO_UNROLL_
    for (uint32_t k = 0; takes_part && k < team->gangs; k++) {
        const PTO_REG_ next =
            pto_compute_(of_bits)((PTO_UINT_)pto_access_loan_(team, lender, k, false, 0));
        v = k ? pto_dtype_(fold)(fold, v, next) : next;
    }
    pto_sync();
    if (lends)
        pto_access_loan_(team, lender, gang, true, lent);
    return v;
}

PTO_INLINE_ void pto_dtype_(fold_run_at)(int fold, pto_dtype_(partial) * partial,
                                         const pto_line_ *line, uint32_t at, uint32_t count)
{
    PTO_REG_ v[PTO_RUN_OF_LINE_];
    pto_dtype_(load_run)(v, line, at, count, pto_dtype_(neutral)(fold));
    pto_dtype_(fold_run)(fold, partial, v);
}

PTO_INLINE_ PTO_REG_ pto_dtype_(fold_line)(int fold, const pto_team_ *team, const pto_line_ *line)
{
    pto_dtype_(partial) partial = {pto_dtype_(neutral)(fold), 0};
    PTO_EACH_RUN_OF_(team, line, pto_dtype_(fold_run_at), fold, &partial, line);
    return pto_dtype_(join_team)(fold, team, line, partial.value);
}
