/* The checks of ops that work element by element. Each pto_bind_* checks one operand and records it
 * in the plan. */
#ifndef PTO_OPS_PLAN_H_
#define PTO_OPS_PLAN_H_

#include "../core/check/footprint.h"
#include "../core/check/static.h"
#include "../core/scalar.h"
#include "../kernel/elementwise/job.h"

#define PTO_START_PLAN_(op, result) pto_start_plan_(PTO_SITE_(op), PTO_OPERAND_(result))

/* `binds` is the calls of pto_bind_*, joined by &&. If they all pass, `loop` runs. */
#define PTO_RUN_PLAN_(plan, binds, loop) PTO_RUN_(pto_finish_(&(plan).dst, (binds) && (loop)))
#define PTO_RUN_PLAN_WITH_BARRIERS_(plan, binds, loop)                                             \
    PTO_RUN_(pto_finish_(&(plan).dst, PTO_CHECK_THEN_(binds, (plan).dst, loop)))

/* `types` is ANY_, FLOAT_ or INTEGER_. The POINTWISE forms also take fragments. */
#define PTO_ASSERT_UNARY_(op, types, dst, a)                                                       \
    PTO_ASSERT_POINTWISE1_(op, types, dst, a);                                                     \
    PTO_ASSERT_NO_FRAGMENT_(op, #dst " and " #a, PTO_KIND_(dst) | PTO_KIND_(a))
#define PTO_ASSERT_BINARY_TYPES_(op, types, dst, a, b)                                             \
    PTO_ASSERT_POINTWISE2_TYPES_(op, types, dst, a, b);                                            \
    PTO_ASSERT_NO_FRAGMENT_(op, #dst ", " #a " and " #b,                                           \
                            PTO_KIND_(dst) | PTO_KIND_(a) | PTO_KIND_(b))
#define PTO_ASSERT_BINARY_(op, types, dst, a, b)                                                   \
    PTO_ASSERT_BINARY_TYPES_(op, types, dst, a, b);                                                \
    PTO_ASSERT_SAME_SHAPE3_(op, dst, a, b)
#define PTO_ASSERT_POINTWISE1_(op, types, dst, a)                                                  \
    PTO_ASSERT_WRITABLE_(op, dst);                                                                 \
    PTO_ASSERT_POINTER_(op, a);                                                                    \
    PTO_ASSERT_SAME_DTYPE2_(op, dst, a);                                                           \
    PTO_ASSERT_##types(op, dst, a);                                                                \
    PTO_ASSERT_VECTOR_OR_FRAGMENT2_(op, dst, a);                                                   \
    PTO_ASSERT_SAME_SHAPE2_(op, dst, a)
#define PTO_ASSERT_POINTWISE2_TYPES_(op, types, dst, a, b)                                         \
    PTO_ASSERT_WRITABLE_(op, dst);                                                                 \
    PTO_ASSERT_POINTER_(op, a);                                                                    \
    PTO_ASSERT_(PTO_IS_POINTER_(b),                                                                \
                PTO_POINTER_MESSAGE_(op, b) ", and numbers to a scalar form such as pto_tadds");   \
    PTO_ASSERT_SAME_DTYPE3_(op, dst, a, b);                                                        \
    PTO_ASSERT_##types(op, dst, a);                                                                \
    PTO_ASSERT_VECTOR_OR_FRAGMENT_(op, #dst ", " #a " and " #b,                                    \
                                   PTO_KIND_(dst) | PTO_KIND_(a) | PTO_KIND_(b))
#define PTO_ASSERT_POINTWISE2_(op, types, dst, a, b)                                               \
    PTO_ASSERT_POINTWISE2_TYPES_(op, types, dst, a, b);                                            \
    PTO_ASSERT_SAME_SHAPE3_(op, dst, a, b)

PTO_INLINE_ pto_source_ pto_no_source_(void)
{
    pto_source_ none;
    none.data = 0;
    none.row_stride_bytes = 0;
    none.bits = 0;
    none.form = PTO_ONE_VALUE_;
    none.dtype = 0;
    PTO_IF_CUDA_(none.kind = 0; none.spread = {};)
    return none;
}

PTO_INLINE_ pto_plan_ pto_start_plan_(pto_site_ site, pto_operand_ dst)
{
    const pto_plan_ plan = {
        site, dst, pto_no_source_(), pto_no_source_(), pto_no_source_(), PTO_ANY_ORDER_, false};
    return plan;
}

PTO_INLINE_ bool pto_bind_source_(const pto_plan_ *plan, pto_source_ *slot, const pto_operand_ *t,
                                  int form)
{
    slot->data = t->data;
    slot->row_stride_bytes = t->row_stride_bytes;
    slot->form = form;
    PTO_IF_CUDA_(slot->kind = t->kind; slot->spread = pto_spread_of_(t);)
    return pto_check_same_or_disjoint_(plan->site, &plan->dst, t);
}

/* The first source, whose region becomes the result's. */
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

/* For an op that also reads its destination. */
PTO_INLINE_ bool pto_bind_result_(const pto_plan_ *plan, pto_source_ *slot)
{
    return pto_bind_same_shape_(plan, slot, plan->dst);
}

PTO_INLINE_ bool pto_bind_scalar_(const pto_plan_ *plan, pto_source_ *slot, pto_scalar_ s)
{
    slot->bits = s.bits;
    return pto_check_scalar_(plan->site, s);
}

#endif
