/* Products of MX matrices: their checks and dispatch. */
#ifndef PTO_OPS_MATMUL_MX_H_
#define PTO_OPS_MATMUL_MX_H_

#include "../kernel/quant/product.h"
#include "quant.h"

/* The forms, which combine with `|`. */
enum { PTO_MX_NT_ = 1, PTO_MX_ONE_ROW_ = 2, PTO_MX_ACC_ = 4, PTO_MX_BIAS_ = 8 };

#define PTO_ASSERT_MX_FACTOR_(op, t, other_side)                                                   \
    PTO_ASSERT_POINTER_(op, t);                                                                    \
    PTO_ASSERT_ONE_OF_(op, MX_, t);                                                                \
    PTO_ASSERT_ROW_MAJOR_(op, t);                                                                  \
    PTO_ASSERT_(!(PTO_KIND_(t) & (other_side)),                                                    \
                op ": " #t " is in the other factor's location; pass the PTO_LEFT tile first")

#define PTO_ASSERT_MX_SHAPES_(op, form, dst, a, b, depth, width, words)                            \
    PTO_ASSERT_(PTO_CAN_EQUAL_(a, PTO_VALUES_(a), b, depth) &&                                     \
                    PTO_CAN_MATCH_(dst, rows_, a, rows_) &&                                        \
                    PTO_CAN_EQUAL_(dst, PTO_TAG_(dst, cols_), b, width),                           \
                op ": the shapes of " #dst ", " #a " and " #b " do not fit; make them MxN, MxK "   \
                   "and " words ", where a column of e2m1x2 counts as two");                       \
    PTO_ASSERT_(!((form)&PTO_MX_ONE_ROW_) || PTO_CAN_HAVE_(a, rows_, 1),                           \
                op ": " #a " has more than one row; use the pto_tmatmul_mx form")

/* The checks that depend on how b lies. */
#define PTO_ASSERT_MX_KN_(op, form, dst, a, b, sb)                                                 \
    PTO_ASSERT_MX_SHAPES_(op, form, dst, a, b, PTO_TAG_(b, rows_), PTO_VALUES_(b), "KxN");         \
    PTO_ASSERT_POINTER_(op, sb);                                                                   \
    PTO_ASSERT_ONE_OF_(op, E8M0_, sb);                                                             \
    PTO_ASSERT_ROW_MAJOR_(op, sb);                                                                 \
    PTO_ASSERT_(PTO_CAN_EQUAL_(sb, PTO_TAG_(sb, rows_), b, PTO_BLOCKS_(PTO_TAG_(b, rows_))) &&     \
                    PTO_CAN_EQUAL_(sb, PTO_TAG_(sb, cols_), b, PTO_VALUES_(b)),                    \
                op ": " #sb " has the wrong shape; give it a row for each 32 of " #b               \
                   ", and a column for each of its values")
#define PTO_ASSERT_MX_NK_(op, form, dst, a, b, sb)                                                 \
    PTO_ASSERT_MX_SHAPES_(op, form, dst, a, b, PTO_VALUES_(b), PTO_TAG_(b, rows_), "NxK");         \
    PTO_ASSERT_PER_BLOCK_(op, sb, E8M0_, b)
#define PTO_MX_FORM_KN_ 0
#define PTO_MX_FORM_NK_ PTO_MX_NT_

/* `addend` is a pto_typed_. */
#define PTO_MULTIPLY_MX_(op, order, form, dst, a, sa, b, sb, addend)                               \
    do {                                                                                           \
        PTO_ASSERT_WRITABLE_(op, dst);                                                             \
        PTO_ASSERT_ONE_OF_(op, F32_, dst);                                                         \
        PTO_ASSERT_VECTOR1_(op, dst);                                                              \
        PTO_ASSERT_MX_FACTOR_(op, a, PTO_RIGHT);                                                   \
        PTO_ASSERT_MX_FACTOR_(op, b, PTO_LEFT);                                                    \
        PTO_ASSERT_PER_BLOCK_(op, sa, E8M0_, a);                                                   \
        PTO_ASSERT_MX_##order(op, form, dst, a, b, sb);                                            \
        PTO_RUN_(pto_tmatmul_mx_(PTO_SITE_(op), (form) | PTO_MX_FORM_##order, PTO_TYPED_(dst),     \
                                 PTO_TYPED_(a), PTO_TYPED_(sa), PTO_TYPED_(b), PTO_TYPED_(sb),     \
                                 addend));                                                         \
    } while (0)

#define PTO_MULTIPLY_ADD_MX_(op, order, form, dst, a, sa, b, sb, c)                                \
    do {                                                                                           \
        PTO_ASSERT_POINTER_(op, c);                                                                \
        PTO_ASSERT_ONE_OF_(op, F32_, c);                                                           \
        PTO_ASSERT_ROW_MAJOR_(op, c);                                                              \
        PTO_ASSERT_SAME_COLS_(op, dst, c);                                                         \
        PTO_ASSERT_((form)&PTO_MX_BIAS_ || PTO_CAN_MATCH_(dst, rows_, c, rows_), op                \
                    ": " #dst " and " #c " differ in height; to add a row, use the _bias form");   \
        PTO_MULTIPLY_MX_(op, order, form, dst, a, sa, b, sb, PTO_TYPED_(c));                       \
    } while (0)

PTO_INLINE_ bool pto_check_mx_addend_(pto_site_ site, int form, const pto_operand_ *dst,
                                      pto_operand_ *c)
{
    if (!pto_read_region_(site, c))
        return false;
    PTO_REQUIRE_(site,
                 c->cols == dst->cols && (form & PTO_MX_ACC_ ? c->rows == dst->rows
                                                             : c->rows > 0 || pto_is_empty_(dst)),
                 "the product is %ldx%ld, but the tile or bias to add is %ldx%ld", dst->rows,
                 dst->cols, c->rows, c->cols);
    return form & PTO_MX_ACC_ ? pto_check_same_or_disjoint_(site, dst, c)
                              : pto_check_disjoint_(site, dst, c);
}

PTO_INLINE_ bool pto_check_mx_product_(pto_site_ site, int form, pto_operand_ *dst, pto_typed_ *a,
                                       pto_operand_ *sa, pto_typed_ *b, pto_operand_ *sb)
{
    if (!pto_read_region_(site, &a->t) || !pto_read_region_(site, &b->t))
        return false;
    const bool transposed = form & PTO_MX_NT_;
    const int64_t depth = pto_row_values_(a), blocks = pto_blocks_for_(depth);
    const int64_t b_depth = transposed ? pto_row_values_(b) : b->t.rows,
                  cols = transposed ? b->t.rows : pto_row_values_(b);
    PTO_REQUIRE_(site, depth == b_depth,
                 "the sources hold %ldx%ld and %ldx%ld values, so K is both %ld and %ld", a->t.rows,
                 depth, b->t.rows, pto_row_values_(b), depth, b_depth);
    PTO_REQUIRE_(site, !(form & PTO_MX_ONE_ROW_) || a->t.rows <= 1,
                 "the vector has %ld rows, not one", a->t.rows);
    return pto_prepare_dst_(site, dst, a->t.rows, cols) &&
           pto_check_scales_(site, dst, sa, a->t.rows, blocks) &&
           pto_check_scales_(site, dst, sb, transposed ? cols : blocks,
                             transposed ? blocks : cols) &&
           pto_check_disjoint_(site, dst, &a->t) && pto_check_disjoint_(site, dst, &b->t);
}

PTO_INLINE_ bool pto_tmatmul_mx_(pto_site_ site, int form, pto_typed_ dst, pto_typed_ a,
                                 pto_typed_ sa, pto_typed_ b, pto_typed_ sb, pto_typed_ c)
{
    const bool ok = pto_check_mx_product_(site, form, &dst.t, &a, &sa.t, &b, &sb.t) &&
                    (!c.dtype || pto_check_mx_addend_(site, form, &dst.t, &c.t));
    if (form & PTO_MX_BIAS_)
        c.t.row_stride_bytes = 0;
    const pto_mx_product_ p = {pto_rows_of_(&dst.t, dst.dtype),
                               pto_rows_of_(&c.t, c.dtype),
                               {pto_rows_of_(&a.t, a.dtype), pto_rows_of_(&sa.t, sa.dtype)},
                               {pto_rows_of_(&b.t, b.dtype), pto_rows_of_(&sb.t, sb.dtype)},
                               dst.t.rows,
                               dst.t.cols,
                               pto_row_values_(&a),
                               (form & PTO_MX_NT_) != 0};
    return pto_finish_(&dst.t, ok && pto_multiply_mx_(&p));
}

#endif
