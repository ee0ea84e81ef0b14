/* The operands of an elementwise loop: a destination and up to three sources, x, y and z. */
#ifndef PTO_KERNEL_ELEMENTWISE_JOB_H_
#define PTO_KERNEL_ELEMENTWISE_JOB_H_

#include "../../core/operand.h"
#include "../../simd/lanes.h"
#include "../backend.h"

/* How a source varies. A row that every row shares is PTO_PER_ELEMENT_, with a row stride of 0. */
enum { PTO_ONE_VALUE_, PTO_PER_ROW_, PTO_PER_ELEMENT_ };

typedef struct {
    PTO_LOCAL const char *data;
    ptrdiff_t row_stride_bytes;
    uint64_t bits; /* of a scalar */
    int form;
    int dtype; /* if it is a half and the destination is f32; otherwise 0 */
    PTO_IF_CUDA_(int kind; pto_spread_ spread;)
} pto_source_;

/* What a loop needs, and no more, as a shared loop takes it through memory. */
typedef struct {
    PTO_LOCAL char *data;
    ptrdiff_t row_stride_bytes, rows, cols;
    pto_source_ x, y, z;
    int order; /* not any, if the destination holds a row or column that is being broadcast */
} pto_job_;

/* A call while its operands are being checked. */
typedef struct {
    pto_site_ site;
    pto_operand_ dst;
    pto_source_ x, y, z;
    int order;
    bool upwards; /* go from the last row to the first */
} pto_plan_;

PTO_INLINE_ bool pto_is_contiguous_(const pto_source_ *s, int64_t row_bytes)
{
    return s->form == PTO_ONE_VALUE_ ||
           (s->form == PTO_PER_ELEMENT_ && s->row_stride_bytes * (s->dtype ? 2 : 1) == row_bytes);
}

/* Whether all rows follow one another, in the destination and in each source. */
PTO_INLINE_ bool pto_all_contiguous_(const pto_plan_ *plan, int64_t cols)
{
    const int64_t bytes = cols * plan->dst.size;
    return plan->dst.row_stride_bytes == bytes && pto_is_contiguous_(&plan->x, bytes) &&
           pto_is_contiguous_(&plan->y, bytes) && pto_is_contiguous_(&plan->z, bytes);
}

PTO_INLINE_ bool pto_goes_backwards_(const pto_plan_ *plan)
{
    return (plan->x.form == PTO_PER_ELEMENT_ && PTO_GOES_BACKWARDS_(plan->dst, plan->x.data)) |
           (plan->y.form == PTO_PER_ELEMENT_ && PTO_GOES_BACKWARDS_(plan->dst, plan->y.data));
}

PTO_INLINE_ pto_job_ pto_make_job_(const pto_plan_ *plan, int64_t rows, int64_t cols, bool join)
{
    pto_job_ job = {plan->dst.data,
                    plan->dst.row_stride_bytes,
                    (ptrdiff_t)(join ? 1 : rows),
                    (ptrdiff_t)(join ? rows * cols : cols),
                    plan->x,
                    plan->y,
                    plan->z,
                    plan->order};
    if (plan->upwards) {
        job.data += (rows - 1) * job.row_stride_bytes;
        job.x.data += (rows - 1) * job.x.row_stride_bytes;
        job.y.data += (rows - 1) * job.y.row_stride_bytes;
        job.row_stride_bytes = -job.row_stride_bytes;
        job.x.row_stride_bytes = -job.x.row_stride_bytes;
        job.y.row_stride_bytes = -job.y.row_stride_bytes;
    }
    return job;
}

/* For an inlined loop, which flattens its rows only if that keeps its constants. */
PTO_INLINE_ pto_job_ pto_inline_job_(const pto_plan_ *plan, int64_t rows, int64_t cols)
{
    return pto_make_job_(plan, rows, cols,
                         pto_flatten_rows_(cols, pto_all_contiguous_(plan, cols)));
}

#endif
