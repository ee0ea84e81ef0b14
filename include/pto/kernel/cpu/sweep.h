/* How one CPU thread covers a region: row by row, whole vectors and then a partial one. */
#ifndef PTO_KERNEL_CPU_SWEEP_H_
#define PTO_KERNEL_CPU_SWEEP_H_

#include "../../simd/common/types.h"

PTO_WARNINGS_OFF_

/* `bytes` is from 1 to PTO_VEC_BYTES_. No byte past it is touched; missing lanes load as 0. */
PTO_INLINE_ pto_vec_ pto_load_bytes_(const char *p, ptrdiff_t bytes)
{
    return bytes == PTO_VEC_BYTES_ ? PTO_READ_UNALIGNED_(pto_vec_, p) : pto_load_partial_(p, bytes);
}

PTO_INLINE_ void pto_store_bytes_(char *p, pto_vec_ v, ptrdiff_t bytes)
{
    if (bytes == PTO_VEC_BYTES_)
        PTO_WRITE_UNALIGNED_(pto_vec_, p) = v;
    else
        pto_store_partial_(p, v, bytes);
}

PTO_INLINE_ pto_vec_ pto_load_vec_(const char *p)
{
    return PTO_READ_UNALIGNED_(pto_vec_, p);
}

PTO_INLINE_ void pto_store_vec_(char *p, pto_vec_ v)
{
    PTO_WRITE_UNALIGNED_(pto_vec_, p) = v;
}

PTO_WARNINGS_ON_

/* Calls step(..., row, col, count) for each run of up to `lanes` columns from `first`, which is a
 * multiple of that. `unroll` goes before the loop. */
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

/* The same with start(..., row) before each row's steps. */
#define PTO_SWEEP_ROWS_(unroll, in_order, rows, cols, lanes, start, body, ...)                     \
    do {                                                                                           \
        for (ptrdiff_t row_ = 0; row_ < (rows) && (cols) > 0; row_++) {                            \
            start(__VA_ARGS__, row_);                                                              \
            PTO_SWEEP_ROW_(unroll, row_, 0, cols, lanes, body, __VA_ARGS__);                       \
        }                                                                                          \
    } while (0)

#endif
