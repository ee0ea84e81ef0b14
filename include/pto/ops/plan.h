/* Elementwise and expand ops: their checks, and the job that they leave for a loop. */
#ifndef PTO_OPS_PLAN_H_
#define PTO_OPS_PLAN_H_

#include "../core/check/footprint.h"
#include "../core/check/static.h"
#include "../core/scalar.h"
#include "../simd/lanes.h"

/* A row that every row shares is PTO_PER_ELEMENT_, with a row step of 0. */
enum { PTO_EVERYWHERE_, PTO_PER_ROW_, PTO_PER_ELEMENT_ };

typedef struct {
    PTO_LOCAL const char *data;
    ptrdiff_t row_step;
    uint64_t bits; /* of a scalar */
    int form;
    int dtype; /* if it is a half and the destination is f32; otherwise 0 */
} pto_source_;

typedef struct {
    PTO_LOCAL char *data;
    ptrdiff_t row_step, rows, cols;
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
#define PTO_LEAD_(slot, t) pto_lead_(&pto_op_, &pto_op_.slot, PTO_OPERAND_(t))
#define PTO_FOLLOW_(slot, t) pto_follow_(&pto_op_, &pto_op_.slot, PTO_OPERAND_(t))
#define PTO_FIX_(slot, scalar) pto_fix_(&pto_op_, &pto_op_.slot, scalar)

#define PTO_ALIKE2_(op, types, dst, a)                                                             \
    PTO_WRITABLE_(op, dst);                                                                        \
    PTO_ADDRESS_(op, a);                                                                           \
    PTO_SAME_DTYPE2_(op, dst, a);                                                                  \
    types##ONLY_(op, dst, a);                                                                      \
    PTO_VECTOR2_(op, dst, a);                                                                      \
    PTO_SAME_SHAPE2_(op, dst, a)
#define PTO_TYPED3_(op, types, dst, a, b)                                                          \
    PTO_WRITABLE_(op, dst);                                                                        \
    PTO_ADDRESS_(op, a);                                                                           \
    PTO_STATIC_(PTO_IS_POINTER_(b),                                                                \
                PTO_ADDRESS_MESSAGE_(op, b) ", and numbers to a scalar form such as pto_tadds");   \
    PTO_SAME_DTYPE3_(op, dst, a, b);                                                               \
    types##ONLY_(op, dst, a);                                                                      \
    PTO_VECTOR3_(op, dst, a, b)
#define PTO_ALIKE3_(op, types, dst, a, b)                                                          \
    PTO_TYPED3_(op, types, dst, a, b);                                                             \
    PTO_SAME_SHAPE3_(op, dst, a, b)

PTO_INLINE_ pto_source_ pto_no_source_(void)
{
    pto_source_ none;
    none.data = 0;
    none.row_step = 0;
    none.bits = 0;
    none.form = PTO_EVERYWHERE_;
    none.dtype = 0;
    return none;
}

PTO_INLINE_ pto_plan_ pto_start_plan_(pto_site_ site, pto_operand_ dst)
{
    const pto_plan_ plan = {site,  dst,  pto_no_source_(), pto_no_source_(), pto_no_source_(),
                            false, false};
    return plan;
}

PTO_INLINE_ bool pto_enlist_(const pto_plan_ *plan, pto_source_ *slot, const pto_operand_ *t,
                             int form)
{
    slot->data = t->data;
    slot->row_step = t->row_step;
    slot->form = form;
    return pto_check_same_or_apart_(plan->site, &plan->dst, t);
}

/* The source whose region the result takes. */
PTO_INLINE_ bool pto_lead_(pto_plan_ *plan, pto_source_ *slot, pto_operand_ t)
{
    return pto_read_region_(plan->site, &t) &&
           pto_take_result_(plan->site, &plan->dst, t.rows, t.cols) &&
           pto_enlist_(plan, slot, &t, PTO_PER_ELEMENT_);
}

/* The same for an x that may be narrower than the destination. */
PTO_INLINE_ bool pto_lead_as_(pto_plan_ *plan, pto_operand_ t, int dtype)
{
    plan->x.dtype = t.size == plan->dst.size ? 0 : dtype;
    return pto_lead_(plan, &plan->x, t);
}

PTO_INLINE_ bool pto_follow_(const pto_plan_ *plan, pto_source_ *slot, pto_operand_ t)
{
    return pto_read_alike_(plan->site, &plan->dst, &t) &&
           pto_enlist_(plan, slot, &t, PTO_PER_ELEMENT_);
}

PTO_INLINE_ bool pto_fix_(const pto_plan_ *plan, pto_source_ *slot, pto_scalar_ s)
{
    slot->bits = s.bits;
    return pto_check_scalar_(plan->site, s);
}

PTO_INLINE_ bool pto_runs_on_(const pto_source_ *s, int64_t row_bytes)
{
    return s->form == PTO_EVERYWHERE_ ||
           (s->form == PTO_PER_ELEMENT_ && s->row_step * (s->dtype ? 2 : 1) == row_bytes);
}

/* Whether all rows follow one another, in the destination and in each source. */
PTO_INLINE_ bool pto_is_one_run_(const pto_plan_ *plan, int64_t cols)
{
    const int64_t bytes = cols * plan->dst.size;
    return plan->dst.row_step == bytes && pto_runs_on_(&plan->x, bytes) &&
           pto_runs_on_(&plan->y, bytes) && pto_runs_on_(&plan->z, bytes);
}

PTO_INLINE_ pto_job_ pto_job_for_(const pto_plan_ *plan, int64_t rows, int64_t cols, bool join)
{
    pto_job_ job = {plan->dst.data,
                    plan->dst.row_step,
                    (ptrdiff_t)(join ? 1 : rows),
                    (ptrdiff_t)(join ? rows * cols : cols),
                    plan->x,
                    plan->y,
                    plan->z,
                    plan->in_order};
    if (plan->upwards) {
        job.data += (rows - 1) * job.row_step;
        job.x.data += (rows - 1) * job.x.row_step;
        job.y.data += (rows - 1) * job.y.row_step;
        job.row_step = -job.row_step;
        job.x.row_step = -job.x.row_step;
        job.y.row_step = -job.y.row_step;
    }
    return job;
}

/* For a loop that is inlined. */
PTO_INLINE_ pto_job_ pto_job_of_(const pto_plan_ *plan, int64_t rows, int64_t cols)
{
    return pto_job_for_(plan, rows, cols, pto_rows_join_(cols, pto_is_one_run_(plan, cols)));
}

#endif
