/* Block-scaled products: their checks and dispatch. */
#ifndef PTO_OPS_MATMUL_BLOCK_H_
#define PTO_OPS_MATMUL_BLOCK_H_

#include "matmul.h"
#include "quant.h"

#define PTO_SET_OF_BLOCK_SCALES_ (1 << pto_id_f16_ | 1 << pto_id_f32_)
#define PTO_NAMES_OF_BLOCK_SCALES_ "f16 or f32"

#define PTO_ASSERT_BLOCK_FACTORS_(op, dst, a, a_id, b, b_scales)                                   \
    PTO_ASSERT_WRITABLE_(op, dst);                                                                 \
    PTO_ASSERT_POINTER_(op, a);                                                                    \
    PTO_ASSERT_POINTER_(op, b);                                                                    \
    PTO_ASSERT_((int)PTO_DTYPE_(dst) == pto_id_f32_,                                               \
                op ": " #dst " has the wrong dtype; declare it as f32");                           \
    PTO_ASSERT_((int)PTO_DTYPE_(a) == (a_id), op                                                   \
                ": " #a " has the wrong dtype; pass an f32 tile, or an i8 tile and its scales");   \
    PTO_ASSERT_ONE_OF_(op, BLOCK_, b);                                                             \
    PTO_ASSERT_VECTOR1_(op, dst);                                                                  \
    PTO_ASSERT_NO_FRAGMENT_(op, #a " and " #b, PTO_KIND_(a) | PTO_KIND_(b));                       \
    PTO_ASSERT_FACTOR_LOCATIONS_(op, a, b);                                                        \
    PTO_ASSERT_(PTO_CAN_EQUAL_(a, PTO_TAG_(a, cols_), b, PTO_VALUES_(b)) &&                        \
                    PTO_CAN_MATCH_(dst, rows_, a, rows_) && PTO_CAN_MATCH_(dst, cols_, b, rows_),  \
                op ": the shapes of " #dst ", " #a " and " #b " do not fit; make them MxN, MxK "   \
                   "and NxK, where a column of i4x2 counts as two");                               \
    PTO_ASSERT_PER_BLOCK_(op, b_scales, BLOCK_SCALES_, b)

/* `a_scales` is an operand. `bind` and c are as in PTO_MULTIPLY_ADD_. */
#define PTO_RUN_BLOCKS_(op, one_row, bind, dst, c, a, a_scales, b, b_scales)                       \
    const pto_site_ pto_here_ = PTO_SITE_(op);                                                     \
    pto_product_ pto_op_ = pto_start_product_(PTO_BY_TRANSPOSE_, PTO_OPERAND_(dst),                \
                                              PTO_OPERAND_(a), PTO_OPERAND_(b));                   \
    pto_operand_ pto_scales_of_[2];                                                                \
    pto_scales_of_[0] = a_scales;                                                                  \
    pto_scales_of_[1] = PTO_OPERAND_(b_scales);                                                    \
    PTO_RUN_(pto_finish_(&pto_op_.d,                                                               \
                         pto_check_block_product_(pto_here_, &pto_op_, PTO_HAS_PAIRS_(b), one_row, \
                                                  pto_scales_of_) &&                               \
                             bind(pto_here_, &pto_op_, PTO_OPERAND_(c)) &&                         \
                             pto_multiply_blocks_(PTO_HAS_PAIRS_(b), &pto_op_, pto_scales_of_)))

/* The form is picked by the number of arguments from `a` on. */
#define PTO_MULTIPLY_BLOCKS_(op, one_row, bind, dst, c, ...)                                       \
    PTO_SEVENTEENTH_(__VA_ARGS__, ~, ~, ~, ~, ~, ~, ~, ~, ~, ~, PTO_BLOCKS_MISCOUNTED_,            \
                     PTO_BLOCKS_MISCOUNTED_, PTO_BLOCKS_OF_I8_, PTO_BLOCKS_OF_F32_,                \
                     PTO_BLOCKS_MISCOUNTED_, PTO_BLOCKS_MISCOUNTED_, ~)                            \
    (op, one_row, bind, dst, c, __VA_ARGS__)
#define PTO_BLOCKS_MISCOUNTED_(op, ...)                                                            \
    PTO_ASSERT_(false,                                                                             \
                op ": wrong number of factors; pass a, the scales of a if it is i8, b, and "       \
                   "the scales of b")
#define PTO_BLOCKS_OF_F32_(op, one_row, bind, dst, c, a, b, b_scales)                              \
    PTO_ASSERT_BLOCK_FACTORS_(op, dst, a, pto_id_f32_, b, b_scales);                               \
    PTO_ASSERT_ONE_ROW_IF_(one_row, op, a);                                                        \
    PTO_RUN_BLOCKS_(op, one_row, bind, dst, c, a, pto_left_out_().t, b, b_scales)
#define PTO_BLOCKS_OF_I8_(op, one_row, bind, dst, c, a, a_scales, b, b_scales)                     \
    PTO_ASSERT_BLOCK_FACTORS_(op, dst, a, pto_id_i8_, b, b_scales);                                \
    PTO_ASSERT_ONE_ROW_IF_(one_row, op, a);                                                        \
    PTO_ASSERT_PER_BLOCK_(op, a_scales, BLOCK_SCALES_, a);                                         \
    PTO_RUN_BLOCKS_(op, one_row, bind, dst, c, a, PTO_OPERAND_(a_scales), b, b_scales)

/* scales[0] is a's, and is not read if a is f32. */
PTO_INLINE_ bool pto_check_block_product_(pto_site_ site, pto_product_ *p, bool pairs, bool one_row,
                                          pto_operand_ *scales)
{
    if (!pto_check_product_(site, p, pairs ? 2 : 1, one_row))
        return false;
    const int64_t blocks = PTO_BLOCKS_(p->a.cols);
    return (p->a.size > 1 || pto_check_scales_(site, &p->d, &scales[0], p->a.rows, blocks)) &&
           pto_check_scales_(site, &p->d, &scales[1], p->b.rows, blocks);
}

PTO_INLINE_ bool pto_multiply_blocks_(bool pairs, const pto_product_ *p, const pto_operand_ *scales)
{
    const pto_factor_scales_ both = {{scales[0].data, scales[0].row_stride_bytes, scales[0].size},
                                     {scales[1].data, scales[1].row_stride_bytes, scales[1].size}};
    return pto_multiply_scaled_(pairs ? 4 : 8, p, &both);
}

#endif
