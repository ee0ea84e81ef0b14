/* Products by packed weights: their checks and dispatch. */
#ifndef PTO_OPS_MATMUL_PACKED_H_
#define PTO_OPS_MATMUL_PACKED_H_

#include "../kernel/quant/packed.h"
#include "matmul.h"

#define PTO_MULTIPLY_PACKED_(op, is_i7, dst, a, b, bias)                                           \
    do {                                                                                           \
        PTO_ASSERT_WRITABLE_(op, dst);                                                             \
        PTO_ASSERT_POINTER_(op, a);                                                                \
        PTO_ASSERT_POINTER_(op, b);                                                                \
        PTO_ASSERT_((int)PTO_DTYPE_(dst) == pto_id_i32_ && (int)PTO_DTYPE_(a) == pto_id_u8_ &&     \
                        (int)PTO_DTYPE_(b) == pto_id_i8_,                                          \
                    op ": " #dst ", " #a " or " #b                                                 \
                       " has the wrong dtype; declare them as i32, u8 and i8");                    \
        PTO_ASSERT_VECTOR1_(op, dst);                                                              \
        PTO_ASSERT_ROW_MAJOR_(op, a);                                                              \
        PTO_ASSERT_ROW_MAJOR_(op, b);                                                              \
        PTO_ASSERT_BIAS_ROW_(op, dst, bias);                                                       \
        PTO_ASSERT_(PTO_CAN_MATCH_(dst, rows_, a, rows_),                                          \
                    op ": " #dst " and " #a " differ in height; make them MxN and MxK");           \
        PTO_RUN_(pto_tmatmul_packed_(PTO_SITE_(op), is_i7,                                         \
                                     pto_start_product_(PTO_BY_MATRIX_, PTO_OPERAND_(dst),         \
                                                        PTO_OPERAND_(a), PTO_OPERAND_(b)),         \
                                     PTO_OPERAND_(bias)));                                         \
    } while (0)

PTO_INLINE_ bool pto_check_packed_(pto_site_ site, pto_product_ *p, pto_operand_ bias)
{
    if (!pto_read_region_(site, &p->a) || !pto_read_region_(site, &p->b) ||
        !pto_read_region_(site, &bias))
        return false;
    const int64_t panels = (bias.cols + PTO_PACKED_WIDTH_ - 1) / PTO_PACKED_WIDTH_,
                  bytes = (p->a.cols + 3) / 4 * PTO_PANEL_BYTES_;
    PTO_REQUIRE_(site, (p->b.rows == panels && p->b.cols == bytes) || panels == 0 || bytes == 0,
                 "the packed weights are %ldx%ld, but K = %ld and N = %ld need %ldx%ld", p->b.rows,
                 p->b.cols, p->a.cols, bias.cols, panels, bytes);
    if (panels <= 1 || bytes == 0)
        p->b.row_stride_bytes = (ptrdiff_t)bytes;
    PTO_REQUIRE_(site, p->b.row_stride_bytes % PTO_PANEL_BYTES_ == 0,
                 "the row stride of the packed weights is %ld; make it a multiple of 64",
                 (int64_t)p->b.row_stride_bytes);
    return pto_prepare_dst_(site, &p->d, p->a.rows, bias.cols) &&
           pto_check_disjoint_(site, &p->d, &p->a) && pto_check_disjoint_(site, &p->d, &p->b) &&
           pto_bind_bias_(site, p, bias);
}

PTO_INLINE_ bool pto_tmatmul_packed_(pto_site_ site, bool is_i7, pto_product_ p, pto_operand_ bias)
{
    return pto_finish_(&p.d,
                       pto_check_packed_(site, &p, bias) && pto_multiply_by_packed_(is_i7, p));
}

#endif
