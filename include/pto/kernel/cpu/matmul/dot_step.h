/* One step of four dot products: a row of a times four rows of b, for each kind of method.
 *
 * A step is one vector of b, but with scales it is whole blocks. Sums of every dtype are carried in
 * f32 registers.
 */
#ifndef PTO_KERNEL_CPU_MATMUL_DOT_STEP_H_
#define PTO_KERNEL_CPU_MATMUL_DOT_STEP_H_

#include "pack.h"

enum { PTO_DOTS_ = 4 };

/* The rows of b, and their scales. */
typedef struct {
    const char *values[PTO_DOTS_], *scales[PTO_DOTS_];
    ptrdiff_t scale_size;
} pto_dot_rows_;

/* How much of K a step is. When blocks are summed, it has one for each 16 bytes of a vector. */
PTO_INLINE_ ptrdiff_t pto_dot_step_(int method)
{
    return PTO_SUMS_BLOCKS_(method)     ? (ptrdiff_t)2 * PTO_VEC_BYTES_
           : PTO_DEQUANTISES_(method)   ? PTO_QUANT_BLOCK
           : method == pto_method_bf16_ ? PTO_SUM_LANES_(method)
                                        : PTO_STEP_(method);
}

/* A step of integers of a is staged as vectors: its parts, its starts if biased, and its scales. */
#define PTO_DOT_PARTS_(method) (pto_dot_step_(method) / PTO_STEP_(method) * PTO_PARTS_(method))

PTO_INLINE_ ptrdiff_t pto_dot_step_bytes_(int method)
{
    if (!(method & PTO_BY_INTEGERS_))
        return PTO_DEQUANTISES_(method) ? 4 * PTO_QUANT_BLOCK : PTO_VEC_BYTES_;
    return (PTO_DOT_PARTS_(method) + (pto_bias_of_(method) != 0) + PTO_SUMS_BLOCKS_(method)) *
           PTO_VEC_BYTES_;
}

PTO_INLINE_ pto_reg_f32_ pto_add_sums_(int method, pto_reg_f32_ x, pto_reg_f32_ y)
{
    if (method == pto_method_f64_)
        return (pto_reg_f32_)((pto_reg_f64_)x + (pto_reg_f64_)y);
    if (method & PTO_BY_INTEGERS_ && !(method & PTO_WITH_SCALES_))
        return (pto_reg_f32_)((pto_reg_u32_)x + (pto_reg_u32_)y);
    return x + y;
}

/* One level of a tree of sums across lanes: half the lanes are then x's, and half y's. */
PTO_INLINE_ pto_reg_f32_ pto_fold_sums_(int method, int level, pto_reg_f32_ x, pto_reg_f32_ y)
{
    if (method == pto_method_f64_)
        return pto_add_sums_(
            method,
            (pto_reg_f32_)pto_unzip_fast_64_(level, false, (pto_reg_u64_)x, (pto_reg_u64_)y),
            (pto_reg_f32_)pto_unzip_fast_64_(level, true, (pto_reg_u64_)x, (pto_reg_u64_)y));
    return pto_add_sums_(
        method, (pto_reg_f32_)pto_unzip_fast_32_(level, false, (pto_reg_u32_)x, (pto_reg_u32_)y),
        (pto_reg_f32_)pto_unzip_fast_32_(level, true, (pto_reg_u32_)x, (pto_reg_u32_)y));
}

/* Each 16 bytes of the result hold the sums of those 16 bytes of x[0] to x[3]. A sum that is kept
 * as two i16 (see pto_dot_8_) has room for that. */
PTO_INLINE_ pto_reg_u32_ pto_fold_integers_(bool as_i16, const pto_reg_u32_ *x)
{
    pto_reg_u32_ folded[3];
    PTO_UNROLL_ALL_
    for (ptrdiff_t n = 0; n < 3; n++) {
        const pto_reg_u32_ *from = n < 2 ? x + 2 * n : folded;
        const pto_reg_u32_ even = pto_unzip_fast_32_(n == 2, false, from[0], from[1]),
                           odd = pto_unzip_fast_32_(n == 2, true, from[0], from[1]);
        folded[n] = as_i16 ? (pto_reg_u32_)((pto_reg_u16_)even + (pto_reg_u16_)odd) : even + odd;
    }
    return folded[2];
}

/* Joins the two halves of each block of i8, which fill 32 bytes of x and y. */
PTO_INLINE_ pto_reg_u32_ pto_fold_halves_(pto_reg_u32_ x, pto_reg_u32_ y)
{
    return pto_unzip_fast_32_(2, false, x, y) + pto_unzip_fast_32_(2, true, x, y);
}

/* x[0][0], x[1][0], x[2][0], x[3][0], x[0][1] and so on, for a vector `type` of as many lanes as
 * f32. */
#define PTO_ZIP_PAIRS_(lane, count) ((lane) / 4 * 2 + (lane) % 2 + (lane) / 2 % 2 * (count))
#define PTO_ZIP_BY_(type, order, x, y)                                                             \
    PTO_SHUFFLE_(type, x, y, PTO_EACH_LANE_(32, order, PTO_LANES_OF_32_))
#define PTO_ZIP_FOUR_(type, x)                                                                     \
    PTO_ZIP_BY_(type, PTO_ZIP_PAIRS_, PTO_ZIP_BY_(type, PTO_ZIP_LOW_, (x)[0], (x)[1]),             \
                PTO_ZIP_BY_(type, PTO_ZIP_LOW_, (x)[2], (x)[3]))

/* The scales of `blocks` from `first`. Each 16 bytes hold one block's, for the four rows. */
PTO_INLINE_ pto_reg_f32_ pto_step_scales_(const pto_dot_rows_ *rows, size_t first, ptrdiff_t blocks)
{
    pto_vec_32_ singles[PTO_DOTS_];
    pto_halves_ halves[PTO_DOTS_];
    PTO_UNROLL_ALL_
    for (int n = 0; n < PTO_DOTS_; n++) {
        const char *const p = rows->scales[n] + first * (size_t)rows->scale_size;
        if (rows->scale_size == 4)
            singles[n] = pto_load_u32_(p, blocks);
        else if (blocks == 2)
            halves[n] =
                pto_half_of_((pto_vec_)pto_splat_u32_(PTO_READ_UNALIGNED_(pto_four_bytes_, p)), 0);
        else
            halves[n] = pto_load_halves_(p, blocks);
    }
    return rows->scale_size == 4 ? (pto_reg_f32_)PTO_ZIP_FOUR_(pto_vec_32_, singles)
                                 : pto_widen_f16_(PTO_ZIP_FOUR_(pto_halves_, halves));
}

/* Stages one step of integers, of which `count` are there. `scales` has a's row four times. */
PTO_INLINE_ void pto_stage_dot_step_(int method, char *to, const char *from, ptrdiff_t count,
                                     const pto_dot_rows_ *scales, size_t block)
{
    const ptrdiff_t run = PTO_STEP_(method), vectors = pto_dot_step_(method) / run;
    pto_reg_u32_ starts[2];
    PTO_UNROLL_ALL_
    for (ptrdiff_t v = 0; v < 2; v++) {
        pto_reg_u32_ parts[2] = {pto_splat_u32_(0), pto_splat_u32_(0)};
        starts[v] = v < vectors && v * run < count
                        ? pto_load_a_parts_(method, parts, from + v * run,
                                            (ptrdiff_t)pto_min_(run, count - v * run))
                        : pto_splat_u32_(0);
        for (ptrdiff_t part = 0; v < vectors && part < PTO_PARTS_(method);
             part++, to += PTO_VEC_BYTES_)
            pto_store_vec_(to, (pto_vec_)parts[part]);
        const pto_reg_u32_ same[] = {starts[v], starts[v], starts[v], starts[v]};
        if (PTO_SUMS_BLOCKS_(method))
            starts[v] = pto_fold_integers_(false, same);
    }
    if (pto_bias_of_(method)) {
        pto_store_vec_(
            to, (pto_vec_)(vectors == 2 ? pto_fold_halves_(starts[0], starts[1]) : starts[0]));
        to += PTO_VEC_BYTES_;
    }
    if (PTO_SUMS_BLOCKS_(method))
        pto_store_vec_(to, (pto_vec_)pto_step_scales_(scales, block, pto_blocks_of_k_(count)));
}

/* Adds to each of `dots` the products of one vector of its row, from byte `at`. */
PTO_INLINE_ void pto_dot_vectors_(int method, pto_reg_u32_ *dots, const char *a,
                                  const pto_dot_rows_ *b, size_t at, ptrdiff_t bytes)
{
    pto_reg_u32_ groups[PTO_DOTS_];
    PTO_UNROLL_ALL_
    for (int n = 0; n < PTO_DOTS_; n++)
        groups[n] =
            bytes > 0 ? (pto_reg_u32_)pto_load_u8_(b->values[n] + at, bytes) : pto_splat_u32_(0);
    PTO_UNROLL_ALL_
    for (ptrdiff_t part = 0; part < 2; part++) {
        if (part >= PTO_PARTS_(method))
            continue;
        const pto_reg_u32_ words = (pto_reg_u32_)pto_load_vec_(a + part * PTO_VEC_BYTES_);
        PTO_UNROLL_ALL_
        for (int n = 0; n < PTO_DOTS_; n++)
            dots[n] = pto_add_integer_products_(
                method, words, pto_integer_part_(method, part, groups[n]), dots[n]);
    }
}

/* Each of these adds to sum[0] to sum[3] the step numbered `step`, of which `count` of K are there.
 */

PTO_INLINE_ void pto_dot_integers_(int method, pto_reg_f32_ *sum, const char *a,
                                   const pto_dot_rows_ *b, size_t step, ptrdiff_t count)
{
    pto_reg_u32_ dots[] = {(pto_reg_u32_)sum[0], (pto_reg_u32_)sum[1], (pto_reg_u32_)sum[2],
                           (pto_reg_u32_)sum[3]};
    pto_dot_vectors_(method, dots, a, b, step * PTO_VEC_BYTES_, count);
    PTO_UNROLL_ALL_
    for (int n = 0; n < PTO_DOTS_; n++)
        sum[n] = (pto_reg_f32_)(pto_bias_of_(method)
                                    ? dots[n] + (pto_reg_u32_)pto_load_vec_(a + PTO_VEC_BYTES_)
                                    : dots[n]);
}

/* The four are folded before they are scaled, so this adds to sum[0] alone. */
PTO_INLINE_ void pto_dot_blocks_(int method, pto_reg_f32_ *sum, const char *a,
                                 const pto_dot_rows_ *b, size_t step, ptrdiff_t count)
{
    const ptrdiff_t vectors = pto_dot_step_(method) / PTO_STEP_(method);
    pto_reg_u32_ folded[2];
    PTO_UNROLL_ALL_
    for (ptrdiff_t v = 0; v < 2; v++) {
        pto_reg_u32_ dots[] = {pto_splat_u32_(0), pto_splat_u32_(0), pto_splat_u32_(0),
                               pto_splat_u32_(0)};
        if (v < vectors)
            pto_dot_vectors_(method, dots, a + v * PTO_PARTS_(method) * PTO_VEC_BYTES_, b,
                             (step * (size_t)vectors + (size_t)v) * PTO_VEC_BYTES_,
                             (ptrdiff_t)pto_min_(PTO_VEC_BYTES_,
                                                 PTO_B_ROW_(method, count) - v * PTO_VEC_BYTES_));
        folded[v] = pto_fold_integers_(method == pto_method_q4_ && !PTO_HAS_DOT_8_, dots);
    }
    const pto_reg_f32_ sums =
        pto_block_sums_(method, vectors == 2 ? pto_fold_halves_(folded[0], folded[1]) : folded[0],
                        (pto_reg_u32_)pto_load_vec_(a + PTO_DOT_PARTS_(method) * PTO_VEC_BYTES_));
    sum[0] = pto_fma_f32_(
        sums * (pto_reg_f32_)pto_load_vec_(a + (pto_dot_step_bytes_(method) - PTO_VEC_BYTES_)),
        pto_step_scales_(b, step * (PTO_VEC_BYTES_ / 16), pto_blocks_of_k_(count)), sum[0]);
}

PTO_INLINE_ void pto_dot_dequantised_(int method, pto_reg_f32_ *sum, const char *a,
                                      const pto_dot_rows_ *b, size_t step)
{
    pto_reg_f32_ scales[PTO_DOTS_];
    PTO_UNROLL_ALL_
    for (int n = 0; n < PTO_DOTS_; n++) {
        const pto_scales_ row = {b->scales[n], 0, b->scale_size};
        scales[n] = pto_load_scale_(&row, 0, (ptrdiff_t)step);
    }
    PTO_UNROLL_ALL_
    for (ptrdiff_t k = 0; k < (ptrdiff_t)PTO_BLOCK_VECTORS_ * PTO_DOTS_; k++) {
        const ptrdiff_t v = k / PTO_DOTS_, n = k % PTO_DOTS_;
        sum[n] = pto_fma_f32_(
            (pto_reg_f32_)pto_load_vec_(a + v * PTO_VEC_BYTES_),
            pto_scaled_vector_(method, b->values[n] + step * PTO_B_ROW_(method, PTO_QUANT_BLOCK), v,
                               scales[n]),
            sum[n]);
    }
}

PTO_INLINE_ void pto_dot_floats_(int method, pto_reg_f32_ *sum, const char *a,
                                 const pto_dot_rows_ *b, size_t step, ptrdiff_t count)
{
    const int dtype = method == pto_method_f32_   ? pto_id_f32_
                      : method == pto_method_f16_ ? pto_id_f16_
                                                  : pto_id_bf16_;
    const pto_vec_ words = pto_load_bytes_(a, count * PTO_SUM_BYTES_(method));
    PTO_UNROLL_ALL_
    for (int n = 0; n < PTO_DOTS_; n++) {
        const char *const p =
            b->values[n] + step * (size_t)(PTO_SUM_LANES_(method) * PTO_B_SIZE_(method));
        if (method == pto_method_f64_)
            sum[n] = (pto_reg_f32_)pto_fma_f64_((pto_reg_f64_)words, pto_load_f64_(p, count),
                                                (pto_reg_f64_)sum[n]);
        else
            sum[n] = pto_fma_f32_((pto_reg_f32_)words,
                                  (pto_reg_f32_)pto_load_factors_(dtype, p, count), sum[n]);
    }
}

#ifdef PTO_NATIVE_DOT_BF16_
PTO_INLINE_ void pto_dot_bf16_pairs_(pto_reg_f32_ *sum, const char *a, const pto_dot_rows_ *b,
                                     size_t step, ptrdiff_t count)
{
    const pto_reg_f32_ words = (pto_reg_f32_)pto_load_u16_(a, count);
    PTO_UNROLL_ALL_
    for (int n = 0; n < PTO_DOTS_; n++) {
        const pto_reg_f32_ pairs =
            (pto_reg_f32_)pto_load_u16_(b->values[n] + step * PTO_VEC_BYTES_, count);
        PTO_NATIVE_DOT_BF16_(sum[n], words, pairs);
    }
}
#endif

/* `a` is the start of a row. */
PTO_INLINE_ void pto_dot_one_step_(int method, pto_reg_f32_ *sum, const char *a,
                                   const pto_dot_rows_ *b, size_t step, ptrdiff_t count)
{
    a += step * (size_t)pto_dot_step_bytes_(method);
    if (PTO_SUMS_BLOCKS_(method))
        pto_dot_blocks_(method, sum, a, b, step, count);
    else if (PTO_DEQUANTISES_(method))
        pto_dot_dequantised_(method, sum, a, b, step);
    else if (method & PTO_BY_INTEGERS_)
        pto_dot_integers_(method, sum, a, b, step, count);
#ifdef PTO_NATIVE_DOT_BF16_
    else if (method == pto_method_bf16_dot_)
        pto_dot_bf16_pairs_(sum, a, b, step, count);
#endif
    else
        pto_dot_floats_(method, sum, a, b, step, count);
}

#endif
