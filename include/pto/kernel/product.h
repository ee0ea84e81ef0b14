/* A matrix product whose operands have passed their checks: d = a * b, plus c if `adds`. */
#ifndef PTO_KERNEL_PRODUCT_H_
#define PTO_KERNEL_PRODUCT_H_

#include "../core/panel.h"
#include "../core/variant.h"
#include "math/arithmetic.h"

/* The forms: b is K x N, or N x K. */
enum { PTO_BY_MATRIX_, PTO_BY_TRANSPOSE_ };

typedef struct {
    pto_operand_ d, a, b;
    PTO_LOCAL char *c; /* not const, or gcc warns that d is read when there is no c */
    ptrdiff_t c_stride_bytes;
    bool adds;
    int form, variant;
    PTO_IF_CUDA_(int c_kind;)
} pto_product_;

/* In a block-scaled product, each row of b has a scale for each block of K, and so has an i8 a. */
typedef struct {
    PTO_LOCAL const char *data;
    ptrdiff_t row_stride_bytes, size; /* the size is 2 for f16 and 4 for f32 */
} pto_scales_;

typedef struct {
    pto_scales_ a, b;
} pto_factor_scales_;

PTO_INLINE_ PTO_LOCAL const char *pto_scale_address_(const pto_scales_ *s, ptrdiff_t row,
                                                     ptrdiff_t block)
{
    return s->data + (row * s->row_stride_bytes + block * s->size);
}

/* A scale in every lane. */
PTO_INLINE_ pto_reg_f32_ pto_load_scale_(const pto_scales_ *s, ptrdiff_t row, ptrdiff_t block)
{
    PTO_LOCAL const char *const scale = pto_scale_address_(s, row, block);
    return s->size == 2 ? pto_load_splat_f16_(scale) : pto_load_splat_f32_(scale);
}

#endif
