/* pto_tprefetch: its checks, and its loop over the lines of the cache. */
#ifndef PTO_OPS_PREFETCH_H_
#define PTO_OPS_PREFETCH_H_

#include "window.h"

/* The shortest line of any target's cache. A longer one is only asked for more than once. */
#define PTO_PREFETCH_BYTES_ (PTO_SIMT_ ? 32 : 64)

/* Asks for `lines` runs of `count` > 0 elements. */
PTO_INLINE_ void pto_prefetch_runs_(PTO_GLOBAL const char *first, ptrdiff_t line_stride_bytes,
                                    int64_t lines, ptrdiff_t stride_bytes, int64_t count)
{
    const int64_t apart = (int64_t)pto_magnitude_(stride_bytes);
    const int64_t step = !apart                        ? count
                         : apart < PTO_PREFETCH_BYTES_ ? PTO_PREFETCH_BYTES_ / apart
                                                       : 1;
    for (int64_t line = pto_worker(); line < lines; line += pto_workers()) {
        PTO_GLOBAL const char *p = first + line * line_stride_bytes;
        for (int64_t at = 0; at < count - 1; at += step)
            pto_prefetch_(p + at * stride_bytes);
        pto_prefetch_(p + (count - 1) * stride_bytes); /* which may be in one more line */
    }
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
    pto_sync(); /* as every op ends; without it PoCL takes minutes over some kernels */
    return ok;
}

#endif
