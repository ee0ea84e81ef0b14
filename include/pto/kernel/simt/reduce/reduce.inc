/* Reductions, once per dtype. */

PTO_INLINE_ void pto_dtype_(reduce_line)(int fold, bool per_row, const pto_team_ *team,
                                         const pto_operand_ *dst, const pto_operand_ *src,
                                         uint32_t number)
{
    const pto_line_ line = pto_line_of_(src, per_row, number);
    const PTO_REG_ result = pto_dtype_(fold_line)(fold, team, &line);
    if (team->rank == 0 && number < (per_row ? src->rows : src->cols))
        pto_dtype_(store_results)(pto_results_in_(dst, per_row), number, result, 1);
}

#if PTO_CUDA_
/* With a fragment on either side, a row's team is the four lanes that hold it. */
PTO_INLINE_ void pto_dtype_(reduce_fragment)(int fold, const pto_operand_ *dst,
                                             const pto_operand_ *src)
{
    const pto_spread_ spread = pto_common_spread_(src, dst);
    const pto_team_ quad = {0, 0, (uint32_t)pto_worker() % 4, 4, 1, 4, false};
    PTO_UNROLL_ALL_
    for (uint32_t i = 0; i < PTO_HELD_ROWS_(spread.rows, spread.warps); i++) {
        const pto_slot_ at = pto_slot_at_({spread.rows, 1, spread.warps}, i, 0);
        PTO_REG_ v = pto_dtype_(neutral)(fold);
        if (PTO_IN_REGISTERS_(src->kind)) {
            PTO_UNROLL_ALL_
            for (uint32_t j = 0; j < PTO_HELD_COLS_(spread.cols); j++)
                if (pto_slot_at_(spread, i, j).inside) {
                    const PTO_REG_ next = pto_dtype_(load)(pto_address_(src, i, j), 1);
                    v = j ? pto_dtype_(fold)(fold, v, next) : next;
                }
            v = pto_dtype_(join_lanes)(fold, spread.cols == 1 ? 1 : 4, v);
        } else {
            const pto_line_ line = pto_line_of_(src, true, at.row);
            v = pto_dtype_(fold_line)(fold, &quad, &line);
        }
        const pto_results_ to = {pto_slot_address_(dst, at), 0, dst->size};
        if (pto_writes_slot_(dst, at))
            pto_dtype_(store_results)(to, 0, v, 1);
    }
    pto_finish_reading_(dst, !PTO_IN_REGISTERS_(src->kind));
}
#endif

PTO_INLINE_ bool pto_dtype_(reduce_rows)(int fold, const pto_operand_ *dst, const pto_operand_ *src)
{
#if PTO_CUDA_
    if (PTO_IN_REGISTERS_(dst->kind | src->kind)) {
        pto_dtype_(reduce_fragment)(fold, dst, src);
        return true;
    }
#endif
    const pto_team_ team = pto_make_team_(src, true, pto_can_lend_(src));
    PTO_EACH_LINE_(team, src->rows, pto_dtype_(reduce_line), fold, true, &team, dst, src);
    return true;
}

PTO_INLINE_ bool pto_dtype_(reduce_cols)(int fold, const pto_operand_ *dst, const pto_operand_ *src)
{
    const pto_team_ team = pto_make_team_(src, false, pto_can_lend_(src));
    PTO_EACH_LINE_(team, src->cols, pto_dtype_(reduce_line), fold, false, &team, dst, src);
    return true;
}
