/* Elementwise and expand ops: their checks, and the job that they leave for a loop. */
#ifndef PTO_OPS_PLAN_H_
#define PTO_OPS_PLAN_H_

#include "../core/check/footprint.h"
#include "../core/check/static.h"
#include "../core/scalar.h"
#include "../simd/lanes.h"

/* A row that every row shares is PTO_PER_ELEMENT_, with a row step of 0. */
enum { PTO_ONE_VALUE_, PTO_PER_ROW_, PTO_PER_ELEMENT_ };

typedef struct {
    PTO_LOCAL const char *data;
    ptrdiff_t row_stride_bytes;
    uint64_t bits; /* of a scalar */
    int form;
    int dtype; /* if it is a half and the destination is f32; otherwise 0 */
} pto_source_;

typedef struct {
    PTO_LOCAL char *data;
    ptrdiff_t row_stride_bytes, rows, cols;
    pto_source_ x, y, z;
    bool in_order; /* the destination holds a vector that is being expanded */
} pto_job_;

typedef struct {
    pto_site_ site;
    pto_operand_ dst;
    pto_source_ x, y, z;
    bool in_order, upwards;
} pto_plan_;

/* Declares the plan `pto_op_`, for `steps` to fill in and `loop` to carry out. */
#define PTO_PLAN_AND_RUN_(op, result, steps, loop)                                                 \
    pto_plan_ pto_op_ = pto_start_plan_(PTO_SITE_(op), PTO_OPERAND_(result));                      \
    PTO_RUN_(pto_finish_(&pto_op_.dst, (steps) && (loop)))
#define PTO_LEAD_(slot, t) pto_bind_first_(&pto_op_, &pto_op_.slot, PTO_OPERAND_(t))
#define PTO_FOLLOW_(slot, t) pto_bind_same_shape_(&pto_op_, &pto_op_.slot, PTO_OPERAND_(t))
#define PTO_FIX_(slot, scalar) pto_bind_scalar_(&pto_op_, &pto_op_.slot, scalar)

#define PTO_ASSERT_UNARY_(op, types, dst, a)                                                       \
    PTO_ASSERT_WRITABLE_(op, dst);                                                                 \
    PTO_ASSERT_POINTER_(op, a);                                                                    \
    PTO_ASSERT_SAME_DTYPE2_(op, dst, a);                                                           \
    PTO_ASSERT_##types(op, dst, a);                                                                \
    PTO_ASSERT_VECTOR2_(op, dst, a);                                                               \
    PTO_ASSERT_SAME_SHAPE2_(op, dst, a)
#define PTO_ASSERT_BINARY_TYPES_(op, types, dst, a, b)                                             \
    PTO_ASSERT_WRITABLE_(op, dst);                                                                 \
    PTO_ASSERT_POINTER_(op, a);                                                                    \
    PTO_ASSERT_(PTO_IS_POINTER_(b),                                                                \
                PTO_POINTER_MESSAGE_(op, b) ", and numbers to a scalar form such as pto_tadds");   \
    PTO_ASSERT_SAME_DTYPE3_(op, dst, a, b);                                                        \
    PTO_ASSERT_##types(op, dst, a);                                                                \
    PTO_ASSERT_VECTOR3_(op, dst, a, b)
#define PTO_ASSERT_BINARY_(op, types, dst, a, b)                                                   \
    PTO_ASSERT_BINARY_TYPES_(op, types, dst, a, b);                                                \
    PTO_ASSERT_SAME_SHAPE3_(op, dst, a, b)

PTO_INLINE_ pto_source_ pto_no_source_(void)
{
    pto_source_ none;
    none.data = 0;
    none.row_stride_bytes = 0;
    none.bits = 0;
    none.form = PTO_ONE_VALUE_;
    none.dtype = 0;
    return none;
}

PTO_INLINE_ pto_plan_ pto_start_plan_(pto_site_ site, pto_operand_ dst)
{
    const pto_plan_ plan = {site,  dst,  pto_no_source_(), pto_no_source_(), pto_no_source_(),
                            false, false};
    return plan;
}

PTO_INLINE_ bool pto_bind_source_(const pto_plan_ *plan, pto_source_ *slot, const pto_operand_ *t,
                                  int form)
{
    slot->data = t->data;
    slot->row_stride_bytes = t->row_stride_bytes;
    slot->form = form;
    return pto_check_same_or_disjoint_(plan->site, &plan->dst, t);
}

/* The source whose region the result takes. */
PTO_INLINE_ bool pto_bind_first_(pto_plan_ *plan, pto_source_ *slot, pto_operand_ t)
{
    return pto_read_region_(plan->site, &t) &&
           pto_prepare_dst_(plan->site, &plan->dst, t.rows, t.cols) &&
           pto_bind_source_(plan, slot, &t, PTO_PER_ELEMENT_);
}

/* The same for an x that may be narrower than the destination. */
PTO_INLINE_ bool pto_bind_first_as_(pto_plan_ *plan, pto_operand_ t, int dtype)
{
    plan->x.dtype = t.size == plan->dst.size ? 0 : dtype;
    return pto_bind_first_(plan, &plan->x, t);
}

PTO_INLINE_ bool pto_bind_same_shape_(const pto_plan_ *plan, pto_source_ *slot, pto_operand_ t)
{
    return pto_read_same_region_(plan->site, &plan->dst, &t) &&
           pto_bind_source_(plan, slot, &t, PTO_PER_ELEMENT_);
}

PTO_INLINE_ bool pto_bind_scalar_(const pto_plan_ *plan, pto_source_ *slot, pto_scalar_ s)
{
    slot->bits = s.bits;
    return pto_check_scalar_(plan->site, s);
}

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

PTO_INLINE_ pto_job_ pto_make_job_(const pto_plan_ *plan, int64_t rows, int64_t cols, bool join)
{
    pto_job_ job = {plan->dst.data,
                    plan->dst.row_stride_bytes,
                    (ptrdiff_t)(join ? 1 : rows),
                    (ptrdiff_t)(join ? rows * cols : cols),
                    plan->x,
                    plan->y,
                    plan->z,
                    plan->in_order};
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

/* For a loop that is inlined. */
PTO_INLINE_ pto_job_ pto_inline_job_(const pto_plan_ *plan, int64_t rows, int64_t cols)
{
    return pto_make_job_(plan, rows, cols,
                         pto_flatten_rows_(cols, pto_all_contiguous_(plan, cols)));
}

#endif
