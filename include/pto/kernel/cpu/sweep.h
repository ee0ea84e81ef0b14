/* How one CPU thread covers a region: row by row, whole vectors and then a partial one. */
#ifndef PTO_KERNEL_CPU_SWEEP_H_
#define PTO_KERNEL_CPU_SWEEP_H_

#include "../../simd/select.h"

/* Calls body(..., row, col, count) for each run of up to `lanes` columns from `first`, which is a
 * multiple of that. `unroll` is NONE_ or SOME_. */
#define PTO_SWEEP_ROW_(unroll, row, first, cols, lanes, body, ...)                                 \
    do {                                                                                           \
        const ptrdiff_t tail_ = (ptrdiff_t)((size_t)(cols) % (size_t)(lanes));                     \
        const ptrdiff_t whole_ = (ptrdiff_t)(cols)-tail_;                                          \
        PTO_UNROLL_##unroll for (ptrdiff_t col_ = first; col_ < whole_; col_ += (lanes))           \
            body(__VA_ARGS__, row, col_, lanes);                                                   \
        if (tail_)                                                                                 \
            body(__VA_ARGS__, row, whole_, tail_);                                                 \
    } while (0)

/* The same for all of each row. */
#define PTO_SWEEP_(rows, cols, lanes, body, ...)                                                   \
    do {                                                                                           \
        PTO_UNROLL_SOME_                                                                           \
        for (ptrdiff_t row_ = 0; row_ < (rows); row_++)                                            \
            PTO_SWEEP_ROW_(SOME_, row_, 0, cols, lanes, body, __VA_ARGS__);                        \
    } while (0)

/* The same with start(..., row) before each row. `order` matters only on a GPU. */
#define PTO_SWEEP_ROWS_(unroll, order, rows, cols, lanes, start, body, ...)                        \
    do {                                                                                           \
        for (ptrdiff_t row_ = 0; row_ < (rows) && (cols) > 0; row_++) {                            \
            start(__VA_ARGS__, row_);                                                              \
            PTO_SWEEP_ROW_(unroll, row_, 0, cols, lanes, body, __VA_ARGS__);                       \
        }                                                                                          \
    } while (0)

/* Calls body(..., row, col, 1) for each element of the index tile `x`, in order. */
#define PTO_SCATTER_(unroll, x, limit, ...)                                                        \
    PTO_SWEEP_ROWS_(unroll, true, (x)->tile.rows, (x)->tile.cols, 1, PTO_NO_START_, __VA_ARGS__)

/* The one worker takes every column of a scattered row. */
#define pto_first_col_for_(place, cols) ((void)(place), 0)

/* A batch reads several vectors before it writes any. A load can wait for an earlier store whose
 * address ends in the same 12 bits. Where a result lies just past its source, modulo 4096, as
 * neighbouring dynamic tiles do, each vector would otherwise wait for the one before. */
#define PTO_BATCH_ ((ptrdiff_t)4)

#if defined(PTO_NO_VECTOR_UNIT_) || !PTO_FOR_SPEED_
#define PTO_GOES_BACKWARDS_(dst, src) false
#define PTO_SWEEP_EITHER_WAY_(unroll, order, backwards, ...)                                       \
    PTO_SWEEP_ROWS_(unroll, order, __VA_ARGS__)
#define PTO_SWEEP_BATCHES_(unroll, order, backwards, rows, cols, lanes, start, batch, ...)         \
    PTO_SWEEP_ROWS_(unroll, order, rows, cols, lanes, start, __VA_ARGS__)
#else
/* Each batch would still wait for the one before, but not if the rows go from right to left. Only
 * large tiles do that: a view may be part of a tensor that is being prefetched from left to right.
 */
#define PTO_GOES_BACKWARDS_(dst, src)                                                              \
    (!((dst).kind & PTO_VIEW_KIND_) && (dst).max_rows * (dst).max_cols * (dst).size >= 2048 &&     \
     ((uintptr_t)(dst).data - (uintptr_t)(src)-1) % 4096 < 512)

/* Calls body(..., row, col, lanes) for each `span` columns before `end`, a multiple of that. */
#define PTO_SWEEP_SPANS_(unroll, backwards, row, end, span, lanes, body, ...)                      \
    do {                                                                                           \
        const ptrdiff_t step_ = (backwards) ? -(span) : (span);                                    \
        const ptrdiff_t first_ = (backwards) ? (end) - (span) : 0;                                 \
        const ptrdiff_t stop_ = (backwards) ? -(span) : (end);                                     \
        PTO_UNROLL_##unroll for (ptrdiff_t at_ = first_; at_ != stop_; at_ += step_)               \
            body(__VA_ARGS__, row, at_, lanes);                                                    \
    } while (0)

/* As PTO_SWEEP_ROWS_, but the whole vectors of a row may go from right to left. */
#define PTO_SWEEP_EITHER_WAY_(unroll, order, backwards, rows, cols, lanes, start, body, ...)       \
    do {                                                                                           \
        const ptrdiff_t rest_ = (ptrdiff_t)((size_t)(cols) % (size_t)(lanes));                     \
        for (ptrdiff_t row_ = 0; row_ < (rows) && (cols) > 0; row_++) {                            \
            start(__VA_ARGS__, row_);                                                              \
            PTO_SWEEP_SPANS_(unroll, backwards, row_, (cols)-rest_, lanes, lanes, body,            \
                             __VA_ARGS__);                                                         \
            if (rest_)                                                                             \
                body(__VA_ARGS__, row_, (cols)-rest_, rest_);                                      \
        }                                                                                          \
    } while (0)

/* The same, but batch(..., row, col, lanes) does PTO_BATCH_ whole vectors where it can. */
#define PTO_SWEEP_BATCHES_(unroll, order, backwards, rows, cols, lanes, start, batch, body, ...)   \
    do {                                                                                           \
        const ptrdiff_t span_ = PTO_BATCH_ * (lanes);                                              \
        const ptrdiff_t batched_ = (ptrdiff_t)((size_t)(cols) / (size_t)span_) * span_;            \
        for (ptrdiff_t row_ = 0; row_ < (rows) && (cols) > 0; row_++) {                            \
            start(__VA_ARGS__, row_);                                                              \
            PTO_SWEEP_SPANS_(NONE_, backwards, row_, batched_, span_, lanes, batch, __VA_ARGS__);  \
            PTO_SWEEP_ROW_(unroll, row_, batched_, cols, lanes, body, __VA_ARGS__);                \
        }                                                                                          \
    } while (0)
#endif

#endif
