/* The operands of a quantising loop, in either direction. */
#ifndef PTO_KERNEL_QUANT_JOB_H_
#define PTO_KERNEL_QUANT_JOB_H_

#include "../../core/operand.h"
#include "../backend.h"
#include "../math/narrow_cast.h"

typedef struct {
    PTO_LOCAL char *data;
    ptrdiff_t row_stride_bytes;
    int dtype;
} pto_rows_;

typedef struct {
    pto_rows_ real, quantised, scales, offsets;
    int64_t rows, cols; /* in values */
} pto_quant_job_;

PTO_INLINE_ pto_rows_ pto_rows_of_(const pto_operand_ *t, int dtype)
{
    const pto_rows_ rows = {t->data, t->row_stride_bytes, dtype};
    return rows;
}

/* `col` counts values. */
PTO_INLINE_ PTO_LOCAL char *pto_value_at_(const pto_rows_ *t, int64_t row, int64_t col)
{
    return t->data + ((ptrdiff_t)row * t->row_stride_bytes + pto_bytes_for_(t->dtype, col));
}

PTO_INLINE_ int64_t pto_blocks_for_(int64_t values)
{
    return (int64_t)(((uint64_t)values + PTO_QUANT_BLOCK - 1) / PTO_QUANT_BLOCK);
}

/* One scale, of f16, bf16, f32 or E8M0, in every lane. */
PTO_INLINE_ pto_reg_f32_ pto_splat_scale_(const pto_rows_ *scales, int64_t row, int64_t col)
{
    PTO_LOCAL const char *p = pto_value_at_(scales, row, col);
    return scales->dtype == pto_id_u8_
               ? pto_splat_f32_(pto_e8m0_to_f32(*(PTO_LOCAL const uint8_t *)p))
           : scales->dtype == pto_id_f16_  ? pto_load_splat_f16_(p)
           : scales->dtype == pto_id_bf16_ ? pto_load_splat_bf16_(p)
                                           : pto_load_splat_f32_(p);
}

#endif
