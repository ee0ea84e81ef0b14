/* Comparisons: their checks and dispatch. */
#ifndef PTO_OPS_COMPARE_H_
#define PTO_OPS_COMPARE_H_

#include "../core/modes.h"
#include "../kernel/elementwise/compare.h"
#include "indices.h"
#include "mask.h"
#include "plan.h"

/* `bind` checks the second source, a tile or a scalar, and makes it y. */
#define PTO_COMPARE_(op, m, a, mode, bind, second)                                                 \
    PTO_ASSERT_WRITABLE_(op, m);                                                                   \
    PTO_ASSERT_POINTER_(op, a);                                                                    \
    PTO_ASSERT_ARITHMETIC_(op, a);                                                                 \
    PTO_ASSERT_MASK_FOR_(op, m, a);                                                                \
    PTO_ASSERT_INTEGER_ARGUMENT_(op, "comparison", mode);                                          \
    pto_operand_ pto_mask_ = PTO_OPERAND_(m);                                                      \
    pto_plan_ pto_op_ = PTO_START_PLAN_(op, a);                                                    \
    const int pto_mode_ = (int)(mode);                                                             \
    PTO_RUN_(pto_finish_(&pto_mask_, pto_plan_compare_(&pto_op_, &pto_mask_) &&                    \
                                         bind(&pto_op_, &pto_mask_, second) &&                     \
                                         pto_check_comparison_(pto_op_.site, pto_mode_) &&         \
                                         PTO_BY_DTYPE_(pto_compare_, PTO_DTYPE_(a),                \
                                                       (pto_mode_, &pto_op_, &pto_mask_))))

/* The plan's `dst` is the first source: it has the region to go over. */
PTO_INLINE_ bool pto_plan_compare_(pto_plan_ *plan, pto_operand_ *mask)
{
    return pto_read_region_(plan->site, &plan->dst) &&
           pto_prepare_dst_(plan->site, mask, plan->dst.rows, pto_mask_bytes_(plan->dst.cols)) &&
           pto_check_disjoint_(plan->site, mask, &plan->dst);
}

PTO_INLINE_ bool pto_compare_with_(pto_plan_ *plan, const pto_operand_ *mask, pto_operand_ b)
{
    plan->y.data = b.data;
    plan->y.row_stride_bytes = b.row_stride_bytes;
    plan->y.form = PTO_PER_ELEMENT_;
    return pto_read_same_region_(plan->site, &plan->dst, &b) &&
           pto_check_disjoint_(plan->site, mask, &b);
}

PTO_INLINE_ bool pto_compare_with_scalar_(pto_plan_ *plan, const pto_operand_ *mask, pto_scalar_ s)
{
    (void)mask;
    return pto_bind_scalar_(plan, &plan->y, s);
}

PTO_INLINE_ bool pto_plan_matches_(pto_plan_ *plan, pto_operand_ *x, pto_operand_ *counts)
{
    const pto_operand_ *a = &plan->dst;
    return pto_read_region_(plan->site, &plan->dst) &&
           pto_prepare_dst_(plan->site, x, a->rows, a->cols) &&
           pto_prepare_dst_(plan->site, counts, a->rows, 1) &&
           pto_check_disjoint_(plan->site, x, a) && pto_check_disjoint_(plan->site, counts, a) &&
           pto_check_disjoint_(plan->site, counts, x);
}

#endif
