/* Arg-reductions, once per dtype. The extremes themselves go to `to`, unless its size is 0. */

/* If any element is NaN the extreme is too, and equals nothing. */
PTO_INLINE_ void pto_dtype_(find_in_run)(uint32_t *first, PTO_REG_ extreme, const pto_line_ *line,
                                         uint32_t at, uint32_t count)
{
    PTO_REG_ v[PTO_RUN_OF_LINE_];
    pto_dtype_(load_run)(v, line, at, count, 0);
    PTO_UNROLL_ALL_
    for (uint32_t k = 0; k < PTO_RUN_OF_LINE_; k++) {
#if PTO_FLOATING_
        const bool found = v[k] == extreme || v[k] != v[k];
#else
        const bool found = v[k] == extreme;
#endif
        if (k < count && at + k < *first && found)
            *first = at + k;
    }
}

PTO_INLINE_ void pto_dtype_(argreduce_line)(int fold, bool per_row, const pto_team_ *team,
                                            pto_results_ to, const pto_operand_ *x,
                                            const pto_operand_ *src, uint32_t number)
{
    const pto_line_ line = pto_line_of_(src, per_row, number);
    const PTO_REG_ extreme = pto_dtype_(fold_line)(fold, team, &line);
    uint32_t first = ~0U;
    PTO_EACH_RUN_OF_(team, &line, pto_dtype_(find_in_run), &first, extreme, &line);
    first = pto_join_team_u32_(PTO_MIN_OF_, team, &line, first);
    if (team->rank == 0 && line.length > 0) {
        pto_write_index_(x, per_row ? number : 0, per_row ? 0 : number, first == ~0U ? 0 : first);
        if (to.size)
            pto_dtype_(store_results)(to, number, extreme, 1);
    }
}

PTO_INLINE_ bool pto_dtype_(argreduce_rows)(int fold, pto_results_ to, pto_operand_ x,
                                            pto_operand_ src)
{
    const pto_team_ team = pto_make_team_(&src, true, pto_can_lend_(&src));
    PTO_EACH_LINE_(team, src.rows, pto_dtype_(argreduce_line), fold, true, &team, to, &x, &src);
    return true;
}

PTO_INLINE_ bool pto_dtype_(argreduce_cols)(int fold, pto_results_ to, pto_operand_ x,
                                            pto_operand_ src)
{
    const pto_team_ team = pto_make_team_(&src, false, pto_can_lend_(&src));
    PTO_EACH_LINE_(team, src.cols, pto_dtype_(argreduce_line), fold, false, &team, to, &x, &src);
    return true;
}
