/* pto_mscatter and pto_tstore_add: their checks and dispatch. */
#ifndef PTO_OPS_MSCATTER_H_
#define PTO_OPS_MSCATTER_H_

#include "../kernel/index/scatter_reduce.h"
#include "table.h"
#include "window.h"

#define PTO_MOVED_AS_(id) (PTO_IS_STORAGE_ID_(id) ? (int)pto_id_u8_ : (int)(id))

#define PTO_CHECKED_SCATTER_(op, by_rows, given, memory, layout, src, x, ...)                      \
    PTO_MSCATTER_(op, by_rows, given, memory, layout, src, x, PTO_RANGE_CHECK, __VA_ARGS__)
#define PTO_MSCATTER_(op, by_rows, given, memory, layout, src, x, range, combine, ...)             \
    do {                                                                                           \
        PTO_ASSERT_POINTER_(op, src);                                                              \
        PTO_ASSERT_WRITABLE_MEMORY_(op, memory);                                                   \
        PTO_ASSERT_((given) == 0 || !PTO_IS_STORAGE_ID_(PTO_DTYPE_(src)),                          \
                    op ": " #src " has a dtype that is only for storage; widen it with pto_tcvt, " \
                       "or pass no way to combine");                                               \
        PTO_ASSERT_TABLE_(op, by_rows, src, memory, x, range);                                     \
        PTO_ASSERT_((given) <= 1 && PTO_IS_INTEGER_(combine),                                      \
                    op ": the last arguments are no way to combine; pass PTO_SET, PTO_ADD, "       \
                       "PTO_MAX or PTO_MIN");                                                      \
        PTO_RUN_(PTO_BY_DTYPE_(pto_mscatter_, PTO_MOVED_AS_(PTO_DTYPE_(src)),                      \
                               (PTO_SITE_(op), by_rows, (int)(combine), PTO_IN_GLOBAL_(memory),    \
                                layout, PTO_OPERAND_(src), PTO_INDEX_TILE_(x, range))));           \
    } while (0)

PTO_INLINE_ bool pto_check_mscatter_(pto_site_ site, bool by_rows, int combine,
                                     const pto_table_ *table, pto_operand_ *src, pto_index_tile_ *x)
{
    const pto_layout *layout = table->layout;
    PTO_REQUIRE_(site, combine >= PTO_SET && combine <= PTO_MIN,
                 "that is no way to combine; pass PTO_SET, PTO_ADD, PTO_MAX or PTO_MIN");
    if (!pto_read_indices_(site, x, PTO_RANGE_SKIP) || !pto_check_indices_(site, x, table->count) ||
        !(by_rows ? pto_indices_as_column_(site, &x->tile) && pto_read_region_(site, src) &&
                        pto_check_width_(site, table, src)
                  : pto_read_same_region_(site, &x->tile, src)))
        return false;
    PTO_REQUIRE_(site, src->rows == x->tile.rows,
                 "the source has %ld rows, but there are %ld indices", src->rows, x->tile.rows);
    PTO_REQUIRE_(site,
                 !table->count || !table->width ||
                     !pto_repeats_elements_(layout->rank, layout->shape, layout->stride),
                 "the destination overlaps itself: its strides put two elements in one place");
    return pto_check_outside_(site, table, src->size, src) &&
           pto_check_outside_(site, table, src->size, &x->tile);
}

PTO_WARNINGS_OFF_
#define PTO_BODY_ "../../ops/mscatter.inc"
#include "../core/instantiate/each_dtype.h"
PTO_WARNINGS_ON_

#endif
