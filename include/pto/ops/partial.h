/* The partial ops, whose sources may differ in region: their checks and dispatch. Each works on the
 * part that both sources have, and copies the rest from the larger. */
#ifndef PTO_OPS_PARTIAL_H_
#define PTO_OPS_PARTIAL_H_

#include "../kernel/copy_part.h"
#include "../kernel/elementwise/family/arithmetic.h"
#include "../kernel/sort/choose.h"
#include "plan.h"

#define PTO_ASSERT_PARTIAL_SHAPES_(op, dst, a, b)                                                  \
    PTO_ASSERT_((PTO_SHAPES_MATCH_(dst, a) && PTO_CAN_LIE_IN_(b, dst)) ||                          \
                    (PTO_SHAPES_MATCH_(dst, b) && PTO_CAN_LIE_IN_(a, dst)),                        \
                op ": " #a " and " #b " do not fit " #dst                                          \
                   "; give one of them its shape, and the other no more")
#define PTO_CAN_LIE_IN_(part, whole)                                                               \
    (!PTO_IS_FIXED_(part) ||                                                                       \
     (PTO_ROWS(part) <= PTO_ROWS(whole) && PTO_COLS(part) <= PTO_COLS(whole)))

#define PTO_CHOICE_OF_(dst, a, b)                                                                  \
    pto_make_choice_(PTO_OPERAND_(dst), PTO_OPERAND_(a), PTO_OPERAND_(b))

#define PTO_PARTIAL_(op, formula, result, a, b)                                                    \
    do {                                                                                           \
        PTO_ASSERT_BINARY_TYPES_(op, ANY_, result, a, b);                                          \
        PTO_ASSERT_PARTIAL_SHAPES_(op, result, a, b);                                              \
        pto_choice_ pto_tiles_ = PTO_CHOICE_OF_(result, a, b);                                     \
        pto_plan_ pto_op_ = pto_start_plan_(PTO_SITE_(op), pto_tiles_.dst);                        \
        PTO_RUN_(pto_finish_(                                                                      \
            &pto_tiles_.dst,                                                                       \
            pto_plan_partial_(&pto_op_, &pto_tiles_) &&                                            \
                PTO_BY_DTYPE_(pto_map_arithmetic_, PTO_DTYPE_(result), (formula, &pto_op_))));     \
    } while (0)

#define PTO_PARTIAL_ARG_(op, largest, dst, a, b, x, xa, xb)                                        \
    do {                                                                                           \
        PTO_ASSERT_BINARY_TYPES_(op, ANY_, dst, a, b);                                             \
        PTO_ASSERT_BINARY_TYPES_(op, INTEGER_, x, xa, xb);                                         \
        PTO_ASSERT_PARTIAL_SHAPES_(op, dst, a, b);                                                 \
        PTO_ASSERT_SAME_SHAPE_(op, "the values and their indices",                                 \
                               PTO_SHAPES_MATCH_(dst, x) && PTO_SHAPES_MATCH_(a, xa) &&            \
                                   PTO_SHAPES_MATCH_(b, xb));                                      \
        pto_choice_ pto_values_ = PTO_CHOICE_OF_(dst, a, b),                                       \
                    pto_indices_ = PTO_CHOICE_OF_(x, xa, xb);                                      \
        PTO_RUN_(pto_tpartarg_(PTO_SITE_(op), pto_order_of_((int)PTO_DTYPE_(dst), largest),        \
                               &pto_values_, &pto_indices_));                                      \
    } while (0)

PTO_INLINE_ pto_choice_ pto_make_choice_(pto_operand_ dst, pto_operand_ a, pto_operand_ b)
{
    const pto_choice_ choice = {dst, a, b};
    return choice;
}

PTO_INLINE_ bool pto_covers_(const pto_operand_ *whole, const pto_operand_ *part)
{
    return whole->rows >= part->rows && whole->cols >= part->cols;
}

PTO_INLINE_ bool pto_check_partial_(pto_site_ site, pto_choice_ *t)
{
    if (!pto_read_region_(site, &t->a) || !pto_read_region_(site, &t->b))
        return false;
    const bool a_covers = pto_covers_(&t->a, &t->b);
    PTO_REQUIRE_(site, a_covers || pto_covers_(&t->b, &t->a),
                 "neither source's valid region holds the other's: %ldx%ld and %ldx%ld", t->a.rows,
                 t->a.cols, t->b.rows, t->b.cols);
    return pto_prepare_dst_(site, &t->dst, a_covers ? t->a.rows : t->b.rows,
                            a_covers ? t->a.cols : t->b.cols) &&
           pto_check_same_or_disjoint_(site, &t->dst, &t->a) &&
           pto_check_same_or_disjoint_(site, &t->dst, &t->b);
}

/* Copies the rectangle from (row, col) to just before (end_row, the last column). */
PTO_INLINE_ void pto_copy_corner_(const pto_operand_ *dst, const pto_operand_ *src, int64_t row,
                                  int64_t col, int64_t end_row)
{
    if (row < end_row && col < dst->cols && dst->data != src->data)
        PTO_BY_SIZE_(pto_move_strided_, dst->size,
                     (pto_address_(dst, (ptrdiff_t)row, (ptrdiff_t)col), dst->row_stride_bytes,
                      dst->size,
                      (PTO_LOCAL const char *)pto_address_(src, (ptrdiff_t)row, (ptrdiff_t)col),
                      src->row_stride_bytes, dst->size, (ptrdiff_t)(end_row - row),
                      (ptrdiff_t)(dst->cols - col)));
}

/* Copies what only one source has, and returns the region that both have. */
PTO_INLINE_ pto_position_ pto_copy_unshared_(const pto_choice_ *t)
{
    const pto_position_ shared =
        pto_position_at_(pto_min_(t->a.rows, t->b.rows), pto_min_(t->a.cols, t->b.cols));
    const pto_operand_ larger = pto_covers_(&t->a, &t->b) ? t->a : t->b;
    pto_copy_corner_(&t->dst, &larger, 0, shared.col, shared.row);
    pto_copy_corner_(&t->dst, &larger, shared.row, 0, t->dst.rows);
    return shared;
}

/* Leaves a plan for an elementwise loop over the region that both sources have. */
PTO_INLINE_ bool pto_plan_partial_(pto_plan_ *plan, pto_choice_ *t)
{
    if (!pto_check_partial_(plan->site, t))
        return false;
    const pto_position_ shared = pto_copy_unshared_(t);
    plan->dst.rows = shared.row;
    plan->dst.cols = shared.col;
    return pto_bind_source_(plan, &plan->x, &t->a, PTO_PER_ELEMENT_) &&
           pto_bind_source_(plan, &plan->y, &t->b, PTO_PER_ELEMENT_);
}

PTO_INLINE_ bool pto_check_apart_(pto_site_ site, const pto_operand_ *dst, const pto_choice_ *t)
{
    return pto_check_disjoint_(site, dst, &t->a) && pto_check_disjoint_(site, dst, &t->b);
}

PTO_INLINE_ bool pto_tpartarg_(pto_site_ site, pto_order_ order, pto_choice_ *values,
                               pto_choice_ *indices)
{
    const bool ok =
        pto_check_partial_(site, values) && pto_read_same_region_(site, &values->a, &indices->a) &&
        pto_read_same_region_(site, &values->b, &indices->b) && pto_check_partial_(site, indices) &&
        pto_check_disjoint_(site, &values->dst, &indices->dst) &&
        pto_check_apart_(site, &values->dst, indices) &&
        pto_check_apart_(site, &indices->dst, values);
    if (ok) {
        const pto_position_ shared = pto_copy_unshared_(values);
        pto_copy_unshared_(indices);
        pto_choose_better_(order, values, indices, shared.row, shared.col);
    }
    return pto_finish_(&values->dst, pto_finish_(&indices->dst, ok));
}

#endif
