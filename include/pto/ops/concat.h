/* Ops that copy runs of bytes between row-major tiles. */
#ifndef PTO_OPS_CONCAT_H_
#define PTO_OPS_CONCAT_H_

#include "../core/check/footprint.h"
#include "../kernel/index/indices.h"
#include "../simd/lanes.h"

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

PTO_WARNINGS_OFF_

/* By one worker. A null `src` gives zeros. */
PTO_INLINE_ void pto_copy_run_(PTO_LOCAL char *dst, PTO_LOCAL const char *src, int64_t bytes)
{
    for (ptrdiff_t at = 0; at < bytes; at += pto_lanes_u8_) {
        const ptrdiff_t count = (ptrdiff_t)pto_min_(pto_lanes_u8_, bytes - at);
        pto_store_u8_(dst + at, src ? pto_load_u8_(src + at, count) : pto_splat_u8_(0), count);
    }
}

/* The same from `offset` in a tile whose rows count as `row_bytes` each. */
PTO_INLINE_ void pto_copy_flat_(PTO_LOCAL char *dst, const pto_operand_ *src, int64_t row_bytes,
                                int64_t offset, int64_t bytes)
{
    if (src->row_stride_bytes == row_bytes) {
        pto_copy_run_(dst, src->data + offset, bytes);
        return;
    }
    for (int64_t row = offset / row_bytes, at = offset % row_bytes; bytes > 0; row++, at = 0) {
        const int64_t run = pto_min_(bytes, row_bytes - at);
        pto_copy_run_(dst, src->data + (row * src->row_stride_bytes + at), run);
        dst += run;
        bytes -= run;
    }
}

PTO_INLINE_ bool pto_check_reshape_(pto_site_ site, const pto_operand_ *dst,
                                    const pto_operand_ *src)
{
    PTO_REQUIRE_(site, dst->rows * dst->cols * dst->size == src->rows * src->cols * src->size,
                 "the %ldx%ld source has %ld bytes, but the %ldx%ld result has %ld", src->rows,
                 src->cols, src->rows * src->cols * src->size, dst->rows, dst->cols,
                 dst->rows * dst->cols * dst->size);
    return pto_check_disjoint_(site, dst, src);
}

PTO_INLINE_ bool pto_treshape_(pto_site_ site, pto_operand_ dst, pto_operand_ src, bool has_extents,
                               int64_t rows, int64_t cols)
{
    const bool ok = pto_read_region_(site, &src) &&
                    pto_prepare_dst_extents_(site, &dst, has_extents, rows, cols) &&
                    pto_check_reshape_(site, &dst, &src);
    const bool join = !PTO_SIMT_ && dst.row_stride_bytes == dst.cols * dst.size;
    const int64_t bytes = dst.cols * dst.size * (join ? dst.rows : 1);
    for (int64_t row = pto_worker(); ok && bytes > 0 && row < (join ? 1 : dst.rows);
         row += pto_workers())
        pto_copy_flat_(dst.data + row * dst.row_stride_bytes, &src, src.cols * src.size,
                       row * bytes, bytes);
    return pto_finish_(&dst, ok);
}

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

PTO_INLINE_ void pto_concat_row_(const pto_operand_ *dst, const pto_operand_ *a,
                                 const pto_operand_ *b, ptrdiff_t row, int64_t from_a,
                                 int64_t from_b)
{
    pto_copy_run_(pto_address_(dst, row, 0), pto_address_(a, row, 0), from_a * dst->size);
    pto_copy_run_(pto_address_(dst, row, (ptrdiff_t)from_a), pto_address_(b, row, 0),
                  from_b * dst->size);
    pto_copy_run_(pto_address_(dst, row, (ptrdiff_t)(from_a + from_b)), 0,
                  (dst->cols - from_a - from_b) * dst->size);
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

#define PTO_GATHERED_BYTES_ 32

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

PTO_INLINE_ void pto_gather_block_(const pto_operand_ *dst, const pto_operand_ *src,
                                   const pto_index_tile_ *x, ptrdiff_t row, ptrdiff_t col,
                                   ptrdiff_t count)
{
    (void)count;
    pto_copy_flat_(pto_address_(dst, row, 0) + col * PTO_GATHERED_BYTES_, src,
                   src->max_cols * src->size, pto_index_at_(x, row, col), PTO_GATHERED_BYTES_);
}

PTO_INLINE_ bool pto_tgatherb_(pto_site_ site, pto_operand_ dst, pto_operand_ src,
                               pto_index_tile_ x)
{
    const bool ok = pto_check_blocks_(site, &dst, &src, &x);
    if (ok)
        PTO_VISIT_(x.tile.rows, x.tile.cols, 1, pto_gather_block_, &dst, &src, &x);
    return pto_finish_(&dst, ok);
}

PTO_WARNINGS_ON_

#endif
