/* Products with AArch64's matrix instructions: smmla, usmmla and bfmmla.
 *
 * In each 16 bytes, one of them multiplies two rows by two columns over 8 bytes of K, and adds to
 * 2 x 2 sums. That is twice the work of a dot product, but the factors must be in pairs:
 *
 *   a   two staged rows have their 8-byte runs interleaved. The first row's room holds the even
 *       runs of both, and the second's the odd runs. An odd last row is left as it is.
 *   b   two packed rows of k-groups are interleaved, which gives each column a run of 8 bytes.
 *
 * Both are rewritten in place, so blocked.h runs the same loops as for the other microkernels.
 */
#ifndef PTO_KERNEL_CPU_MATMUL_MMLA_H_
#define PTO_KERNEL_CPU_MATMUL_MMLA_H_

#include "dot_step.h"

#if defined(PTO_NATIVE_MMLA_8_) || defined(PTO_NATIVE_MMLA_BF16_)

/* Two runs. A block that is no multiple of this goes to the other microkernels. */
#define PTO_MMLA_K_UNIT_(method)                                                                   \
    ((ptrdiff_t)(PTO_SUMS_BLOCKS_(method) ? PTO_QUANT_BLOCK : 4 * PTO_GROUP_OF_(method)))

/* The vectors of a pair of rows of b, and of a pair of rows of sums. */
enum { PTO_MMLA_VECTORS_ = 2 * PTO_NR_VECTORS_, PTO_MMLA_SUMS_ = 3 * PTO_MMLA_VECTORS_ };
enum { PTO_MMLA_COLS_ = PTO_NR_VECTORS_ * pto_lanes_u32_ };

PTO_INLINE_ bool pto_has_mmla_(int method)
{
#ifdef PTO_NATIVE_MMLA_8_
    if (method & PTO_BY_INTEGERS_)
        return true;
#endif
    return method == pto_method_bf16_dot_;
}

/* Whether there is enough work to pay for the pairing. A boxed b must be in k-groups. */
PTO_INLINE_ bool pto_suits_mmla_(int method, const pto_product_ *p)
{
    if (!pto_has_mmla_(method) || method & PTO_WITH_SCALES_)
        return pto_has_mmla_(method);
    return p->d.rows > PTO_FEW_ROWS_ && p->d.cols >= PTO_NR_(method) &&
           p->a.cols >= 2 * PTO_MMLA_K_UNIT_(method) &&
           (!(p->b.kind & PTO_BOXED) || pto_k_group_(&p->b) > 1);
}

/* Interleaves the runs in 16 bytes of two rows. The results may replace the sources. */
PTO_INLINE_ void pto_pair_runs_(char *even, char *odd, const char *first, const char *second)
{
    pto_wide_16_ runs[2];
    pto_zip_16_64_(runs, pto_load_bytes128_(first, 16), pto_load_bytes128_(second, 16));
    pto_store_wide_16_(even, runs[0]);
    pto_store_wide_16_(odd, runs[1]);
}

/* `staged` is s->a. */
PTO_INLINE_ void pto_pair_a_(int method, char *staged, const pto_gemm_panel_ *s)
{
    const ptrdiff_t bytes = s->groups * PTO_PARTS_(method) * 4, a_row = s->a_row;
    for (ptrdiff_t pairs = s->rows / 2; pairs > 0; pairs--, staged += 2 * a_row)
        for (char *at = staged; at < staged + bytes; at += 16)
            pto_pair_runs_(at, at + a_row, at, at + a_row);
}

/* Interleaves `rows` of k-groups, which `from` describes, into `to`. They may be the same. */
PTO_INLINE_ void pto_pair_groups_(int method, char *to, pto_gemm_panel_ from, ptrdiff_t rows)
{
    for (; rows > 0;
         rows -= 2, from.b += 2 * from.b_group, to += 2 * PTO_PACKED_ROW_BYTES_(method)) {
        pto_reg_u32_ first[PTO_NR_VECTORS_], second[PTO_NR_VECTORS_];
        PTO_UNROLL_ALL_
        for (ptrdiff_t v = 0; v < PTO_NR_VECTORS_; v++) {
            const char *const b = from.b + pto_b_offset_(method, false, &from, v * pto_lanes_u32_);
            first[v] = (pto_reg_u32_)pto_load_vec_(b);
            second[v] = (pto_reg_u32_)pto_load_vec_(b + from.b_group);
        }
        PTO_UNROLL_ALL_
        for (ptrdiff_t v = 0; v < PTO_MMLA_VECTORS_; v++)
            pto_store_vec_(to + v * PTO_VEC_BYTES_,
                           (pto_vec_)pto_zip_32_(v % 2, first[v / 2], second[v / 2]));
    }
}

/* A whole panel of a b whose K is contiguous, and so is in runs already. */
PTO_INLINE_ void pto_pair_columns_(int method, char *to, const char *from, ptrdiff_t col_stride,
                                   ptrdiff_t bytes)
{
    const ptrdiff_t pair = 2 * PTO_PACKED_ROW_BYTES_(method);
    for (const char *const end = from + bytes; from < end; from += 16, to += 2 * pair) {
        PTO_UNROLL_ALL_
        for (ptrdiff_t col = 0; col < PTO_MMLA_COLS_; col += 2)
            pto_pair_runs_(to + 8 * col, to + (pair + 8 * col), from + col * col_stride,
                           from + (col + 1) * col_stride);
    }
}

/* As pto_pack_b_, for the panel s. */
PTO_INLINE_ void pto_pack_b_in_pairs_(int method, char *to, char *piece, const pto_product_ *p,
                                      const pto_factor_scales_ *scales, const pto_gemm_panel_ *s,
                                      ptrdiff_t k, ptrdiff_t col, ptrdiff_t depth)
{
    const bool is_whole = s->cols == PTO_NR_(method) && !(method & PTO_WITH_SCALES_);
    pto_gemm_panel_ groups = *s;
    if (is_whole && p->b.kind & PTO_COL_MAJOR) {
        pto_pair_columns_(method, to, pto_address_(&p->b, k, col), p->b.col_stride_bytes,
                          4 * s->groups);
        return;
    }
    if (is_whole && p->b.kind & PTO_BOXED && p->form != PTO_BY_TRANSPOSE_)
        pto_read_b_in_place_(method, &groups, &p->b, k, col);
    else
        pto_pack_b_(method, to, piece, p, scales, k, col, depth, s->cols);
    pto_pair_groups_(method, to, groups, s->groups * PTO_PARTS_(method));
}

PTO_INLINE_ pto_reg_u32_ pto_mmla_(int method, pto_reg_u32_ sum, pto_reg_u32_ a, pto_reg_u32_ b)
{
#ifdef PTO_NATIVE_MMLA_8_
    if (method & PTO_UNSIGNED_A_)
        PTO_NATIVE_MMLA_U8_(sum, a, b);
    else if (method & PTO_BY_INTEGERS_)
        PTO_NATIVE_MMLA_8_(sum, a, b);
#endif
#ifdef PTO_NATIVE_MMLA_BF16_
    if (method == pto_method_bf16_dot_)
        PTO_NATIVE_MMLA_BF16_(sum, a, b);
#endif
    return sum;
}

/* One run of the two rows at `a`. A lone row stands for both. */
PTO_INLINE_ pto_reg_u32_ pto_load_run_(bool lone, const char *a, ptrdiff_t a_row, ptrdiff_t run)
{
    return lone ? (pto_reg_u32_)pto_load_splat_u64_(a + 8 * run)
                : (pto_reg_u32_)PTO_NATIVE_LOAD_SPLAT_128_(a + (run % 2 * a_row + run / 2 * 16));
}

PTO_INLINE_ pto_reg_u32_ pto_add_addend_(int method, pto_reg_u32_ sums, pto_reg_u32_ c)
{
    return (pto_reg_u32_)pto_add_sums_(method, (pto_reg_f32_)sums, (pto_reg_f32_)c);
}

/* Turns the 2 x 2 sums back into rows of full width, and stores them. */
PTO_INLINE_ void pto_store_pairs_(int method, const pto_gemm_panel_ *s, const pto_reg_u32_ *sum,
                                  ptrdiff_t row, int rows)
{
    const ptrdiff_t d_row = s->d_row, c_row = s->c_row;
    const bool adds = s->adds;
    char *d = s->d + row * d_row;
    const char *c = s->c + row * c_row;
    PTO_UNROLL_ALL_
    for (ptrdiff_t r = 0; r < 6; r++, d += d_row, c += c_row) {
        const pto_reg_u32_ *const pair = sum + r / 2 * PTO_MMLA_VECTORS_;
        pto_reg_u32_ line[PTO_NR_VECTORS_];
        if (r >= rows)
            continue;
        __asm__("" : "+r"(d), "+r"(c)); /* or gcc works out every address early, and spills them */
        PTO_UNROLL_ALL_
        for (ptrdiff_t v = 0; v < PTO_NR_VECTORS_; v++)
            line[v] = (pto_reg_u32_)pto_unzip_64_(r % 2, (pto_reg_u64_)pair[2 * v],
                                                  (pto_reg_u64_)pair[2 * v + 1]);
        if (adds) {
            PTO_UNROLL_ALL_
            for (ptrdiff_t v = 0; v < PTO_NR_VECTORS_; v++)
                line[v] = pto_add_addend_(method, line[v],
                                          (pto_reg_u32_)pto_load_vec_(c + v * PTO_VEC_BYTES_));
        }
        PTO_UNROLL_ALL_
        for (ptrdiff_t v = 0; v < PTO_NR_VECTORS_; v++)
            pto_store_vec_(d + v * PTO_VEC_BYTES_, (pto_vec_)line[v]);
    }
}

/* `rows` is a constant: 1, 2 or 6. */
PTO_INLINE_ void pto_mmla_microkernel_(int method, const pto_gemm_panel_ *s, ptrdiff_t row,
                                       int rows)
{
    const ptrdiff_t vectors = PTO_MMLA_VECTORS_, a_row = s->a_row;
    const char *a = s->a + row * a_row, *b = s->b;
    pto_reg_u32_ sum[PTO_MMLA_SUMS_];
    PTO_UNROLL_ALL_
    for (int k = 0; k < PTO_MMLA_SUMS_; k++)
        sum[k] = pto_splat_u32_(0);
    for (const char *const end = a + 4 * s->groups; a != end;
         a += 16, b += 2 * vectors * PTO_VEC_BYTES_) {
        PTO_UNROLL_ALL_
        for (ptrdiff_t k = 0; k < 2 * vectors; k++) {
            const ptrdiff_t run = k / vectors, v = k % vectors;
            const pto_reg_u32_ columns = (pto_reg_u32_)pto_load_vec_(b + k * PTO_VEC_BYTES_);
            PTO_UNROLL_ALL_
            for (ptrdiff_t pair = 0; pair < 3; pair++)
                if (2 * pair < rows)
                    sum[pair * vectors + v] = pto_mmla_(
                        method, sum[pair * vectors + v],
                        pto_load_run_(rows == 1, a + 2 * pair * a_row, a_row, run), columns);
        }
    }
    pto_store_pairs_(method, s, sum, row, rows);
}

#define PTO_TWICE_(lane, odd) ((lane) / 2 * 2 + (odd))

/* The starts and the scales of a block of two rows, each where the rows' sums lie. */
PTO_INLINE_ void pto_load_pair_extras_(pto_reg_u32_ *starts, pto_reg_f32_ *scales,
                                       const char *first, const char *second)
{
    const pto_reg_u64_ both =
        pto_zip_64_(false, pto_load_splat_u64_(first), pto_load_splat_u64_(second));
    *starts = PTO_SHUFFLE_(pto_reg_u32_, both, both, PTO_EACH_LANE_(32, PTO_TWICE_, 0));
    *scales =
        (pto_reg_f32_)PTO_SHUFFLE_(pto_reg_u32_, both, both, PTO_EACH_LANE_(32, PTO_TWICE_, 1));
}

/* As scaled.h's microkernel. `rows` is a constant: 1, 2 or 4. */
PTO_INLINE_ void pto_mmla_scaled_microkernel_(int method, const pto_gemm_panel_ *s, ptrdiff_t row,
                                              int rows)
{
    enum { runs = PTO_QUANT_BLOCK / 8 };
    const ptrdiff_t vectors = PTO_MMLA_VECTORS_, a_row = s->a_row;
    const char *a = s->a + row * a_row, *extras = s->extras + row * a_row, *b = s->b;
    const char *const b_end = b + s->groups * PTO_PARTS_(method) * s->b_group, *b_scales = b_end;
    pto_reg_u32_ total[PTO_MMLA_SUMS_];
    PTO_UNROLL_ALL_
    for (int k = 0; k < PTO_MMLA_SUMS_; k++)
        total[k] = pto_splat_u32_(0);
    for (; b != b_end; a += PTO_QUANT_BLOCK, b += runs * vectors * PTO_VEC_BYTES_,
                       extras += PTO_EXTRA_BYTES_, b_scales += s->b_group) {
        pto_reg_u32_ starts[2];
        pto_reg_f32_ a_scales[2];
        PTO_UNROLL_ALL_
        for (ptrdiff_t pair = 0; pair < 2; pair++)
            if (2 * pair < rows)
                pto_load_pair_extras_(starts + pair, a_scales + pair, extras + 2 * pair * a_row,
                                      extras + (2 * pair + (rows > 1)) * a_row);
        PTO_UNROLL_ALL_
        for (ptrdiff_t k = 0; k < 2 * vectors; k++) {
            const ptrdiff_t v = k / 2, pair = k % 2;
            if (2 * pair >= rows)
                continue;
            pto_reg_u32_ sum = pto_bias_of_(method) ? starts[pair] : pto_splat_u32_(0);
            PTO_UNROLL_ALL_
            for (ptrdiff_t run = 0; run < runs; run++)
                sum = pto_mmla_(
                    method, sum, pto_load_run_(rows == 1, a + 2 * pair * a_row, a_row, run),
                    (pto_reg_u32_)pto_load_vec_(b + (run * vectors + v) * PTO_VEC_BYTES_));
            const pto_reg_u64_ of_b =
                (pto_reg_u64_)pto_load_vec_(b_scales + v / 2 * PTO_VEC_BYTES_);
            total[pair * vectors + v] = (pto_reg_u32_)pto_fma_f32_(
                PTO_CONVERT_(pto_reg_f32_, (pto_reg_i32_)sum) * a_scales[pair],
                (pto_reg_f32_)pto_zip_64_(v % 2, of_b, of_b),
                (pto_reg_f32_)total[pair * vectors + v]);
            if (pair == 1 || rows < 4) /* Otherwise gcc loads all of b first, and spills. */
                __asm__ volatile("");
        }
    }
    pto_store_pairs_(method, s, total, row, rows);
}

PTO_INLINE_ void pto_mmla_rows_(int method, const pto_gemm_panel_ *s, ptrdiff_t row, int rows)
{
    if (method & PTO_WITH_SCALES_)
        pto_mmla_scaled_microkernel_(method, s, row, rows);
    else
        pto_mmla_microkernel_(method, s, row, rows);
}

PTO_INLINE_ void pto_mmla_whole_panel_(int method, const pto_gemm_panel_ *s)
{
    const int most = method & PTO_WITH_SCALES_ ? 4 : 6;
    ptrdiff_t row = 0;
    for (; s->rows - row >= most; row += most)
        pto_mmla_rows_(method, s, row, most);
    for (; s->rows - row >= 2; row += 2)
        pto_mmla_rows_(method, s, row, 2);
    if (row < s->rows)
        pto_mmla_rows_(method, s, row, 1);
}

/* A narrow panel is multiplied at full width into a buffer, by `whole`. */
PTO_NOINLINE_ void pto_mmla_narrow_panel_(int method, const pto_gemm_panel_ *s,
                                          pto_panel_function_ *whole)
{
    enum { most = 6 };
    pto_reg_u32_ sums[most][PTO_NR_VECTORS_];
    for (ptrdiff_t row = 0; row < s->rows; row += most) {
        pto_gemm_panel_ out = *s;
        pto_move_down_(&out, row);
        pto_gemm_panel_ wide = out;
        wide.d = (char *)sums;
        wide.d_row = sizeof sums[0];
        wide.rows = (ptrdiff_t)pto_min_(most, s->rows - row);
        wide.cols = PTO_MMLA_COLS_;
        wide.adds = false;
        whole(&wide);
        for (ptrdiff_t r = 0; r < wide.rows; r++, pto_move_down_(&out, 1))
            for (ptrdiff_t col = 0; col < s->cols; col += pto_lanes_u32_) {
                const ptrdiff_t count = (ptrdiff_t)pto_min_(pto_lanes_u32_, s->cols - col);
                pto_reg_u32_ v = sums[r][col / pto_lanes_u32_];
                if (s->adds)
                    v = pto_add_addend_(method, v, pto_load_u32_(out.c + 4 * col, count));
                pto_store_u32_(out.d + 4 * col, v, count);
            }
    }
}

#define PTO_DEFINE_MMLA_PANEL_(name)                                                               \
    PTO_NOINLINE_ void pto_mmla_whole_##name##_(const pto_gemm_panel_ *s)                          \
    {                                                                                              \
        pto_mmla_whole_panel_(pto_method_##name##_, s);                                            \
    }                                                                                              \
    PTO_NOINLINE_ void pto_mmla_panel_##name##_(const pto_gemm_panel_ *s)                          \
    {                                                                                              \
        if (s->cols < PTO_MMLA_COLS_)                                                              \
            pto_mmla_narrow_panel_(pto_method_##name##_, s, pto_mmla_whole_##name##_);             \
        else                                                                                       \
            pto_mmla_whole_##name##_(s);                                                           \
    }
PTO_DEFINE_MMLA_PANEL_(i8)
PTO_DEFINE_MMLA_PANEL_(u8_i8)
PTO_DEFINE_MMLA_PANEL_(q8)
PTO_DEFINE_MMLA_PANEL_(q4)
PTO_DEFINE_MMLA_PANEL_(bf16_dot)

PTO_INLINE_ pto_panel_function_ *pto_mmla_panel_of_(int method)
{
    return method == pto_method_i8_      ? pto_mmla_panel_i8_
           : method == pto_method_u8_i8_ ? pto_mmla_panel_u8_i8_
           : method == pto_method_q8_    ? pto_mmla_panel_q8_
           : method == pto_method_q4_    ? pto_mmla_panel_q4_
                                         : pto_mmla_panel_bf16_dot_;
}

#else

#define PTO_MMLA_K_UNIT_ PTO_K_UNIT_
#define pto_suits_mmla_(method, p) false
#define pto_pair_a_(...) (void)0
#define pto_pack_b_in_pairs_(...) (void)0
#define pto_mmla_panel_of_(method) 0

#endif

#endif
