/* Block-scaled products with one lane, for a GPU's workers and for CPUs without vectors. */
#ifndef PTO_KERNEL_SCALAR_MATMUL_SCALED_H_
#define PTO_KERNEL_SCALAR_MATMUL_SCALED_H_

#include "../backend.h"
#include "../product.h"

PTO_INLINE_ PTO_LOCAL const char *pto_factor_address_(const pto_operand_ *t, ptrdiff_t row,
                                                      ptrdiff_t col)
{
    return pto_part_of_(*t, row, col, 1, 1).data;
}

/* Value k of a row of b, whose values have 8 or 4 bits. */
PTO_INLINE_ int pto_quantised_at_(int bits, const pto_operand_ *b, ptrdiff_t row, ptrdiff_t k)
{
    if (bits == 8)
        return pto_load_i8_(pto_factor_address_(b, row, k), 1);
    const int pair = pto_load_u8_(pto_factor_address_(b, row, k / 2), 1);
    return (((k % 2 ? pair >> 4 : pair) & 15) ^ 8) - 8;
}

PTO_INLINE_ void pto_multiply_one_scaled_(int b_bits, const pto_product_ *p,
                                          const pto_factor_scales_ *scales, ptrdiff_t row,
                                          ptrdiff_t col, ptrdiff_t count)
{
    PTO_LOCAL const char *c = p->c + (row * p->c_stride_bytes + col * p->d.size);
    float total = p->adds ? pto_load_f32_(c, count) : 0;
    for (ptrdiff_t first = 0; first < p->a.cols; first += PTO_QUANT_BLOCK) {
        const ptrdiff_t block = first / PTO_QUANT_BLOCK;
        const float b_scale = pto_load_scale_(&scales->b, col, block);
        int sum = 0;
        for (ptrdiff_t k = first; k < pto_min_(first + PTO_QUANT_BLOCK, p->a.cols); k++) {
            PTO_LOCAL const char *a = pto_factor_address_(&p->a, row, k);
            const int b = pto_quantised_at_(b_bits, &p->b, col, k);
            if (p->a.size == 1)
                sum += pto_load_i8_(a, 1) * b;
            else
                total = pto_fma_f32_(pto_load_f32_(a, 1), (float)b * b_scale, total);
        }
        if (p->a.size == 1)
            total =
                pto_fma_f32_((float)sum * pto_load_scale_(&scales->a, row, block), b_scale, total);
    }
    pto_store_f32_(pto_address_(&p->d, row, col), total, count);
}

PTO_INLINE_ bool pto_multiply_scaled_(int b_bits, const pto_product_ *p,
                                      const pto_factor_scales_ *scales)
{
    PTO_VISIT_(p->d.rows, p->d.cols, 1, pto_multiply_one_scaled_, b_bits, p, scales);
    return true;
}

#endif
