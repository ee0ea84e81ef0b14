/* pto_mgather: its checks and dispatch. */
#ifndef PTO_OPS_MGATHER_H_
#define PTO_OPS_MGATHER_H_

#include "../kernel/index/mgather.h"
#include "table.h"

#define PTO_MGATHER_(op, by_rows, dst, memory, layout, x, range)                                   \
    do {                                                                                           \
        PTO_ASSERT_WRITABLE_(op, dst);                                                             \
        PTO_ASSERT_TABLE_(op, by_rows, dst, memory, x, range);                                     \
        PTO_RUN_(PTO_BY_WIDTH_(pto_mgather_, PTO_SIZE_(dst),                                       \
                               (PTO_SITE_(op), by_rows, PTO_OPERAND_(dst), PTO_IN_GLOBAL_(memory), \
                                layout, PTO_INDEX_TILE_(x, range))));                              \
    } while (0)

PTO_INLINE_ bool pto_check_mgather_(pto_site_ site, bool by_rows, pto_operand_ *dst,
                                    const pto_table_ *table, pto_index_tile_ *x)
{
    if (!pto_read_indices_(site, x, PTO_RANGE_ZERO) || !pto_check_indices_(site, x, table->count) ||
        (by_rows && !pto_indices_as_column_(site, &x->tile)) || !pto_read_dst_region_(site, dst))
        return false;
    const int64_t width =
        dst->kind & PTO_DYNAMIC ? pto_min_(dst->max_cols, table->width) : dst->cols;
    return pto_resize_dst_(site, dst, x->tile.rows, by_rows ? width : x->tile.cols) &&
           (!by_rows || pto_check_width_(site, table, dst)) &&
           pto_check_disjoint_(site, dst, &x->tile) &&
           pto_check_outside_(site, table, dst->size, dst);
}

PTO_WARNINGS_OFF_
#define PTO_BODY_ "../../ops/mgather.inc"
#include "../core/instantiate/each_width.h"
PTO_WARNINGS_ON_

#endif
