/* Few rows of a times a b whose K is contiguous, as checkpoints store weights. Each element of the
 * result is a dot product of two rows, so b is read once, in order and where it lies.
 */
#ifndef PTO_KERNEL_CPU_MATMUL_DOTS_H_
#define PTO_KERNEL_CPU_MATMUL_DOTS_H_

#include "dot_step.h"

#define PTO_DOT_PREFETCH_BYTES_ 512

/* Sums the lanes of each of a row's sums. The totals go `apart` columns apart, from `col`. */
PTO_INLINE_ void pto_store_dots_(int method, const pto_gemm_panel_ *out, ptrdiff_t row,
                                 ptrdiff_t col, ptrdiff_t apart, const pto_reg_f32_ *sum)
{
    typedef double __attribute__((may_alias)) any_f64;
    typedef float __attribute__((may_alias)) any_f32;
    const ptrdiff_t lanes = PTO_SUM_LANES_(method), size = PTO_SUM_BYTES_(method);
    const pto_reg_f32_ low = pto_fold_sums_(method, 0, sum[0], sum[1]),
                       high = pto_fold_sums_(method, 0, sum[2], sum[3]);
    pto_reg_f32_ totals = PTO_SUMS_BLOCKS_(method) ? sum[0]
                          : lanes == 2             ? low
                                                   : pto_fold_sums_(method, 1, low, high);
    if (lanes > 4)
        totals = pto_fold_sums_(method, 2, totals, totals);
    if (lanes > 8)
        totals = pto_fold_sums_(method, 3, totals, totals);
    char *const d = out->d + (row * out->d_row + col * size);
    const char *const c = out->c + (row * out->c_row + col * size);
    if (apart == 1 && lanes >= PTO_DOTS_ && out->cols - col >= PTO_DOTS_) {
        if (out->adds)
            totals =
                pto_add_sums_(method, totals, (pto_reg_f32_)pto_load_bytes_(c, PTO_DOTS_ * size));
        pto_store_bytes_(d, (pto_vec_)totals, PTO_DOTS_ * size);
        return;
    }
    PTO_UNROLL_ALL_
    for (ptrdiff_t n = 0; n < PTO_DOTS_; n++) {
        if (col + n * apart >= out->cols)
            continue;
        void *const to = d + n * apart * size;
        const void *const from = out->adds ? c + n * apart * size : to;
        if (method == pto_method_f64_)
            *(any_f64 *)to = ((pto_reg_f64_)(n < lanes ? totals : high))[n % lanes] +
                             (out->adds ? *(const any_f64 *)from : 0);
        else if (method & PTO_BY_INTEGERS_ && !(method & PTO_WITH_SCALES_))
            *(pto_word_32_ *)to =
                ((pto_reg_u32_)totals)[n] + (out->adds ? *(const pto_word_32_ *)from : 0);
        else
            *(any_f32 *)to = totals[n] + (out->adds ? *(const any_f32 *)from : 0);
    }
}

/* The sums of `rows` of a, which is the constant 1 or 2, over s->groups of K. With one row, a loop
 * takes a cache line of each row of b at a time, and prefetches. */
PTO_INLINE_ void pto_dot_microkernel_(int method, pto_reg_f32_ *sum, const pto_gemm_panel_ *s,
                                      const pto_dot_rows_ *b, ptrdiff_t row, int rows)
{
    const ptrdiff_t step = pto_dot_step_(method), bytes = step * PTO_B_BITS_(method) / 8;
    const size_t whole = (size_t)s->groups / (size_t)step,
                 per_line = (size_t)pto_clamp_(1, PTO_LINE_BYTES_ / bytes, 4);
    const ptrdiff_t rest = s->groups - (ptrdiff_t)whole * step;
    const char *const a = s->a + row * s->a_row;
    PTO_UNROLL_ALL_
    for (int n = 0; n < 2 * PTO_DOTS_; n++)
        sum[n] = pto_splat_f32_(0);
    size_t n = 0;
    for (; rows == 1 && !PTO_DEQUANTISES_(method) && n + per_line <= whole; n += per_line) {
        PTO_UNROLL_ALL_
        for (size_t k = 0; k < PTO_DOTS_; k++)
            if (PTO_B_BITS_(method) < 32)
                pto_prefetch_at_(b->values[k], (ptrdiff_t)n * bytes + PTO_DOT_PREFETCH_BYTES_);
        PTO_UNROLL_ALL_
        for (size_t k = 0; k < 4; k++)
            if (k < per_line)
                pto_dot_one_step_(method, sum, a, b, n + k, step);
    }
    for (; n < whole; n++) {
        pto_dot_one_step_(method, sum, a, b, n, step);
        if (rows == 2)
            pto_dot_one_step_(method, sum + PTO_DOTS_, a + s->a_row, b, n, step);
    }
    if (rest && !PTO_DEQUANTISES_(method)) {
        pto_dot_one_step_(method, sum, a, b, n, rest);
        if (rows == 2)
            pto_dot_one_step_(method, sum + PTO_DOTS_, a + s->a_row, b, n, rest);
    }
}

/* Adds s->groups of K, from k, to all of the result. `scale_size` is a constant.
 *
 * Unless b is small, the rows that are read together are from its four quarters, so that each goes
 * on where the last ended. Short neighbours, read in turn, defeat the CPU's prefetching. */
PTO_INLINE_ void pto_dot_columns_(int method, const pto_gemm_panel_ *s,
                                  const pto_factor_scales_ *scales, ptrdiff_t scale_size,
                                  ptrdiff_t k)
{
    const bool is_small = (uint64_t)s->cols * pto_magnitude_(s->b_panel) <= PTO_L1_BYTES_;
    const ptrdiff_t apart = is_small ? 1 : (s->cols + PTO_DOTS_ - 1) / PTO_DOTS_;
    for (ptrdiff_t col = 0; col < (is_small ? s->cols : apart); col += is_small ? PTO_DOTS_ : 1) {
        pto_reg_f32_ sum[2 * PTO_DOTS_];
        pto_dot_rows_ b;
        b.scale_size = scale_size;
        PTO_UNROLL_ALL_
        for (int n = 0; n < PTO_DOTS_; n++) { /* past the end, the last row is repeated */
            const ptrdiff_t at = (ptrdiff_t)pto_min_(col + n * apart, s->cols - 1);
            b.values[n] = s->b + at * s->b_panel;
            b.scales[n] = method & PTO_WITH_SCALES_
                              ? pto_scale_address_(&scales->b, at, k / PTO_QUANT_BLOCK)
                              : 0;
        }
        ptrdiff_t row = 0;
        for (; !(method & PTO_WITH_SCALES_) && s->rows - row >= 2; row += 2) {
            pto_dot_microkernel_(method, sum, s, &b, row, 2);
            pto_store_dots_(method, s, row, col, apart, sum);
            pto_store_dots_(method, s, row + 1, col, apart, sum + PTO_DOTS_);
        }
        for (; row < s->rows; row++) {
            pto_dot_microkernel_(method, sum, s, &b, row, 1);
            pto_store_dots_(method, s, row, col, apart, sum);
        }
    }
}

PTO_INLINE_ void pto_stage_dot_row_(int method, char *to, const pto_product_ *p,
                                    const pto_factor_scales_ *scales, ptrdiff_t row,
                                    ptrdiff_t first, ptrdiff_t depth)
{
    const char *const a = pto_address_(&p->a, row, first);
    if (!(method & PTO_BY_INTEGERS_)) {
        pto_stage_row_(method, 2, to, a, depth);
        return;
    }
    const char *const scale = method & PTO_WITH_SCALES_
                                  ? pto_scale_address_(&scales->a, row, first / PTO_QUANT_BLOCK)
                                  : 0;
    const pto_dot_rows_ same = {
        {0}, {scale, scale, scale, scale}, method & PTO_WITH_SCALES_ ? scales->a.size : 0};
    for (ptrdiff_t k = 0; k < depth; k += pto_dot_step_(method), to += pto_dot_step_bytes_(method))
        pto_stage_dot_step_(method, to, a + k,
                            (ptrdiff_t)pto_min_(pto_dot_step_(method), depth - k), &same,
                            (size_t)k / PTO_QUANT_BLOCK);
}

/* The panel is all of the result. Its `groups` count K, and its `b_panel` is from row to row of b.
 */
PTO_INLINE_ void pto_multiply_dots_(int method, const pto_product_ *p,
                                    const pto_factor_scales_ *scales)
{
    enum { unit = 128 }; /* of K: a multiple of steps and of blocks */
    const bool stages = method & PTO_BY_INTEGERS_ || (PTO_B_BITS_(method) == 16 && p->a.size == 2);
    const ptrdiff_t unit_bytes = unit / pto_dot_step_(method) * pto_dot_step_bytes_(method),
                    depth = (ptrdiff_t)p->a.cols;
    const ptrdiff_t kc =
        stages ? pto_even_block_(
                     depth, PTO_SCRATCH_BYTES_ / (ptrdiff_t)p->a.rows / unit_bytes * unit, unit)
               : depth;
    pto_vec_ scratch[PTO_SCRATCH_BYTES_ / PTO_VEC_BYTES_];
    ptrdiff_t k = 0;
    do {
        pto_gemm_panel_ s = pto_result_panel_(p, 0, 0, p->d.rows, p->d.cols, k);
        s.groups = (ptrdiff_t)pto_min_(kc, depth - k);
        s.a = stages ? (const char *)scratch : p->a.data;
        s.a_row = stages ? kc / unit * unit_bytes : p->a.row_stride_bytes;
        s.b = pto_address_(&p->b, PTO_B_ROW_(method, k), 0);
        s.b_panel = p->b.col_stride_bytes;
        for (ptrdiff_t row = 0; stages && row < s.rows; row++)
            pto_stage_dot_row_(method, (char *)scratch + row * s.a_row, p, scales, row, k,
                               s.groups);
        if (method & PTO_WITH_SCALES_ && scales->b.size == 2)
            pto_dot_columns_(method, &s, scales, 2, k);
        else
            pto_dot_columns_(method, &s, scales, 4, k);
        k += s.groups;
    } while (k < depth);
}

#endif
