/* Matrix products on a vector unit: which method and which loop a product takes.
 *
 *   method.h         how each pair of dtypes is multiplied
 *   microkernel.inc  a few rows by a few vectors of the result, summed in registers
 *   scaled.h         the same for block-scaled integers
 *   mmla.h           both, for AArch64's matrix instructions
 *   stage.h, pack.h  a and b in the forms that those read
 *   blocked.h        the loops around them
 *   streamed.inc     the loops for a b that was laid out beforehand
 *   dots.h           the loops for few rows and a b that is N x K, around dot_step.h
 */
#ifndef PTO_KERNEL_CPU_MATMUL_CHOOSE_H_
#define PTO_KERNEL_CPU_MATMUL_CHOOSE_H_

#include "../../copy_part.h"
#include "method.h"

PTO_WARNINGS_OFF_

#include "blocked.h"
#include "dots.h"
#include "scaled.h"

#define PTO_STRIP_BYTES_                                                                           \
    2048 /* of a, staged in the caller's frame by code for a constant shape                        \
          */

/* Whether b's columns are contiguous, and a's rows. */
PTO_INLINE_ bool pto_is_plain_product_(const pto_product_ *p)
{
    return !(p->a.kind & (PTO_BOXED | PTO_COL_MAJOR)) && !(p->b.kind & PTO_COL_MAJOR) &&
           p->form != PTO_BY_TRANSPOSE_;
}

PTO_INLINE_ bool pto_suits_streaming_(int method, const pto_product_ *p)
{
    return p->variant == PTO_TMATMUL_STREAMED && PTO_B_BITS_(method) >= 32 &&
           pto_is_plain_product_(p) && !(p->b.kind & PTO_BOXED);
}

PTO_INLINE_ bool pto_suits_constant_code_(int method, const pto_product_ *p)
{
    const ptrdiff_t rows = (ptrdiff_t)p->a.max_rows, depth = (ptrdiff_t)p->a.max_cols;
    const bool forced = p->variant == PTO_TMATMUL_SHAPED;
    if (!forced && p->variant != PTO_TMATMUL_DEFAULT)
        return false;
    if (!pto_is_plain_product_(p) || !pto_is_full_(&p->a) || !pto_is_full_(&p->b) ||
        !PTO_KNOWN_(p->b.max_cols) || depth % PTO_GROUP_OF_(method))
        return false;
    if (p->b.kind & PTO_BOXED
            ? p->b.max_cols % pto_panel_width_(&p->b) != 0
            : !forced && p->b.max_rows * p->b.max_cols > PTO_SMALL_B_BYTES_ / p->b.size)
        return false;
    if (!forced && rows < 4 && depth >= 32 &&
        p->b.max_cols >= PTO_WIDE_VECTORS_ * PTO_SUM_LANES_(method))
        return false;
    if (pto_suits_mmla_(method, p) && rows >= 32 && p->b.max_cols >= 32 && depth * p->a.size >= 64)
        return false;
    /* Gathering k-groups from rows is paid for each few rows of a, and packing them only once. */
    if (!forced && pto_k_group_(&p->b) < PTO_GROUP_OF_(method) && method != pto_method_bf16_ &&
        rows > 16)
        return false;
    return p->a.size >= 4 ||
           (depth <= 256 && 6 * pto_staged_row_bytes_(method, depth) <= PTO_STRIP_BYTES_);
}

PTO_INLINE_ bool pto_suits_direct_(int method, const pto_product_ *p)
{
    if (p->variant == PTO_TMATMUL_BLOCKED || p->variant == PTO_TMATMUL_PACKED)
        return false;
    return PTO_B_BITS_(method) >= 32 && pto_is_plain_product_(p) &&
           (p->variant == PTO_TMATMUL_DIRECT || p->a.max_rows <= PTO_FEW_ROWS_ ||
            p->d.rows <= PTO_FEW_ROWS_ || !pto_is_large_b_(&p->b));
}

/* A dot product ends in a sum across lanes, which is too slow for several rows and a short K. */
PTO_INLINE_ bool pto_suits_dots_(int method, const pto_product_ *p)
{
    const bool long_rows = p->a.cols >= 32 * pto_dot_step_(method) && !(method & PTO_WITH_SCALES_);
    return p->b.kind & PTO_COL_MAJOR && !(p->a.kind & (PTO_BOXED | PTO_COL_MAJOR)) &&
           (!PTO_DEQUANTISES_(method) || p->a.cols % PTO_QUANT_BLOCK == 0) &&
           p->d.rows <= (long_rows ? PTO_FEW_ROWS_ : 4);
}

/* choose.inc is included for each method, whose name is PTO_METHOD_. PTO_DT_ is the dtype of its
 * sums. A method with scales names in PTO_PACKED_BY_ the function that multiplies its panels. */
#define pto_method_(name) PTO_PASTE_(pto_##name##_, PTO_METHOD_)
#define PTO_SHARE_PANEL_LOOP_(loop, for_groups, for_rows)                                          \
    PTO_NOINLINE_ void pto_method_(for_groups)(const pto_gemm_panel_ *s, ptrdiff_t col)            \
    {                                                                                              \
        pto_method_(loop)(false, s, col);                                                          \
    }                                                                                              \
    PTO_NOINLINE_ void pto_method_(for_rows)(const pto_gemm_panel_ *s, ptrdiff_t col)              \
    {                                                                                              \
        pto_method_(loop)(true, s, col);                                                           \
    }
#define PTO_BODY_ "../../kernel/cpu/matmul/choose.inc"

#define PTO_METHOD_ f64_
#define PTO_DT_ f64_
#include "../../../core/instantiate/one.inc"
#define PTO_METHOD_ f32_
#define PTO_DT_ f32_
#include "../../../core/instantiate/one.inc"
#define PTO_METHOD_ f16_
#define PTO_DT_ f32_
#include "../../../core/instantiate/one.inc"
#define PTO_METHOD_ bf16_
#define PTO_DT_ f32_
#include "../../../core/instantiate/one.inc"
#ifdef PTO_NATIVE_DOT_BF16_
#define PTO_METHOD_ bf16_dot_
#define PTO_DT_ f32_
#include "../../../core/instantiate/one.inc"
#endif
#define PTO_METHOD_ i8_
#define PTO_DT_ u32_
#include "../../../core/instantiate/one.inc"
#define PTO_METHOD_ u8_i8_
#define PTO_DT_ u32_
#include "../../../core/instantiate/one.inc"
#undef PTO_BODY_

#define PTO_METHOD_ q8_
#define PTO_PACKED_BY_ pto_panels_q8_
#include "choose.inc"
#define PTO_METHOD_ q4_
#define PTO_PACKED_BY_ pto_panels_q4_
#include "choose.inc"
#define PTO_METHOD_ f32_q8_
#define PTO_PACKED_BY_ pto_panels_f32_
#include "choose.inc"
#define PTO_METHOD_ f32_q4_
#define PTO_PACKED_BY_ pto_panels_f32_
#include "choose.inc"

/* An N x K tile is a K x N one of the other layout. */
PTO_INLINE_ pto_product_ pto_with_b_by_columns_(const pto_product_ *given)
{
    pto_product_ p = *given;
    if (p.form == PTO_BY_TRANSPOSE_ && !(p.b.kind & PTO_BOXED)) {
        p.b = pto_transposed_(p.b);
        p.form = PTO_BY_MATRIX_;
    }
    return p;
}

/* The entry points. Each is named for b's dtype, and is `mixed` if a has another. */
#define PTO_DEFINE_PRODUCT_(name, method)                                                          \
    PTO_INLINE_ bool pto_multiply_##name##_(const pto_product_ *given)                             \
    {                                                                                              \
        const pto_product_ p = pto_with_b_by_columns_(given);                                      \
        return pto_multiply_by_##method##_(&p, 0);                                                 \
    }

PTO_DEFINE_PRODUCT_(f64, f64)
PTO_DEFINE_PRODUCT_(f32, f32)
PTO_DEFINE_PRODUCT_(f16, f16)
PTO_DEFINE_PRODUCT_(mixed_f16, f16)
PTO_DEFINE_PRODUCT_(mixed_bf16, bf16)
PTO_DEFINE_PRODUCT_(i8, i8)
PTO_DEFINE_PRODUCT_(mixed_i8, u8_i8)

#if defined(PTO_NATIVE_DOT_BF16_) && defined(__aarch64__)
PTO_DEFINE_PRODUCT_(bf16, bf16_dot)
#elif defined(PTO_NATIVE_DOT_BF16_)
PTO_INLINE_ bool pto_multiply_bf16_(const pto_product_ *given)
{
    const pto_product_ p = pto_with_b_by_columns_(given);
    return pto_suits_dots_(pto_method_bf16_, &p) ? pto_multiply_by_bf16_(&p, 0)
                                                 : pto_multiply_by_bf16_dot_(&p, 0);
}
#else
PTO_DEFINE_PRODUCT_(bf16, bf16)
#endif

/* `b_bits` is a constant: 8 or 4. */
PTO_INLINE_ bool pto_multiply_scaled_(int b_bits, const pto_product_ *given,
                                      const pto_factor_scales_ *scales)
{
    const pto_product_ p = pto_with_b_by_columns_(given);
    if (p.a.size == 1)
        return b_bits == 8 ? pto_multiply_by_q8_(&p, scales) : pto_multiply_by_q4_(&p, scales);
    return b_bits == 8 ? pto_multiply_by_f32_q8_(&p, scales) : pto_multiply_by_f32_q4_(&p, scales);
}

PTO_WARNINGS_ON_

#endif
