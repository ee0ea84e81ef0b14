/* pto_tgatherb: its checks and dispatch. */
#ifndef PTO_OPS_GATHER_BLOCKS_H_
#define PTO_OPS_GATHER_BLOCKS_H_

#include "../core/check/footprint.h"
#include "../kernel/index/bytes.h"
#include "indices.h"

PTO_INLINE_ bool pto_check_blocks_(pto_site_ site, pto_operand_ *dst, pto_operand_ *src,
                                   pto_index_tile_ *x)
{
    if (!pto_read_region_(site, src) || !pto_read_region_(site, &x->tile) ||
        !pto_prepare_dst_(site, dst, x->tile.rows,
                          x->tile.cols * (PTO_GATHERED_BYTES_ / dst->size)))
        return false;
    const int64_t row_bytes = src->max_cols * src->size;
    for (ptrdiff_t row = 0; row < x->tile.rows; row++)
        for (ptrdiff_t col = 0; col < x->tile.cols; col++) {
            const int64_t at = pto_index_at_(x, row, col);
            PTO_REQUIRE_(site,
                         at >= 0 && at <= src->rows * row_bytes - PTO_GATHERED_BYTES_ &&
                             (src->cols == src->max_cols ||
                              at % row_bytes + PTO_GATHERED_BYTES_ <= src->cols * src->size),
                         "the 32 bytes at offset %ld, from index (%ld, %ld), are not inside the "
                         "%ldx%ld valid region",
                         at, (int64_t)row, (int64_t)col, src->rows, src->cols);
        }
    return pto_check_disjoint_(site, dst, src) && pto_check_disjoint_(site, dst, &x->tile);
}

PTO_INLINE_ bool pto_tgatherb_(pto_site_ site, pto_operand_ dst, pto_operand_ src,
                               pto_index_tile_ x)
{
    const bool ok = pto_check_blocks_(site, &dst, &src, &x);
    if (ok)
        PTO_VISIT_(x.tile.rows, x.tile.cols, 1, pto_gather_block_, &dst, &src, &x);
    return pto_finish_(&dst, ok);
}

#endif
