/* Typed registers. Apart from select.h, so that ops which only move data do not parse them.
 *
 * Lane functions are written once, with C's operators, for vectors and for scalars. A comparison
 * gives a mask, which & and | combine; only select and the functions of across.h may read one.
 */
#ifndef PTO_SIMD_LANES_H_
#define PTO_SIMD_LANES_H_

#include "select.h"

#if PTO_SIMT_ || defined(PTO_NO_VECTOR_UNIT_)
#define PTO_ONE_LANE_ 1
#include "scalar/lanes.h"
#else
#define PTO_ONE_LANE_ 0
#include "common/lanes.h"
#endif

/* A batch reads several vectors before it writes any. A load can wait for an earlier store whose
 * address ends in the same 12 bits. Where a result lies just past its source, modulo 4096, as
 * neighbouring dynamic tiles do, each vector would otherwise wait for the one before. */
#define PTO_BATCH_ ((ptrdiff_t)4)

#if PTO_ONE_LANE_ || !PTO_FOR_SPEED_
#define PTO_SWEEP_BATCHES_(unroll, in_order, rows, cols, lanes, start, batch, ...)                 \
    PTO_SWEEP_ROWS_(unroll, in_order, rows, cols, lanes, start, __VA_ARGS__)
#else
/* As PTO_SWEEP_ROWS_, but batch(..., row, col, lanes) does PTO_BATCH_ whole steps where it can. */
#define PTO_SWEEP_BATCHES_(unroll, in_order, rows, cols, lanes, start, batch, body, ...)           \
    do {                                                                                           \
        const ptrdiff_t span_ = PTO_BATCH_ * (lanes);                                              \
        const ptrdiff_t batched_ = (ptrdiff_t)((size_t)(cols) / (size_t)span_) * span_;            \
        for (ptrdiff_t row_ = 0; row_ < (rows) && (cols) > 0; row_++) {                            \
            start(__VA_ARGS__, row_);                                                              \
            for (ptrdiff_t col_ = 0; col_ < batched_; col_ += span_)                               \
                batch(__VA_ARGS__, row_, col_, lanes);                                             \
            PTO_SWEEP_ROW_(unroll, row_, batched_, cols, lanes, body, __VA_ARGS__);                \
        }                                                                                          \
    } while (0)
#endif

/* `dtype` is f16, bf16 or f32. */
PTO_INLINE_ pto_reg_f32_ pto_load_as_f32_(int dtype, PTO_LOCAL const char *p, ptrdiff_t count)
{
    return dtype == pto_id_f16_    ? pto_load_f16_(p, count)
           : dtype == pto_id_bf16_ ? pto_load_bf16_(p, count)
                                   : pto_load_f32_(p, count);
}

#define PTO_AT_LEAST_(least, v) pto_compute_(minmax)(true, least, v)
#define PTO_AT_MOST_(most, v) pto_compute_(minmax)(false, most, v)

#endif
