/* Fills, selections, triangles and padding: their checks and dispatch. */
#ifndef PTO_OPS_SELECT_H_
#define PTO_OPS_SELECT_H_

#include "../kernel/elementwise/select.h"
#include "mask.h"
#include "plan.h"

#define PTO_ASSERT_NO_PAIRS_(op, t)                                                                \
    PTO_ASSERT_(!PTO_IS_PAIR_ID_(PTO_DTYPE_(t)),                                                   \
                op ": " #t                                                                         \
                   " holds 4-bit pairs, which a diagonal would split; widen it with pto_tcvt")

#define PTO_RUN_SELECT_(plan, rule, result, binds)                                                 \
    PTO_RUN_PLAN_(plan, binds,                                                                     \
                  PTO_BY_WIDTH_(pto_select_by_rule_, PTO_SIZE_(result), (&(rule), &(plan))))

PTO_INLINE_ bool pto_bind_extents_(pto_plan_ *plan, bool given, int64_t rows, int64_t cols)
{
    return pto_prepare_dst_extents_(plan->site, &plan->dst, given, rows, cols);
}

PTO_INLINE_ bool pto_plan_mask_(pto_plan_ *plan, pto_operand_ mask)
{
    const pto_operand_ *dst = &plan->dst;
    if (!pto_read_region_(plan->site, &mask))
        return false;
    PTO_REQUIRE_(plan->site, mask.rows == dst->rows && mask.cols == pto_mask_bytes_(dst->cols),
                 "the mask is %ldx%ld, but %ldx%ld elements need one of %ldx%ld", mask.rows,
                 mask.cols, dst->rows, dst->cols, dst->rows, pto_mask_bytes_(dst->cols));
    plan->z.data = mask.data;
    plan->z.row_stride_bytes = mask.row_stride_bytes;
    return pto_check_disjoint_(plan->site, dst, &mask);
}

PTO_INLINE_ bool pto_plan_triangle_(pto_select_rule_ *rule, int64_t diagonal, bool upper)
{
    const int64_t beyond_any_tile = (int64_t)1 << 32;
    rule->op = upper ? PTO_ABOVE_DIAGONAL_ : PTO_BELOW_DIAGONAL_;
    rule->cols = pto_clamp_(-beyond_any_tile, diagonal, beyond_any_tile);
    return true;
}

PTO_INLINE_ bool pto_plan_padding_(pto_plan_ *plan, pto_select_rule_ *rule, pto_operand_ src)
{
    pto_operand_ *dst = &plan->dst;
    if (!pto_read_region_(plan->site, &src))
        return false;
    PTO_REQUIRE_(plan->site, pto_fits_capacity_(dst, src.rows, src.cols),
                 "the %ldx%ld source does not fit the capacity %ldx%ld", src.rows, src.cols,
                 dst->max_rows, dst->max_cols);
    rule->rows = src.rows;
    rule->cols = src.cols;
    return pto_prepare_dst_(plan->site, dst, dst->max_rows, dst->max_cols) &&
           pto_bind_source_(plan, &plan->x, &src, PTO_PER_ELEMENT_);
}

PTO_INLINE_ bool pto_plan_row_copies_(pto_plan_ *plan, pto_operand_ src, bool has_cols,
                                      int64_t cols)
{
    pto_operand_ *dst = &plan->dst;
    if (!pto_read_region_(plan->site, &src) || !pto_read_dst_region_(plan->site, dst) ||
        !pto_resize_dst_(plan->site, dst, src.rows, has_cols ? cols : dst->cols))
        return false;
    PTO_REQUIRE_(plan->site, src.cols > 0 || pto_is_empty_(dst),
                 "the source is empty (%ldx%ld), so it has no column to fill %ldx%ld with",
                 src.rows, src.cols, dst->rows, dst->cols);
    if (PTO_SIMT_ && pto_same_data_(dst, &src) && dst->cols > 1)
        plan->order = PTO_FIRST_COL_LAST_;
    return pto_bind_source_(plan, &plan->y, &src, PTO_PER_ROW_);
}

PTO_INLINE_ bool pto_plan_count_(const pto_plan_ *plan, pto_select_rule_ *rule, bool descending)
{
    PTO_REQUIRE_(plan->site, plan->dst.rows <= 1, "the destination has %ld rows; this op fills one",
                 plan->dst.rows);
    rule->op = descending ? PTO_COUNT_DOWN_ : PTO_COUNT_UP_;
    return true;
}

#endif
