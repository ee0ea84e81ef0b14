/* Products of u8 by packed i8, whose rows are the panels of a boxed tile as a CPU lays that out. */
#ifndef PTO_KERNEL_QUANT_PACKED_H_
#define PTO_KERNEL_QUANT_PACKED_H_

#include "../backend.h"
#include "../product.h"

#define PTO_PACKED_WIDTH_ 16 /* the columns of a panel */

#if PTO_ONE_LANE_

PTO_INLINE_ void pto_packed_sum_(const pto_product_ *p, ptrdiff_t row, ptrdiff_t col,
                                 ptrdiff_t count)
{
    PTO_LOCAL const uint8_t *a = (PTO_LOCAL const uint8_t *)pto_address_(&p->a, row, 0);
    PTO_LOCAL const int8_t *b = (PTO_LOCAL const int8_t *)pto_address_(
        &p->b, col / PTO_PACKED_WIDTH_, col % PTO_PACKED_WIDTH_ * 4);
    uint32_t sum = pto_load_u32_(p->c + col * 4, count);
    const ptrdiff_t depth = (ptrdiff_t)p->a.cols, whole = depth / 4 * 4;
    for (ptrdiff_t k = 0; k < whole; k += 4) {
        PTO_LOCAL const int8_t *group = b + k * PTO_PACKED_WIDTH_;
        sum += (uint32_t)(a[k] * group[0] + a[k + 1] * group[1] + a[k + 2] * group[2] +
                          a[k + 3] * group[3]);
    }
    for (ptrdiff_t k = whole; k < depth; k++)
        sum += (uint32_t)(a[k] * b[whole * PTO_PACKED_WIDTH_ + (k - whole)]);
    pto_store_u32_(pto_address_(&p->d, row, col), sum, count);
}

PTO_NOINLINE_ON_CPU_ void pto_packed_sums_(const pto_product_ *p)
{
    PTO_VISIT_(p->d.rows, p->d.cols, 1, pto_packed_sum_, p);
}

PTO_INLINE_ bool pto_multiply_by_packed_(bool is_i7, pto_product_ p)
{
    (void)is_i7;
    pto_packed_sums_(&p);
    return true;
}

#elif defined(__AVX2__) && !defined(PTO_BACKEND_GENERIC_)

#include "../cpu/matmul/bytes.h"

#else

#include "../cpu/matmul/choose.h"

PTO_NOINLINE_ void pto_multiply_as_boxed_(pto_product_ *p)
{
    p->b.kind = PTO_BOXED | PTO_IN_K_GROUPS_;
    p->b.max_rows = p->b.row_stride_bytes / PTO_PACKED_WIDTH_;
    p->b.max_cols = pto_pad_to_((ptrdiff_t)p->d.cols, PTO_PACKED_WIDTH_);
    p->b.rows = p->a.cols;
    p->b.cols = p->d.cols;
    pto_multiply_mixed_i8_(p);
}

PTO_INLINE_ bool pto_multiply_by_packed_(bool is_i7, pto_product_ p)
{
    (void)is_i7;
    pto_multiply_as_boxed_(&p);
    return true;
}

#endif

#endif
