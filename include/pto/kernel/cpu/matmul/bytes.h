/* u8 by packed i8 on x86. Both factors are read where they lie, and each sum stays in its register
 * for all of K.
 *
 * VNNI multiplies the bytes as they are. Without it, an instruction adds two products in an i16
 * that saturates, which is exact for weights up to 64. For larger ones the kernel `widens`: it
 * splits both factors into their even and odd bytes, as i16. */
#ifndef PTO_KERNEL_CPU_MATMUL_BYTES_H_
#define PTO_KERNEL_CPU_MATMUL_BYTES_H_

#include "gemm_panel.h"

/* Without VNNI a product takes more registers, but has no latency to hide. */
#define PTO_BYTE_ROWS_ (PTO_HAS_DOT_8_ || PTO_REGISTERS_ > 16 ? 6 : 4)

PTO_WARNINGS_OFF_

/* One to four bytes, and then zeros, in every lane. */
PTO_INLINE_ pto_reg_u32_ pto_splat_k_group_(const char *p, ptrdiff_t count)
{
    if (count == 4)
        return pto_splat_u32_(PTO_READ_UNALIGNED_(pto_four_bytes_, p));
    const uint8_t *bytes = (const uint8_t *)p;
    return pto_splat_u32_(bytes[0] | (count > 1 ? (uint32_t)bytes[1] << 8 : 0) |
                          (count > 2 ? (uint32_t)bytes[2] << 16 : 0));
}

PTO_INLINE_ pto_reg_u32_ pto_add_byte_products_(bool widens, pto_reg_u32_ sum, pto_reg_u32_ a,
                                                pto_reg_u32_ b)
{
    sum = widens           ? pto_dot_16_(sum, a, b)
          : PTO_HAS_DOT_8_ ? pto_dot_8_(sum, a, b)
                           : sum + pto_finish_dot_8_(pto_dot_8_(pto_splat_u32_(0), a, b));
    PTO_PIN_(sum);
    return sum;
}

/* Adds `count` of K from k, to sums whose shape is constant. */
PTO_INLINE_ void pto_add_k_group_(bool widens, pto_reg_u32_ *sum, int rows, int vectors,
                                  const pto_gemm_panel_ *s, ptrdiff_t k, ptrdiff_t count)
{
    const char *const groups = s->b + k * (PTO_PANEL_BYTES_ / 4);
    const ptrdiff_t lanes = pto_lanes_u32_;
    pto_reg_u32_ a = pto_splat_u32_(0), b[PTO_NR_VECTORS_], odd_b[PTO_NR_VECTORS_];
    PTO_UNROLL_ALL_
    for (int v = 0; v < PTO_NR_VECTORS_; v++) {
        if (v >= vectors)
            continue;
        b[v] = pto_load_u32_(groups + pto_b_offset_(pto_method_u8_i8_, false, s, v * lanes), lanes);
        PTO_PIN_(b[v]);
        odd_b[v] = pto_extend_bytes_(true, true, b[v]);
        b[v] = widens ? pto_extend_bytes_(false, true, b[v]) : b[v];
    }
    PTO_UNROLL_ALL_
    for (int n = 0; n < PTO_ACCUMULATORS_; n++) {
        if (n >= rows * vectors)
            continue;
        if (n % vectors == 0) {
            a = pto_splat_k_group_(s->a + n / vectors * s->a_row + k, count);
            PTO_PIN_(a); /* or gcc masks it before the broadcast, in a scalar register */
        }
        sum[n] =
            pto_add_byte_products_(widens, sum[n], widens ? a & 0x00ff00ff : a, b[n % vectors]);
        if (widens)
            sum[n] = pto_add_byte_products_(true, sum[n], pto_extend_bytes_(true, false, a),
                                            odd_b[n % vectors]);
    }
}

/* Weights seldom fit the cache, so it prefetches from `ahead`, half as fast as it reads or more. */
PTO_INLINE_ void pto_byte_microkernel_(bool widens, pto_gemm_panel_ *s, int rows, int vectors,
                                       ptrdiff_t depth, ptrdiff_t ahead)
{
    const ptrdiff_t lanes = pto_lanes_u32_, last = s->cols - (vectors - 1) * lanes;
    const ptrdiff_t lines = vectors * PTO_VEC_BYTES_ > 2 * PTO_PANEL_BYTES_ ? 2 : 1;
    pto_reg_u32_ sum[PTO_ACCUMULATORS_];
    PTO_UNROLL_ALL_
    for (int n = 0; n < PTO_ACCUMULATORS_; n++)
        sum[n] = n < vectors ? pto_load_u32_(s->c + n * lanes * 4, n < vectors - 1 ? lanes : last)
                             : sum[n % vectors];
    ptrdiff_t k = 0;
#ifdef __clang__ /* clang would unroll this loop and spill the sums. */
#pragma clang loop unroll(disable)
#endif
    for (; k < depth / 4 * 4; k += 4) {
        pto_add_k_group_(widens, sum, rows, vectors, s, k, 4);
        pto_prefetch_at_(s->b, ahead + k * (PTO_PANEL_BYTES_ / 4));
        if (lines == 2)
            pto_prefetch_at_(s->b, ahead + s->b_panel + k * (PTO_PANEL_BYTES_ / 4));
    }
    if (k < depth)
        pto_add_k_group_(widens, sum, rows, vectors, s, k, depth % 4);
    PTO_UNROLL_ALL_
    for (int n = 0; n < PTO_ACCUMULATORS_; n++)
        if (n < rows * vectors)
            pto_store_u32_(s->d + (n / vectors * s->d_row + n % vectors * lanes * 4), sum[n],
                           n % vectors < vectors - 1 ? lanes : last);
    s->a += (rows < s->rows ? rows : 0) * s->a_row;
    s->d += (rows < s->rows ? rows : 0) * s->d_row;
    s->rows -= rows;
}

/* All the rows of so many vectors. Their microkernels take turns to prefetch the next columns. */
PTO_INLINE_ void pto_byte_panel_(bool widens, pto_gemm_panel_ s, int vectors, ptrdiff_t depth)
{
    const int most = vectors == 1 ? 8 : PTO_BYTE_ROWS_;
    const ptrdiff_t panels = (vectors * PTO_VEC_BYTES_ + PTO_PANEL_BYTES_ - 1) / PTO_PANEL_BYTES_;
    for (ptrdiff_t turn = 0; s.rows > 0; turn++) {
        const ptrdiff_t ahead = (panels + 2 * turn % panels) * s.b_panel;
        if (most > 4 && s.rows >= most && (most == 8 || s.rows != 8))
            pto_byte_microkernel_(widens, &s, most, vectors, depth, ahead);
        else if (s.rows >= 4)
            pto_byte_microkernel_(widens, &s, 4, vectors, depth, ahead);
        else
            pto_byte_microkernel_(widens, &s, 1, vectors, depth, ahead);
    }
}

PTO_INLINE_ void pto_byte_panels_(bool widens, const pto_product_ *p)
{
    const ptrdiff_t lanes = pto_lanes_u32_, cols = (ptrdiff_t)p->d.cols,
                    depth = (ptrdiff_t)p->a.cols;
    pto_gemm_panel_ all = pto_result_panel_(p, 0, 0, p->d.rows, cols, 0);
    all.a = p->a.data;
    all.a_row = p->a.row_stride_bytes;
    all.b = p->b.data;
    all.b_panel = p->b.row_stride_bytes;
    for (ptrdiff_t col = 0; col < cols && all.rows > 0;) {
        const bool is_wide = cols - col > (PTO_NR_VECTORS_ - 1) * lanes;
        const pto_gemm_panel_ s = pto_panel_columns_(
            pto_method_u8_i8_, false, &all, col,
            (ptrdiff_t)pto_min_(cols - col, is_wide ? PTO_NR_VECTORS_ * lanes : lanes));
        if (is_wide)
            pto_byte_panel_(widens, s, PTO_NR_VECTORS_, depth);
        else
            pto_byte_panel_(widens, s, 1, depth);
        col += s.cols;
    }
}

PTO_NOINLINE_ void pto_multiply_bytes_(const pto_product_ *p)
{
    pto_byte_panels_(false, p);
}

PTO_NOINLINE_ void pto_multiply_widened_bytes_(const pto_product_ *p)
{
    pto_byte_panels_(true, p);
}

PTO_INLINE_ bool pto_multiply_by_packed_(bool is_i7, pto_product_ p)
{
    if (PTO_HAS_DOT_8_ || is_i7)
        pto_multiply_bytes_(&p);
    else
        pto_multiply_widened_bytes_(&p);
    return true;
}

PTO_WARNINGS_ON_

#endif
