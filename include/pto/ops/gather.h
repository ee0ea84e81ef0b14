/* Gather and scatter between tiles: their checks and dispatch. */
#ifndef PTO_OPS_GATHER_H_
#define PTO_OPS_GATHER_H_

#include "../core/check/footprint.h"
#include "../kernel/index/gather.h"
#include "indices.h"

/* `listed` is the tile that has an element for each index. */
#define PTO_GATHER_OR_SCATTER_(op, function, listed, dst, src, x, range)                           \
    do {                                                                                           \
        PTO_ASSERT_WRITABLE_(op, dst);                                                             \
        PTO_ASSERT_POINTER_(op, src);                                                              \
        PTO_ASSERT_INDEX_SOURCE_(op, x);                                                           \
        PTO_ASSERT_SAME_DTYPE2_(op, dst, src);                                                     \
        PTO_ASSERT_VECTOR2_(op, dst, src);                                                         \
        PTO_ASSERT_SAME_SHAPE2_(op, listed, x);                                                    \
        PTO_ASSERT_INTEGER_ARGUMENT_(op, "range mode", range);                                     \
        PTO_RUN_(PTO_BY_WIDTH_(                                                                    \
            function, PTO_SIZE_(dst),                                                              \
            (PTO_SITE_(op), PTO_OPERAND_(dst), PTO_OPERAND_(src), PTO_INDEX_TILE_(x, range))));    \
    } while (0)

PTO_INLINE_ bool pto_check_tile_indices_(pto_site_ site, const pto_operand_ *t,
                                         const pto_index_tile_ *x)
{
    const int64_t capacity = t->max_rows * t->max_cols;
    if (!pto_check_indices_(site, x, capacity))
        return false;
    if (!PTO_CHECKED_ || pto_may_miss_(x) || (t->rows == t->max_rows && t->cols == t->max_cols))
        return true;
    for (ptrdiff_t row = 0; row < x->tile.rows; row++)
        for (ptrdiff_t col = 0; col < x->tile.cols; col++)
            PTO_REQUIRE_(site, pto_is_valid_index_(t, pto_ranged_index_(x, row, col, capacity)),
                         "the index %ld at (%ld, %ld) is outside the %ldx%ld valid region; a row "
                         "counts as %ld elements, also to clamp or wrap",
                         pto_index_at_(x, row, col), (int64_t)row, (int64_t)col, t->rows, t->cols,
                         t->max_cols);
    return true;
}

PTO_INLINE_ bool pto_check_gather_(pto_site_ site, pto_operand_ *dst, pto_operand_ *src,
                                   pto_index_tile_ *x)
{
    return pto_read_indices_(site, x, PTO_RANGE_ZERO) && pto_read_region_(site, src) &&
           pto_prepare_dst_(site, dst, x->tile.rows, x->tile.cols) &&
           pto_check_disjoint_(site, dst, src) && pto_check_disjoint_(site, dst, &x->tile) &&
           pto_check_tile_indices_(site, src, x);
}

PTO_INLINE_ bool pto_check_scatter_(pto_site_ site, pto_operand_ *dst, pto_operand_ *src,
                                    pto_index_tile_ *x)
{
    return pto_read_indices_(site, x, PTO_RANGE_SKIP) &&
           pto_read_same_region_(site, &x->tile, src) && pto_read_region_(site, dst) &&
           pto_read_dst_region_(site, dst) && pto_check_disjoint_(site, dst, src) &&
           pto_check_disjoint_(site, dst, &x->tile) && pto_check_tile_indices_(site, dst, x);
}

PTO_WARNINGS_OFF_
#define PTO_BODY_ "../../ops/gather.inc"
#include "../core/instantiate/each_width.h"
PTO_WARNINGS_ON_

#endif
