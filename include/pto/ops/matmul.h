/* Matrix products: their checks and dispatch. */
#ifndef PTO_OPS_MATMUL_H_
#define PTO_OPS_MATMUL_H_

#include "../core/check/footprint.h"
#include "../core/check/static.h"
#include "../core/tuning.h"
#include "../kernel/backend.h"
#include PTO_MATMUL_KERNELS_

/* `b_depth` is the axis of b that is summed over, and `b_width` the other. */
#define PTO_ASSERT_FACTORS_(op, dst, a, b, b_depth, b_width)                                       \
    PTO_ASSERT_WRITABLE_(op, dst);                                                                 \
    PTO_ASSERT_POINTER_(op, a);                                                                    \
    PTO_ASSERT_POINTER_(op, b);                                                                    \
    PTO_ASSERT_(                                                                                   \
        !PTO_IS_STORAGE_ID_(PTO_DTYPE_(b)),                                                        \
        op ": " #b                                                                                 \
           " has a dtype that needs scales; use pto_tmatmul_block for i4x2, or pto_tmatmul_mx");   \
    PTO_ASSERT_(                                                                                   \
        PTO_IS_STORAGE_ID_(PTO_DTYPE_(b)) || PTO_ARE_FACTORS_(PTO_DTYPE_(a), PTO_DTYPE_(b)),       \
        op ": " #a " and " #b " differ in dtype; declare them with one dtype, or the first "       \
           "as f32 with f16 or bf16, or as u8 with i8");                                           \
    PTO_ASSERT_(PTO_IS_STORAGE_ID_(PTO_DTYPE_(b)) ||                                               \
                    !PTO_ARE_FACTORS_(PTO_DTYPE_(a), PTO_DTYPE_(b)) ||                             \
                    (int)PTO_DTYPE_(dst) == PTO_PRODUCT_ID_(PTO_DTYPE_(b)),                        \
                op ": " #dst " and " #a " are no pair of dtypes for a product; i8 gives i32, "     \
                   "f16, bf16 and f32 give f32, and f64 gives f64");                               \
    PTO_ASSERT_VECTOR_OR_FRAGMENT1_(op, dst);                                                      \
    PTO_ASSERT_(!(PTO_KIND_(b) & PTO_FRAGMENT_KIND_),                                              \
                op ": the right factor " #b " is a fragment; pto_tmov it to a shared tile");       \
    PTO_ASSERT_FRAGMENT_RESULT_(op, dst, a);                                                       \
    PTO_ASSERT_FACTOR_LOCATIONS_(op, a, b);                                                        \
    PTO_ASSERT_(PTO_IS_STORAGE_ID_(PTO_DTYPE_(b)) || (PTO_CAN_MATCH_(a, cols_, b, b_depth) &&      \
                                                      PTO_CAN_MATCH_(dst, rows_, a, rows_) &&      \
                                                      PTO_CAN_MATCH_(dst, cols_, b, b_width)),     \
                op ": the shapes of " #dst ", " #a " and " #b                                      \
                   " do not fit; make them MxN, MxK and " PTO_SHAPE_OF_##b_depth)
#define PTO_ASSERT_FACTOR_LOCATIONS_(op, a, b)                                                     \
    PTO_ASSERT_(!(PTO_KIND_(a) & PTO_RIGHT) && !(PTO_KIND_(b) & PTO_LEFT),                         \
                op ": " #a " or " #b " is in the other's location; pass the PTO_LEFT tile first, " \
                   "and the PTO_RIGHT tile second")
#define PTO_ARE_FACTORS_(a_id, b_id)                                                               \
    ((a_id) == (b_id) || ((int)(a_id) == pto_id_f32_ && PTO_IS_HALF_ID_(b_id)) ||                  \
     ((int)(a_id) == pto_id_u8_ && (int)(b_id) == pto_id_i8_))
#define PTO_ASSERT_FRAGMENT_RESULT_(op, dst, t)                                                    \
    PTO_ASSERT_(!(PTO_KIND_(t) & PTO_FRAGMENT_KIND_) || PTO_KIND_(dst) & PTO_FRAGMENT_KIND_, op    \
                ": " #t " is a fragment, but " #dst " is not; declare it with PTO_FRAGMENT too")
#define PTO_SHAPE_OF_rows_ "KxN"
#define PTO_SHAPE_OF_cols_ "NxK"
#define PTO_PRODUCT_ID_(id)                                                                        \
    ((int)(id) == pto_id_i8_ ? pto_id_i32_                                                         \
     : !PTO_IS_FLOAT_ID_(id) ? 0                                                                   \
     : PTO_IS_HALF_ID_(id)   ? pto_id_f32_                                                         \
                             : (int)(id))

#define PTO_ASSERT_ADDEND_(op, dst, c)                                                             \
    PTO_ASSERT_POINTER_(op, c);                                                                    \
    PTO_ASSERT_SAME_DTYPE2_(op, dst, c);                                                           \
    PTO_ASSERT_VECTOR_OR_FRAGMENT1_(op, c);                                                        \
    PTO_ASSERT_FRAGMENT_RESULT_(op, dst, c);                                                       \
    PTO_ASSERT_SAME_SHAPE2_(op, dst, c)
#define PTO_ASSERT_BIAS_ROW_(op, dst, bias)                                                        \
    PTO_ASSERT_POINTER_(op, bias);                                                                 \
    PTO_ASSERT_SAME_DTYPE2_(op, dst, bias);                                                        \
    PTO_ASSERT_(!(PTO_KIND_(bias) & (PTO_COL_MAJOR | PTO_BOXED)),                                  \
                op ": " #bias " is not row-major; pto_tmov it to a PTO_ROW_MAJOR tile");           \
    PTO_ASSERT_CAN_BROADCAST_(op, bias, rows_, "row");                                             \
    PTO_ASSERT_FRAGMENT_RESULT_(op, dst, bias);                                                    \
    PTO_ASSERT_SAME_COLS_(op, dst, bias)
#define PTO_ASSERT_ONE_ROW_IF_(one_row, op, a)                                                     \
    PTO_ASSERT_(!(one_row) || PTO_CAN_HAVE_(a, rows_, 1),                                          \
                op ": " #a " has more than one row; use the pto_tmatmul form")

/* An op's `form` may also say that a must be one row. */
#define PTO_ONE_ROW_ 2
#define PTO_ROW_BY_MATRIX_ (PTO_BY_MATRIX_ | PTO_ONE_ROW_)
#define PTO_ROW_BY_TRANSPOSE_ (PTO_BY_TRANSPOSE_ | PTO_ONE_ROW_)
#define PTO_ASSERT_ONE_ROW_(op, a) PTO_ASSERT_ONE_ROW_IF_(true, op, a)

/* `bind` checks c and makes it the addend: pto_bind_addend_ for a tile, pto_bind_bias_ for a row.
 */
#define PTO_MULTIPLY_ADD_(op, form, dst, a, b, bind, c)                                            \
    PTO_MULTIPLY_WITH_(op, PTO_TUNED_PRODUCT_(form, dst, a, b), form, dst, a, b, bind, c)
#define PTO_MULTIPLY_WITH_(op, variant, form, dst, a, b, bind, c)                                  \
    const pto_site_ pto_here_ = PTO_SITE_(op);                                                     \
    pto_product_ pto_op_ = pto_start_product_((form) & ~PTO_ONE_ROW_, PTO_OPERAND_(dst),           \
                                              PTO_OPERAND_(a), PTO_OPERAND_(b));                   \
    PTO_RUN_(pto_finish_(&pto_op_.d,                                                               \
                         pto_choose_product_(pto_here_, &pto_op_, variant) &&                      \
                             pto_check_product_(pto_here_, &pto_op_, 1, (form)&PTO_ONE_ROW_) &&    \
                             bind(pto_here_, &pto_op_, PTO_OPERAND_(c)) &&                         \
                             PTO_BY_TABLE_(PTO_FACTOR_TABLE_, f32_, pto_multiply_,                 \
                                           PTO_FACTORS_ID_(a, b), (&pto_op_))))
#define PTO_MULTIPLY_(op, form, dst, a, b)                                                         \
    PTO_MULTIPLY_ADD_(op, form, dst, a, b, PTO_BIND_NOTHING_, dst)
#define PTO_BIND_NOTHING_(...) true

/* Tuning times row-major factors of one dtype, with b as K x N. No row has a K of 0. */
#define PTO_TUNED_PRODUCT_(form, dst, a, b)                                                        \
    PTO_TUNED_WITH_K_(PTO_TMATMUL_DEFAULT, PTO_DTYPE_(b), dst,                                     \
                      (form)&PTO_BY_TRANSPOSE_ || PTO_DTYPE_(a) != PTO_DTYPE_(b) ||                \
                              (PTO_KIND_(a) | PTO_KIND_(b)) & (PTO_COL_MAJOR | PTO_BOXED)          \
                          ? 0                                                                      \
                          : PTO_COLS(a))

/* A product is named for b's dtype, and is `mixed` if a has another. */
#define PTO_MIXED_ 32
#define PTO_FACTORS_ID_(a, b) (PTO_DTYPE_(b) + (PTO_DTYPE_(a) != PTO_DTYPE_(b) ? PTO_MIXED_ : 0))
/* clang-format off */
#define PTO_FACTOR_TABLE_(X, arg)                                                                  \
    PTO_DTYPE_i8_(X, arg)                                                                          \
    PTO_FLOAT_TABLE_(X, arg)                                                                       \
    X(arg, mixed_i8, PTO_MIXED_ + pto_id_i8_, ~)                                                   \
    X(arg, mixed_f16, PTO_MIXED_ + pto_id_f16_, ~)                                                 \
    X(arg, mixed_bf16, PTO_MIXED_ + pto_id_bf16_, ~)
/* clang-format on */

PTO_INLINE_ pto_product_ pto_start_product_(int form, pto_operand_ d, pto_operand_ a,
                                            pto_operand_ b)
{
    const pto_product_ p = {d, a, b, d.data, 0, false, form, PTO_TMATMUL_DEFAULT};
    return p;
}

PTO_INLINE_ bool pto_choose_product_(pto_site_ site, pto_product_ *p, int variant)
{
    p->variant = variant;
    return pto_check_variant_(site, variant, PTO_TMATMUL_DEFAULT, PTO_TMATMUL_END_);
}

/* An element of b holds `b_values` of K. */
PTO_INLINE_ bool pto_check_product_(pto_site_ site, pto_product_ *p, int b_values, bool one_row)
{
    const bool transposed = p->form == PTO_BY_TRANSPOSE_;
    if (!pto_read_region_(site, &p->a) || !pto_read_region_(site, &p->b))
        return false;
    const int64_t depth = (transposed ? p->b.cols : p->b.rows) * b_values;
    PTO_REQUIRE_(site, p->a.cols == depth,
                 "the sources are %ldx%ld and %ldx%ld, so K is both %ld and %ld; b is KxN, but NxK "
                 "in the _nt and _block forms",
                 p->a.rows, p->a.cols, p->b.rows, p->b.cols, p->a.cols, depth);
    PTO_REQUIRE_(site, !one_row || p->a.rows <= 1, "the vector has %ld rows, not one", p->a.rows);
    return pto_prepare_dst_(site, &p->d, p->a.rows, transposed ? p->b.rows : p->b.cols) &&
           pto_check_disjoint_(site, &p->d, &p->a) && pto_check_disjoint_(site, &p->d, &p->b);
}

PTO_INLINE_ bool pto_bind_addend_(pto_site_ site, pto_product_ *p, pto_operand_ c)
{
    if (!pto_read_region_(site, &c))
        return false;
    PTO_REQUIRE_(site, c.rows == p->d.rows && c.cols == p->d.cols,
                 "the product is %ldx%ld, but the tile to add is %ldx%ld", p->d.rows, p->d.cols,
                 c.rows, c.cols);
    p->c = c.data;
    PTO_IF_CUDA_(p->c_kind = c.kind;)
    p->c_stride_bytes = c.row_stride_bytes;
    p->adds = true;
    return pto_check_same_or_disjoint_(site, &p->d, &c);
}

PTO_INLINE_ bool pto_bind_bias_(pto_site_ site, pto_product_ *p, pto_operand_ bias)
{
    if (!pto_read_region_(site, &bias))
        return false;
    PTO_REQUIRE_(site, bias.cols == p->d.cols && (bias.rows > 0 || pto_is_empty_(&p->d)),
                 "the product is %ldx%ld, but the bias is %ldx%ld", p->d.rows, p->d.cols, bias.rows,
                 bias.cols);
    p->c = bias.data;
    PTO_IF_CUDA_(p->c_kind = bias.kind;)
    p->adds = true;
    return pto_check_disjoint_(site, &p->d, &bias);
}

#endif
