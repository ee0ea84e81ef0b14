/* The histogram of one digit of a radix sort, as running totals. */
#ifndef PTO_KERNEL_SORT_HISTOGRAM_H_
#define PTO_KERNEL_SORT_HISTOGRAM_H_

#include "../../core/operand.h"
#include "../../simd/resize.h"
#include "../index/bytes.h"

enum { PTO_BINS_ = 256 };

/* A row of elements, and the digit to count in it. */
typedef struct {
    PTO_LOCAL const char *data;
    ptrdiff_t cols, size;
    int shift;       /* the bits below the digit */
    uint32_t prefix; /* the bytes that must be above it, and then a zero byte */
} pto_digits_;

/* Each element's bin, or PTO_BINS_ if it lacks the prefix. */
PTO_INLINE_ pto_reg_u32_ pto_load_bins_(pto_digits_ row, ptrdiff_t col, ptrdiff_t count)
{
    const pto_reg_u32_ v = row.size == 2 ? pto_load_extended_(row.data + 2 * col, count, 2, false)
                                         : pto_load_u32_(row.data + 4 * col, count);
    return pto_minmax_u32_(false, v >> row.shift ^ row.prefix, pto_splat_u32_(PTO_BINS_));
}

PTO_WARNINGS_OFF_

#if PTO_SIMT_

/* Each worker counts for totals of its own, which needs no atomics. All read one element at a time,
 * which is a broadcast. */
PTO_INLINE_ void pto_histogram_row_(PTO_LOCAL char *totals, pto_digits_ row)
{
    for (ptrdiff_t bin = pto_worker(); bin < PTO_BINS_; bin += pto_workers()) {
        uint32_t total = 0;
        for (ptrdiff_t col = 0; col < row.cols; col++)
            total += pto_load_bins_(row, col, 1) <= (uint32_t)bin;
        pto_store_u32_(totals + 4 * bin, total, 1);
    }
}

#else

/* Neighbours count in different tables, or a run of equal digits would wait on one counter. */
enum { PTO_TABLES_ = PTO_ONE_LANE_ ? 1 : 4 };

PTO_INLINE_ void pto_count_bins_(uint32_t (*counts)[PTO_TABLES_], pto_digits_ row, ptrdiff_t unused,
                                 ptrdiff_t col, ptrdiff_t count)
{
    const union {
        pto_reg_u32_ all;
        uint32_t lane[pto_lanes_u32_];
    } bins = {pto_load_bins_(row, col, count)};
    (void)unused;
    if (!pto_mask_bits_32_(bins.all != pto_splat_u32_(PTO_BINS_)))
        return;
    PTO_UNROLL_ALL_
    for (int lane = 0; lane < pto_lanes_u32_; lane++)
        counts[bins.lane[lane]][lane % PTO_TABLES_] += lane < count;
}

PTO_NOINLINE_ void pto_histogram_row_(char *totals, pto_digits_ row)
{
    uint32_t counts[PTO_BINS_ + 1][PTO_TABLES_], total = 0;
    pto_copy_run_((char *)counts, 0, sizeof counts);
    PTO_VISIT_(1, row.cols, pto_lanes_u32_, pto_count_bins_, counts, row);
    for (int bin = 0; bin < PTO_BINS_; bin++) {
        for (int table = 0; table < PTO_TABLES_; table++)
            total += counts[bin][table];
        ((pto_word_32_ *)totals)[bin] = total;
    }
}

#endif

PTO_WARNINGS_ON_

#endif
