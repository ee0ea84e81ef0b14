/* Matrix products on a vector unit, in the manner of BLIS.
 *
 * A panel is NR columns of the result, a few vectors wide. The microkernel sums as many of its rows
 * as fit the registers. Each lane reads a k-group: one f32 or f64, or the two or four narrow
 * numbers, neighbours along K, that a dot-product instruction takes. Factors that are not stored as
 * k-groups are packed on the stack, KC of K and MC rows at a time.
 */
#ifndef PTO_KERNEL_CPU_MATMUL_BLOCKED_H_
#define PTO_KERNEL_CPU_MATMUL_BLOCKED_H_

#include "../../../simd/cross_lane.h"
#include "../../copy_part.h"
#include "../../product.h"

#define PTO_ACCUMULATORS_ (PTO_REGISTERS_ * 3 / 4)
#define PTO_NR_VECTORS_ (PTO_REGISTERS_ / 8)
#define PTO_NR_BYTES_ ((ptrdiff_t)PTO_NR_VECTORS_ * PTO_VEC_BYTES_)
#define PTO_MC_ 24
#define PTO_KC_GROUPS_ (PTO_VEC_BYTES_ == 64 ? 32 : 64) /* within PTO_MATMUL_STACK_BYTES */

typedef struct {
    char *d, *c;
    const char *a, *b;
    ptrdiff_t d_row, c_row, a_row, a_group, b_group, b_vector; /* strides in bytes */
    ptrdiff_t rows, cols, groups;
    bool adds;
} pto_gemm_panel_;

PTO_INLINE_ pto_gemm_panel_ pto_result_panel_(const pto_product_ *p, int64_t rows, int64_t col,
                                              int64_t cols)
{
    const pto_gemm_panel_ s = {p->d.data + col * p->d.size,
                               p->c + col * p->d.size,
                               0,
                               0,
                               p->d.row_stride_bytes,
                               p->c_stride_bytes,
                               0,
                               0,
                               0,
                               PTO_VEC_BYTES_,
                               (ptrdiff_t)rows,
                               (ptrdiff_t)pto_min_(PTO_NR_BYTES_ / p->d.size, cols - col),
                               0,
                               p->adds};
    return s;
}

/* The same for factors that need no packing. It stops before a boxed tile's last, narrower panel.
 */
PTO_INLINE_ pto_gemm_panel_ pto_unpacked_panel_(const pto_product_ *p, int64_t rows, int64_t col,
                                                int64_t cols, int64_t depth)
{
    pto_gemm_panel_ s = pto_result_panel_(p, rows, col, cols);
    const pto_operand_ b = pto_part_of_(p->b, 0, col, depth, s.cols);
    s.a = p->a.data;
    s.a_row = p->a.row_stride_bytes;
    s.a_group = p->a.col_stride_bytes;
    s.b = b.data;
    s.b_group = p->form == PTO_BY_TRANSPOSE_ ? b.col_stride_bytes : b.row_stride_bytes;
    s.groups = (ptrdiff_t)depth;
    if (p->form == PTO_BY_TRANSPOSE_)
        s.b = p->b.data + col * p->b.row_stride_bytes;
    if (b.kind & PTO_BOXED && PTO_VEC_BYTES_ == PTO_PANEL_BYTES_) {
        const int64_t in_whole_panels = p->b.max_cols / b.max_cols * b.max_cols - col;
        s.b_vector = (ptrdiff_t)p->b.max_rows * PTO_PANEL_BYTES_;
        s.cols = in_whole_panels > 0 ? (ptrdiff_t)pto_min_(s.cols, in_whole_panels) : s.cols;
    }
    return s;
}

PTO_INLINE_ bool pto_needs_no_packing_(const pto_product_ *p)
{
    return !(p->a.kind & PTO_BOXED) &&
           (p->form == PTO_BY_TRANSPOSE_) == ((p->b.kind & PTO_COL_MAJOR) != 0);
}

#define pto_multiply_add_f32_ pto_fma_f32_
#define pto_multiply_add_f64_ pto_fma_f64_

PTO_INLINE_ pto_reg_u32_ pto_multiply_add_u32_(pto_reg_u32_ a, pto_reg_u32_ b, pto_reg_u32_ sum)
{
#ifdef PTO_NATIVE_DOT_8_
    PTO_NATIVE_DOT_8_(sum, a, b);
    return sum;
#elif defined(PTO_NATIVE_DOT_16_)
    PTO_NATIVE_DOT_16_(sum, a, b);
    return sum;
#else
    return sum + (pto_reg_u32_)(((pto_reg_i32_)a >> 16) * ((pto_reg_i32_)b >> 16) +
                                ((pto_reg_i32_)(a << 16) >> 16) * ((pto_reg_i32_)(b << 16) >> 16));
#endif
}

PTO_WARNINGS_OFF_

#define PTO_BODY_ "../../kernel/cpu/matmul/microkernel.inc"
#define PTO_DT_ f32_
#include "../../../core/instantiate/one.inc"
#define PTO_DT_ f64_
#include "../../../core/instantiate/one.inc"
#define PTO_DT_ u32_
#ifdef PTO_NATIVE_DOT_8_
#define PTO_IS_VNNI_
#endif
#include "../../../core/instantiate/one.inc"
#undef PTO_IS_VNNI_

/* For each dtype of factor: the length of a k-group, the load of a vector of them, and the loop
 * over a panel.
 */

#define pto_k_group_f32_ 1
#define pto_load_groups_f32_ pto_load_f32_
#define pto_multiply_panel_f32_ pto_panel_f32_

#define pto_k_group_f64_ 1
#define pto_load_groups_f64_ pto_load_f64_
#define pto_multiply_panel_f64_ pto_panel_f64_

#define pto_k_group_f16_ 1
#define pto_load_groups_f16_ pto_load_f16_
#define pto_multiply_panel_f16_ pto_panel_f32_

#define pto_multiply_panel_i8_ pto_panel_u32_

#ifdef PTO_NATIVE_DOT_8_
#include "vnni.h"
#else
#define pto_k_group_i8_ 2

PTO_INLINE_ pto_reg_i16_ pto_load_groups_i8_(const char *p, ptrdiff_t count)
{
    const pto_reg_u8_ bytes = pto_load_u8_(p, count);
    return (pto_reg_i16_)pto_zip_8_(false, bytes, bytes) >> 8;
}
#endif

#ifdef PTO_NATIVE_DOT_BF16_

PTO_INLINE_ pto_reg_f32_ pto_multiply_add_bf16_(pto_reg_f32_ a, pto_reg_f32_ b, pto_reg_f32_ sum)
{
    PTO_NATIVE_DOT_BF16_(sum, a, b);
    return sum;
}

#define PTO_DT_ bf16_
#include "../../../core/instantiate/one.inc"

#define pto_k_group_bf16_ 2
#define pto_load_groups_bf16_ pto_load_u16_
#define pto_multiply_panel_bf16_ pto_panel_bf16_
#else
#define pto_k_group_bf16_ 1
#define pto_load_groups_bf16_ pto_load_bf16_
#define pto_multiply_panel_bf16_ pto_panel_f32_
#endif

#undef PTO_BODY_

#define PTO_BODY_ "../../kernel/cpu/matmul/pack.inc"
#include "../../../core/instantiate/each_factor.h"
#define PTO_BODY_ "../../kernel/cpu/matmul/choose.inc"
#include "../../../core/instantiate/each_factor.h"

PTO_WARNINGS_ON_

#endif
