/* Elementwise ops with a row or a column for one source. The arguments are as in elementwise.h. */
#ifndef PTO_OPS_BROADCAST_H_
#define PTO_OPS_BROADCAST_H_

#include "plan.h"

#define PTO_ROW_EXPAND_(op, types, family, which, dst, a, b)                                       \
    do {                                                                                           \
        PTO_ASSERT_POINTWISE2_TYPES_(op, types, dst, a, b);                                        \
        PTO_ASSERT_(PTO_TAKES_COLUMN_(dst, a, b) || PTO_TAKES_COLUMN_(dst, b, a), op               \
                    ": " #dst ", " #a " and " #b " do not fit; give one source the shape of " #dst \
                    ", and the other its rows and one column");                                    \
        pto_plan_ pto_op_ = PTO_START_PLAN_(op, dst);                                              \
        PTO_RUN_PLAN_(pto_op_, pto_plan_row_expand_(&pto_op_, PTO_OPERAND_(a), PTO_OPERAND_(b)),   \
                      PTO_BY_##types(family, PTO_DTYPE_(dst), (which, &pto_op_)));                 \
    } while (0)
#define PTO_TAKES_COLUMN_(dst, whole, column)                                                      \
    (PTO_SHAPES_MATCH_(dst, whole) && PTO_CAN_MATCH_(dst, rows_, column, rows_) &&                 \
     PTO_CAN_MATCH_(whole, rows_, column, rows_) && PTO_CAN_HAVE_(column, cols_, 1))

#define PTO_COL_EXPAND_(op, types, family, which, dst, a, b)                                       \
    do {                                                                                           \
        PTO_ASSERT_POINTWISE2_TYPES_(op, types, dst, a, b);                                        \
        PTO_ASSERT_(PTO_CAN_MATCH_(a, cols_, b, cols_) &&                                          \
                        (PTO_ROWS(a) == 1 && PTO_ROWS(b) > 1 ? PTO_SHAPES_MATCH_(dst, b)           \
                                                             : PTO_SHAPES_MATCH_(dst, a)),         \
                    op ": " #dst ", " #a " and " #b                                                \
                       " do not fit; give one source the shape of " #dst                           \
                       ", and the other its columns and one row");                                 \
        PTO_ASSERT_(!(PTO_KIND_(b) & PTO_FRAGMENT_KIND_) || PTO_ROWS(a) == 1 || PTO_ROWS(b) == 1,  \
                    op ": " #b " is a fragment that is broadcast; declare it with one row");       \
        pto_plan_ pto_op_ = PTO_START_PLAN_(op, dst);                                              \
        PTO_RUN_PLAN_(pto_op_, pto_plan_col_expand_(&pto_op_, PTO_OPERAND_(a), PTO_OPERAND_(b)),   \
                      PTO_BY_##types(family, PTO_DTYPE_(dst), (which, &pto_op_)));                 \
    } while (0)

PTO_INLINE_ bool pto_plan_row_expand_(pto_plan_ *plan, pto_operand_ a, pto_operand_ b)
{
    if (!pto_read_region_(plan->site, &a) || !pto_read_region_(plan->site, &b))
        return false;
    const bool a_is_column = b.max_cols > 1 && (a.max_cols == 1 || b.cols != 1);
    const int64_t cols = a_is_column ? b.cols : a.cols;
    PTO_REQUIRE_(plan->site,
                 a.rows == b.rows && ((a_is_column ? a.cols : b.cols) == 1 || !a.rows || !cols),
                 "the sources are %ldx%ld and %ldx%ld; one must be a column with the other's rows",
                 a.rows, a.cols, b.rows, b.cols);
    if (PTO_SIMT_ && cols > 1 &&
        (a_is_column ? pto_same_data_(&plan->dst, &a) : pto_same_data_(&plan->dst, &b)))
        plan->order = PTO_FIRST_COL_LAST_;
    return pto_prepare_dst_(plan->site, &plan->dst, a.rows, cols) &&
           pto_bind_source_(plan, &plan->x, &a, a_is_column ? PTO_PER_ROW_ : PTO_PER_ELEMENT_) &&
           pto_bind_source_(plan, &plan->y, &b, a_is_column ? PTO_PER_ELEMENT_ : PTO_PER_ROW_);
}

PTO_INLINE_ bool pto_plan_shared_row_(pto_plan_ *plan, pto_source_ *whole_slot, pto_operand_ whole,
                                      pto_source_ *row_slot, pto_operand_ row)
{
    const pto_operand_ *dst = &plan->dst;
    if (!pto_bind_first_(plan, whole_slot, whole) || !pto_read_region_(plan->site, &row))
        return false;
    PTO_REQUIRE_(plan->site, row.cols == dst->cols && (row.rows > 0 || pto_is_empty_(dst)),
                 "the %ldx%ld source has no row of the width of the %ldx%ld one", row.rows,
                 row.cols, dst->rows, dst->cols);
    PTO_REQUIRE_(plan->site, dst->rows != 1 || row.rows <= 1,
                 "the first source has one row and the second %ld; to make the first the shared "
                 "row, give it a capacity of one row",
                 row.rows);
    /* If the row is the destination's first, that is written last. */
    const bool can_alias = (dst->kind | row.kind) & PTO_VIEW_KIND_ || dst->max_rows == row.max_rows;
    plan->upwards = can_alias && pto_same_data_(dst, &row) && dst->rows > 1 && dst->cols > 0;
    plan->order = PTO_SIMT_ && plan->upwards ? PTO_LAST_ROW_LAST_ : PTO_ANY_ORDER_;
    if (!pto_bind_source_(plan, row_slot, &row, PTO_PER_ELEMENT_))
        return false;
    row_slot->row_stride_bytes = 0;
    return true;
}

PTO_INLINE_ bool pto_plan_col_expand_(pto_plan_ *plan, pto_operand_ a, pto_operand_ b)
{
    if (a.max_rows == 1 && b.max_rows > 1)
        return pto_plan_shared_row_(plan, &plan->y, b, &plan->x, a);
    return pto_plan_shared_row_(plan, &plan->x, a, &plan->y, b);
}

#endif
