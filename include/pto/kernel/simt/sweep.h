/* How a work-group covers a region: consecutive workers take consecutive elements along a row. */
#ifndef PTO_KERNEL_SIMT_SWEEP_H_
#define PTO_KERNEL_SIMT_SWEEP_H_

#include "../../core/dtype.h"

/* A worker's position, which advances without a division. Rows and columns are below 2^31. */
typedef struct {
    uint32_t row, col, cols, down, across;
} pto_cursor_;

PTO_INLINE_ pto_cursor_ pto_first_cursor_(uint32_t cols)
{
    const uint32_t worker = (uint32_t)pto_worker(), workers = (uint32_t)pto_workers();
    const pto_cursor_ at = {worker / cols, worker % cols, cols, workers / cols, workers % cols};
    return at;
}

PTO_INLINE_ pto_cursor_ pto_next_cursor_(pto_cursor_ at)
{
    const bool wraps = at.col + at.across >= at.cols;
    at.row += at.down + wraps;
    at.col += at.across - (wraps ? at.cols : 0);
    return at;
}

PTO_INLINE_ pto_cursor_ pto_serial_cursor_(uint32_t rows, uint32_t cols)
{
    const pto_cursor_ at = {pto_worker() == 0 ? 0 : rows, 0, cols, 0, 1};
    return at;
}

/* Calls body(..., row, col, count) for this worker's runs of up to `lanes` columns, and
 * start(..., row) when it enters a row. If the order matters, one worker does it all. */
#define PTO_SWEEP_ROWS_(unroll, in_order, rows, cols, lanes, start, body, ...)                     \
    do {                                                                                           \
        const uint32_t runs_ = (uint32_t)(((cols) + (lanes)-1) / (lanes));                         \
        uint32_t entered_ = ~0U;                                                                   \
        if (runs_ > 0)                                                                             \
            for (pto_cursor_ at_ = (in_order) ? pto_serial_cursor_((uint32_t)(rows), runs_)        \
                                              : pto_first_cursor_(runs_);                          \
                 at_.row < (uint32_t)(rows); at_ = pto_next_cursor_(at_)) {                        \
                const ptrdiff_t col_ = (ptrdiff_t)at_.col * (lanes);                               \
                if (at_.row != entered_)                                                           \
                    start(__VA_ARGS__, entered_ = at_.row);                                        \
                body(__VA_ARGS__, at_.row, col_,                                                   \
                     (lanes) == 1 ? 1 : (ptrdiff_t)pto_min_(lanes, (cols)-col_));                  \
            }                                                                                      \
    } while (0)

/* Batches help only a CPU. */
#define PTO_BATCH_ 1
#define PTO_SWEEP_BATCHES_(unroll, in_order, rows, cols, lanes, start, batch, ...)                 \
    PTO_SWEEP_ROWS_(unroll, in_order, rows, cols, lanes, start, __VA_ARGS__)

#endif
