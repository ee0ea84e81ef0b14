/* Softmax on a CPU. */
#ifndef PTO_KERNEL_CPU_SOFTMAX_H_
#define PTO_KERNEL_CPU_SOFTMAX_H_

#include "../../core/variant.h"
#include "../../simd/stream.h"
#include "../elementwise/job.h"
#include "../math/fold.h"
#include "../math/softmax.h"

/* A streamed row waits on the stack for its sum, so that memory sees one write and no read. */
#define PTO_ROW_BUFFER_BYTES_ 32768
#define PTO_READ_AHEAD_BYTES_ 4096

/* Shorter than PTO_SUM_BLOCK_, as the error of the sum is that of every result. */
#define PTO_SOFTMAX_BLOCK_ 32

#if defined(PTO_STREAMS_VECTORS_) && !PTO_ONE_LANE_
#define PTO_STREAMS_ROWS_ 1
#else
#define PTO_STREAMS_ROWS_ 0
#endif

/* Short rows would share too many lines, and in place the lines are in the cache already. */
PTO_INLINE_ bool pto_streams_softmax_(int variant, const pto_plan_ *plan)
{
    const pto_operand_ *dst = &plan->dst;
    const int64_t row_bytes = dst->cols * dst->size;
    const bool large = dst->max_rows * dst->max_cols >= PTO_STREAM_BYTES / dst->size &&
                       dst->rows * row_bytes >= PTO_STREAM_BYTES;
    return (variant == PTO_TROWSOFTMAX_STREAMED || (variant == PTO_TROWSOFTMAX_DEFAULT && large)) &&
           dst->size > 2 && row_bytes >= 1024 && row_bytes <= PTO_ROW_BUFFER_BYTES_ &&
           dst->data != plan->x.data;
}

PTO_WARNINGS_OFF_
#define PTO_BODY_ "../../kernel/cpu/reduce/softmax.inc"
#include "../../core/instantiate/each_float.h"
PTO_WARNINGS_ON_

#endif
