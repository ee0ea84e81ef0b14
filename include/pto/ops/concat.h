/* pto_tconcat: its checks and dispatch. */
#ifndef PTO_OPS_CONCAT_H_
#define PTO_OPS_CONCAT_H_

#include "../core/check/footprint.h"
#include "../kernel/index/bytes.h"
#include "indices.h"

#define PTO_ASSERT_CONCAT_(op, dst, a, b)                                                          \
    PTO_ASSERT_WRITABLE_(op, dst);                                                                 \
    PTO_ASSERT_POINTER_(op, a);                                                                    \
    PTO_ASSERT_POINTER_(op, b);                                                                    \
    PTO_ASSERT_SAME_DTYPE3_(op, dst, a, b);                                                        \
    PTO_ASSERT_VECTOR3_(op, dst, a, b);                                                            \
    PTO_ASSERT_(PTO_CAN_MATCH_(dst, rows_, a, rows_) && PTO_CAN_MATCH_(dst, rows_, b, rows_) &&    \
                    PTO_CAN_MATCH_(a, rows_, b, rows_) &&                                          \
                    (!PTO_IS_FIXED_(a) || !PTO_IS_FIXED_(b) ||                                     \
                     PTO_CAN_HAVE_(dst, cols_, PTO_TAG_(a, cols_) + PTO_TAG_(b, cols_))),          \
                op ": " #dst " does not fit " #a " and " #b "; give all the same rows, and " #dst  \
                   " the sum of their columns")

PTO_INLINE_ bool pto_check_concat_(pto_site_ site, pto_operand_ *dst, pto_operand_ *a,
                                   pto_operand_ *b)
{
    if (!pto_read_region_(site, a) || !pto_read_region_(site, b))
        return false;
    PTO_REQUIRE_(site, a->rows == b->rows, "the sources' valid rows differ: %ld and %ld", a->rows,
                 b->rows);
    return pto_prepare_dst_(site, dst, a->rows, a->cols + b->cols) &&
           pto_check_disjoint_(site, dst, a) && pto_check_disjoint_(site, dst, b);
}

PTO_INLINE_ bool pto_tconcat_(pto_site_ site, pto_operand_ dst, pto_operand_ a, pto_operand_ b)
{
    const bool ok = pto_check_concat_(site, &dst, &a, &b);
    for (ptrdiff_t row = pto_worker(); ok && row < dst.rows; row += pto_workers())
        pto_concat_row_(&dst, &a, &b, row, a.cols, b.cols);
    return pto_finish_(&dst, ok);
}

PTO_INLINE_ bool pto_check_lengths_(pto_site_ site, const pto_operand_ *dst,
                                    const pto_operand_ *src, pto_index_tile_ *lengths)
{
    if (!pto_read_region_(site, &lengths->tile))
        return false;
    PTO_REQUIRE_(site,
                 lengths->tile.rows == src->rows && (lengths->tile.cols == 1 || src->rows == 0),
                 "the lengths are %ldx%ld, but %ld rows need one column of as many",
                 lengths->tile.rows, lengths->tile.cols, src->rows);
    for (ptrdiff_t row = 0; row < src->rows; row++)
        PTO_REQUIRE_(site, (uint64_t)pto_index_at_(lengths, row, 0) <= (uint64_t)src->cols,
                     "row %ld has the length %ld, but its source has %ld columns", (int64_t)row,
                     pto_index_at_(lengths, row, 0), src->cols);
    return pto_check_disjoint_(site, dst, &lengths->tile);
}

PTO_INLINE_ bool pto_tconcat_idx_(pto_site_ site, pto_operand_ dst, pto_operand_ a, pto_operand_ b,
                                  pto_index_tile_ from_a, pto_index_tile_ from_b)
{
    const bool ok = pto_check_concat_(site, &dst, &a, &b) &&
                    pto_check_lengths_(site, &dst, &a, &from_a) &&
                    pto_check_lengths_(site, &dst, &b, &from_b);
    for (ptrdiff_t row = pto_worker(); ok && row < dst.rows; row += pto_workers())
        pto_concat_row_(&dst, &a, &b, row, pto_index_at_(&from_a, row, 0),
                        pto_index_at_(&from_b, row, 0));
    return pto_finish_(&dst, ok);
}

#endif
