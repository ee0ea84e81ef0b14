/* pto_tprefetch: its checks, and its loop over the lines of the cache. */
#ifndef PTO_OPS_PREFETCH_H_
#define PTO_OPS_PREFETCH_H_

#include "../kernel/backend.h"
#include "window.h"

/* The shortest line of any target's cache. A longer one is only asked for more than once. */
#define PTO_PREFETCH_BYTES_ (PTO_SIMT_ ? 32 : 64)

PTO_INLINE_ void pto_prefetch_piece_(PTO_GLOBAL const char *first, ptrdiff_t run_stride_bytes,
                                     ptrdiff_t stride_bytes, int64_t step, int64_t last,
                                     ptrdiff_t run, ptrdiff_t piece, ptrdiff_t count)
{
    (void)count;
    pto_prefetch_(first + (run * run_stride_bytes + pto_min_(piece * step, last) * stride_bytes));
}

/* Asks for `runs` runs of `count` > 0 elements: one element of each line's worth, and the last,
 * which may be in one more line. */
PTO_INLINE_ void pto_prefetch_runs_(PTO_GLOBAL const char *first, ptrdiff_t run_stride_bytes,
                                    int64_t runs, ptrdiff_t stride_bytes, int64_t count)
{
    const int64_t apart = (int64_t)pto_magnitude_(stride_bytes);
    const int64_t step = !apart                        ? count
                         : apart < PTO_PREFETCH_BYTES_ ? PTO_PREFETCH_BYTES_ / apart
                                                       : 1;
    PTO_VISIT_(runs, (count + step - 2) / step + 1, 1, pto_prefetch_piece_, first, run_stride_bytes,
               stride_bytes, step, count - 1);
}

PTO_INLINE_ bool pto_check_prefetch_(pto_site_ site, bool has_memory, int64_t rows, int64_t cols)
{
    PTO_REQUIRE_(site, has_memory || rows == 0 || cols == 0,
                 "the tensor is a null pointer, but %ldx%ld elements are needed", rows, cols);
    return true;
}

PTO_INLINE_ bool pto_tprefetch_(pto_site_ site, int max_rows, int max_cols, ptrdiff_t size,
                                PTO_GLOBAL const void *memory, const pto_layout *layout,
                                pto_point_ point)
{
    pto_corner_ from = {0, 0, 0, 0, 0};
    bool ok = pto_find_corner_(site, layout, &point, size, &from);
    const int64_t rows = pto_min_(max_rows, from.rows), cols = pto_min_(max_cols, from.cols);
    const bool down =
        rows > 1 && pto_magnitude_(from.row_stride_bytes) < pto_magnitude_(from.col_stride_bytes);
    ok = ok && pto_check_prefetch_(site, memory, rows, cols);
    if (ok && rows > 0 && cols > 0)
        pto_prefetch_runs_((PTO_GLOBAL const char *)memory + from.offset,
                           down ? from.col_stride_bytes : from.row_stride_bytes, down ? cols : rows,
                           down ? from.row_stride_bytes : from.col_stride_bytes,
                           down ? rows : cols);
    return ok;
}

#endif
