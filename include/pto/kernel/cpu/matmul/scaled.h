/* The microkernel of block-scaled integers. It sums each block exactly, and scales it into floats.
 * b is a packed panel of full width, already split into parts, and its scales follow it as f32. */
#ifndef PTO_KERNEL_CPU_MATMUL_SCALED_H_
#define PTO_KERNEL_CPU_MATMUL_SCALED_H_

#include "pack.h"

enum {
    PTO_SCALED_SUMS_ = PTO_REGISTERS_ / 2,
    PTO_SCALED_ROWS_ = PTO_SCALED_SUMS_ / PTO_NR_VECTORS_
};

/* The integer sums of one block. */
PTO_INLINE_ void pto_sum_block_(int method, pto_reg_u32_ *sum, const char *a, ptrdiff_t a_row,
                                const char *b, int rows)
{
    const ptrdiff_t vectors = PTO_NR_VECTORS_, parts = PTO_PARTS_(method);
    pto_reg_u32_ b_row[PTO_NR_VECTORS_];
    PTO_UNROLL_ALL_
    for (int k = 0; k < PTO_SCALED_SUMS_; k++)
        sum[k] = pto_splat_u32_(0);
    PTO_UNROLL_ALL_
    for (ptrdiff_t word = 0; word < 16; word++) {
        if (word >= PTO_QUANT_BLOCK / PTO_GROUP_OF_(method) * parts)
            continue;
        PTO_UNROLL_ALL_
        for (int k = 0; k < PTO_SCALED_SUMS_; k++) {
            if (k < vectors)
                b_row[k] = (pto_reg_u32_)pto_load_vec_(b + (word * vectors + k) * PTO_VEC_BYTES_);
            if (k < vectors && rows > 1)
                PTO_PIN_(b_row[k]);
            if (k < rows * vectors)
                sum[k] = pto_add_word_products_(
                    method, pto_load_splat_u32_(a + (k / vectors * a_row + word * 4)),
                    b_row[k % vectors], sum[k]);
        }
    }
}

PTO_INLINE_ void pto_store_scaled_(const pto_gemm_panel_ *s, const pto_reg_f32_ *total,
                                   ptrdiff_t row, int rows, ptrdiff_t cols)
{
    char *const d = s->d + row * s->d_row;
    const char *const c = s->c + row * s->c_row;
    const ptrdiff_t d_row = s->d_row, c_row = s->c_row;
    const bool adds = s->adds;
    const ptrdiff_t vectors = PTO_NR_VECTORS_, lanes = pto_lanes_f32_;
    PTO_UNROLL_ALL_
    for (int k = 0; k < PTO_SCALED_SUMS_; k++) {
        const ptrdiff_t count = (ptrdiff_t)pto_min_(lanes, cols - k % vectors * lanes),
                        at = k % vectors * PTO_VEC_BYTES_;
        if (k >= rows * vectors || count <= 0)
            continue;
        pto_reg_f32_ sum = total[k];
        if (adds)
            sum += pto_load_f32_(c + (k / vectors * c_row + at), count);
        pto_store_f32_(d + (k / vectors * d_row + at), sum, count);
    }
}

PTO_NOINLINE_ void pto_store_narrow_scaled_(const pto_gemm_panel_ *s, const pto_reg_f32_ *total,
                                            ptrdiff_t row, int rows)
{
    pto_store_scaled_(s, total, row, rows, s->cols);
}

PTO_INLINE_ void pto_scaled_microkernel_(int method, const pto_gemm_panel_ *s, ptrdiff_t row,
                                         int rows)
{
    const ptrdiff_t vectors = PTO_NR_VECTORS_, lanes = pto_lanes_f32_,
                    groups = PTO_QUANT_BLOCK / PTO_GROUP_OF_(method);
    const char *a = s->a + row * s->a_row, *extras = s->extras + row * s->a_row, *b = s->b;
    const char *const b_end = b + s->groups * PTO_PARTS_(method) * s->b_group, *b_scales = b_end;
    pto_reg_f32_ total[PTO_SCALED_SUMS_];
    PTO_UNROLL_ALL_
    for (int k = 0; k < PTO_SCALED_SUMS_; k++)
        total[k] = pto_splat_f32_(0);
    for (; b < b_end; b += groups * PTO_PARTS_(method) * vectors * PTO_VEC_BYTES_,
                      a += groups * PTO_PARTS_(method) * 4) {
        pto_reg_u32_ sum[PTO_SCALED_SUMS_];
        pto_sum_block_(method, sum, a, s->a_row, b, rows);
        PTO_UNROLL_ALL_
        for (int k = 0; k < PTO_SCALED_SUMS_; k++) {
            if (k >= rows * vectors)
                continue;
            const char *const extra = extras + k / vectors * s->a_row;
            total[k] = pto_fma_f32_(pto_block_sums_(method, sum[k], pto_load_splat_u32_(extra)) *
                                        pto_load_splat_f32_(extra + 4),
                                    pto_load_f32_(b_scales + k % vectors * PTO_VEC_BYTES_, lanes),
                                    total[k]);
        }
        extras += PTO_EXTRA_BYTES_;
        b_scales += vectors * PTO_VEC_BYTES_;
    }
    if (s->cols == vectors * lanes) {
        pto_store_scaled_(s, total, row, rows, vectors * lanes);
        return;
    }
    pto_reg_f32_ copy[PTO_SCALED_SUMS_]; /* so that the totals need not be in memory */
    PTO_UNROLL_ALL_
    for (int k = 0; k < PTO_SCALED_SUMS_; k++)
        copy[k] = total[k];
    pto_store_narrow_scaled_(s, copy, row, rows);
}

PTO_INLINE_ void pto_scaled_panel_(int method, const pto_gemm_panel_ *s)
{
    ptrdiff_t row = 0;
    for (; s->rows - row >= PTO_SCALED_ROWS_; row += PTO_SCALED_ROWS_)
        pto_scaled_microkernel_(method, s, row, PTO_SCALED_ROWS_);
    for (; row < s->rows; row++)
        pto_scaled_microkernel_(method, s, row, 1);
}

PTO_NOINLINE_ void pto_panels_q8_(const pto_gemm_panel_ *s)
{
    pto_scaled_panel_(pto_method_q8_, s);
}

PTO_NOINLINE_ void pto_panels_q4_(const pto_gemm_panel_ *s)
{
    pto_scaled_panel_(pto_method_q4_, s);
}

#endif
