/* pto_ttrans: its checks and dispatch. */
#ifndef PTO_OPS_TRANSPOSE_H_
#define PTO_OPS_TRANSPOSE_H_

#include "../core/check/footprint.h"
#include "../core/check/static.h"
#include "../core/tuning.h"
#include "../kernel/backend.h"
#include PTO_TRANSPOSE_KERNELS_

#define PTO_TTRANS_WITH_(op, variant, dst, src)                                                    \
    PTO_BY_WIDTH_(pto_ttrans_with_, PTO_SIZE_(dst),                                                \
                  (PTO_SITE_(op), variant, PTO_OPERAND_(dst), PTO_OPERAND_(src)))

#define PTO_ASSERT_TRANSPOSABLE_(op, dst, src)                                                     \
    PTO_ASSERT_UNARY_TYPES_(op, dst, src);                                                         \
    PTO_ASSERT_(PTO_CAN_MATCH_(dst, rows_, src, cols_) && PTO_CAN_MATCH_(dst, cols_, src, rows_),  \
                op ": " #dst " lacks the transposed shape of " #src "; "                           \
                   "declare it with the rows and columns exchanged")

PTO_INLINE_ bool pto_transposes_in_place_(const pto_operand_ *dst, const pto_operand_ *src)
{
    const int64_t side = src->rows > src->cols ? src->rows : src->cols;
    return !pto_is_empty_(src) && dst->data == src->data &&
           dst->row_stride_bytes == src->row_stride_bytes &&
           (dst->max_rows == dst->max_cols || src->rows == src->cols) &&
           (side == 1 || pto_magnitude_(src->row_stride_bytes) >= (uint64_t)(side * src->size));
}

PTO_INLINE_ bool pto_check_transpose_(pto_site_ site, pto_operand_ *dst, pto_operand_ *src)
{
    if (!pto_read_region_(site, src) || !pto_read_dst_region_(site, dst) ||
        !pto_resize_dst_(site, dst, src->cols, src->rows))
        return false;
    PTO_REQUIRE_(site, !pto_operands_overlap_(dst, src) || pto_transposes_in_place_(dst, src),
                 "the %ldx%ld destination overlaps the source; only a square tile may be its own",
                 dst->rows, dst->cols);
    return true;
}

#define PTO_BODY_ "../../ops/transpose.inc"
#include "../core/instantiate/each_width.h"

#endif
