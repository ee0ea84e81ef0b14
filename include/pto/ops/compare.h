/* Comparisons, as masks or as lists of columns. */
#ifndef PTO_OPS_COMPARE_H_
#define PTO_OPS_COMPARE_H_

#include "../core/modes.h"
#include "../kernel/elementwise/mask.h"
#include "../kernel/index/indices.h"
#include "elementwise.h"

#define PTO_COMPARE_(op, m, a, mode, second)                                                       \
    PTO_ASSERT_WRITABLE_(op, m);                                                                   \
    PTO_ASSERT_POINTER_(op, a);                                                                    \
    PTO_ASSERT_MASK_FOR_(op, m, a);                                                                \
    PTO_ASSERT_INTEGER_ARGUMENT_(op, "comparison", mode);                                          \
    pto_operand_ pto_mask_ = PTO_OPERAND_(m);                                                      \
    pto_plan_ pto_op_ = pto_start_plan_(PTO_SITE_(op), PTO_OPERAND_(a));                           \
    PTO_RUN_(pto_finish_(&pto_mask_, pto_plan_compare_(&pto_op_, &pto_mask_) && (second) &&        \
                                         PTO_BY_DTYPE_(pto_compare_, PTO_DTYPE_(a),                \
                                                       ((int)(mode), &pto_op_, &pto_mask_))))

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

PTO_INLINE_ bool pto_plan_matches_(pto_plan_ *plan, pto_operand_ *x, pto_operand_ *counts)
{
    const pto_operand_ *a = &plan->dst;
    return pto_read_region_(plan->site, &plan->dst) &&
           pto_prepare_dst_(plan->site, x, a->rows, a->cols) &&
           pto_prepare_dst_(plan->site, counts, a->rows, 1) &&
           pto_check_disjoint_(plan->site, x, a) && pto_check_disjoint_(plan->site, counts, a) &&
           pto_check_disjoint_(plan->site, counts, x);
}

#define PTO_BODY_ "../../kernel/elementwise/compare.inc"
#include "../core/instantiate/each_dtype.h"

#endif
