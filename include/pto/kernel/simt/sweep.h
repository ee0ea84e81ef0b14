/* How a work-group covers a region: consecutive workers take consecutive elements along a row. */
#ifndef PTO_KERNEL_SIMT_SWEEP_H_
#define PTO_KERNEL_SIMT_SWEEP_H_

#include "../../core/panel.h"
#include "../order.h"

#if PTO_CUDA_
#include "../../simd/cuda/instructions.h"
#include "fragment.h"
#endif

/* The address of an element of a tile or view in any layout. */
PTO_INLINE_ PTO_LOCAL char *pto_element_address_(const pto_operand_ *t, uint32_t row, uint32_t col)
{
#if PTO_CUDA_
    return pto_swizzled_address_(t, row, col);
#else
    return pto_part_of_(*t, row, col, 1, 1).data;
#endif
}

/* A worker's position, which advances without a division. Rows and columns are below 2^31. Past the
 * last column, it goes `back` columns to the left and `wrap` rows down. */
typedef struct {
    uint32_t row, col, cols, down, across, back, wrap;
} pto_cursor_;

/* For the element `first` of the region, row by row, and every `step`th after it. */
PTO_INLINE_ pto_cursor_ pto_make_cursor_(uint32_t first, uint32_t step, uint32_t cols)
{
    const pto_cursor_ at = {first / cols, first % cols, cols, step / cols, step % cols, cols, 1};
    return at;
}

PTO_INLINE_ pto_cursor_ pto_first_cursor_(uint32_t cols)
{
    return pto_make_cursor_((uint32_t)pto_worker(), (uint32_t)pto_workers(), cols);
}

PTO_INLINE_ pto_cursor_ pto_next_cursor_(pto_cursor_ at)
{
    const bool wraps = at.col + at.across >= at.cols;
    at.row += at.down + (wraps ? at.wrap : 0);
    at.col += at.across - (wraps ? at.back : 0);
    return at;
}

/* Keeps an order without a barrier, by giving each row, each column or everything to one worker. */
PTO_INLINE_ pto_cursor_ pto_ordered_cursor_(int order, uint32_t rows, uint32_t cols)
{
    const uint32_t worker = (uint32_t)pto_worker(), workers = (uint32_t)pto_workers();
    pto_cursor_ at = {worker == 0 ? 0 : rows, 0, cols, 0, 1, cols, 1};
    if (order == PTO_FIRST_COL_LAST_) {
        at.row = worker;
        at.wrap = workers;
    } else if (order == PTO_LAST_ROW_LAST_ && worker < cols) {
        at.row = 0;
        at.col = worker;
        at.across = workers;
        at.back = (cols - worker + workers - 1) / workers * workers;
    }
    return order == PTO_ANY_ORDER_ ? pto_first_cursor_(cols) : at;
}

/* A rectangle that the workers cover together. CUDA keeps a row or column for last by making it a
 * second pass. OpenCL cannot, as a barrier under a condition defeats some of its compilers. */
typedef struct {
    uint32_t top, left, rows, cols;
    int order;
    bool last;
} pto_pass_;

PTO_INLINE_ pto_pass_ pto_make_pass_(int order, bool second, uint32_t rows, uint32_t cols)
{
    pto_pass_ pass = {0, 0, rows, cols, order, true};
    if (!PTO_CUDA_ || order == PTO_ANY_ORDER_ || order == PTO_IN_ORDER_ || !rows || !cols)
        return pass;
    if (order == PTO_LAST_ROW_LAST_) {
        pass.top = second ? rows - 1 : 0;
        pass.rows = second ? 1 : rows - 1;
    } else {
        pass.left = second ? 0 : 1;
        pass.cols = second ? 1 : cols - 1;
    }
    pass.order = PTO_ANY_ORDER_;
    pass.last = second;
    return pass;
}

PTO_INLINE_ bool pto_next_pass_(pto_pass_ *pass, int order, uint32_t rows, uint32_t cols)
{
    if (!PTO_CUDA_ || order == PTO_ANY_ORDER_ || pass->last)
        return false;
    pto_sync();
    *pass = pto_make_pass_(order, true, rows, cols);
    return true;
}

/* Calls body(..., row, col, count) for this worker's runs of up to `lanes` columns, and
 * start(..., row) when it enters a row. `order` is one of order.h's. */
#define PTO_SWEEP_ROWS_(unroll, order, height, width, lanes, start, body, ...)                     \
    do {                                                                                           \
        const uint32_t runs_ = (uint32_t)(((width) + (lanes)-1) / (lanes));                        \
        pto_pass_ pass_ = pto_make_pass_(order, false, (uint32_t)(height), runs_);                 \
        do {                                                                                       \
            uint32_t entered_ = ~0U;                                                               \
            if (pass_.cols > 0)                                                                    \
                for (pto_cursor_ at_ = PTO_CURSOR_OF_PASS_(pass_); at_.row < pass_.rows;           \
                     at_ = pto_next_cursor_(at_)) {                                                \
                    const uint32_t row_ = pass_.top + at_.row;                                     \
                    const ptrdiff_t col_ = (ptrdiff_t)(pass_.left + at_.col) * (lanes);            \
                    if (row_ != entered_)                                                          \
                        start(__VA_ARGS__, entered_ = row_);                                       \
                    body(__VA_ARGS__, row_, col_,                                                  \
                         (lanes) == 1 ? 1 : (ptrdiff_t)pto_min_(lanes, (width)-col_));             \
                }                                                                                  \
        } while (pto_next_pass_(&pass_, order, (uint32_t)(height), runs_));                        \
    } while (0)
#define PTO_CURSOR_OF_PASS_(pass) pto_ordered_cursor_((pass).order, (pass).rows, (pass).cols)

/* Batches, and going backwards, help only a CPU. */
#define PTO_BATCH_ 1
#define PTO_GOES_BACKWARDS_(dst, src) false
#define PTO_SWEEP_EITHER_WAY_(unroll, order, backwards, ...)                                       \
    PTO_SWEEP_ROWS_(unroll, order, __VA_ARGS__)
#define PTO_SWEEP_BATCHES_(unroll, order, backwards, rows, cols, lanes, start, batch, ...)         \
    PTO_SWEEP_ROWS_(unroll, order, rows, cols, lanes, start, __VA_ARGS__)

/* How many workers act as one: a warp on CUDA, if the work-group has a whole one. */
PTO_INLINE_ uint32_t pto_gang_size_(void)
{
    return PTO_CUDA_ && pto_workers() >= PTO_WARP_ ? PTO_WARP_ : 1;
}

#endif
