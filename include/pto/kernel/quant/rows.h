/* Quantising with a scale and an offset per row. An offset's dtype is 0 if there is none. */
#ifndef PTO_KERNEL_QUANT_ROWS_H_
#define PTO_KERNEL_QUANT_ROWS_H_

#include "job.h"

PTO_WARNINGS_OFF_

typedef struct {
    pto_reg_f32_ scale, offset;
    pto_reg_f32_ zero_point; /* when quantising, the offset's whole part, which it then lacks */
} pto_affine_;

PTO_INLINE_ void pto_hold_affine_(const pto_quant_job_ *job, pto_affine_ *held, ptrdiff_t row)
{
    held->scale = pto_splat_scale_(&job->scales, row, 0);
    held->offset = job->offsets.dtype ? pto_splat_scale_(&job->offsets, row, 0) : pto_splat_f32_(0);
    held->zero_point = pto_splat_f32_(0);
}

PTO_INLINE_ void pto_hold_zero_point_(const pto_quant_job_ *job, pto_affine_ *held, ptrdiff_t row)
{
    const pto_reg_f32_ most = pto_splat_f32_(1 << 20);
    pto_hold_affine_(job, held, row);
    if (job->offsets.dtype) {
        held->zero_point = pto_rint_small_f32_(pto_clamp_number_(-most, held->offset, most));
        held->offset -= held->zero_point;
    }
}

PTO_INLINE_ void pto_quantise_pack_(const pto_quant_job_ *job, const pto_affine_ *held,
                                    ptrdiff_t row, ptrdiff_t col, ptrdiff_t count)
{
    const int to = job->quantised.dtype, bits = pto_packed_bits_(to);
    PTO_LOCAL char *dst = pto_value_at_(&job->quantised, row, col);
    pto_reg_f32_ x[pto_pack_regs_];
    pto_load_pack_(job->real.dtype, pto_value_at_(&job->real, row, col), x, count);
    PTO_UNROLL_ALL_
    for (int k = 0; k < pto_pack_regs_; k++)
        x[k] =
            job->offsets.dtype ? pto_fma_f32_(x[k], held->scale, held->offset) : x[k] * held->scale;
    if (PTO_IS_MINIFLOAT_ID_(to)) {
        const pto_cast_ cast = {to, pto_id_f32_, PTO_CAST_RINT, true};
        pto_store_narrow_(cast, dst, x, count);
        return;
    }

    /* `middle` is the number, before the zero point is added, at the middle of the range. */
    const uint8_t bias = to == pto_id_u8_ ? 128 : 0;
    const pto_reg_f32_ middle = pto_splat_f32_(bias) - held->zero_point;
    const pto_reg_f32_ least = middle - pto_splat_f32_(bits == 4 ? 8 : 128),
                       most = middle + pto_splat_f32_(bits == 4 ? 7 : 127);
    pto_reg_u32_ n[pto_pack_regs_];
    PTO_UNROLL_ALL_
    for (int k = 0; k < pto_pack_regs_; k++)
        n[k] = pto_nearest_i32_(pto_clamp_number_(least, x[k], most)) -
               pto_to_small_integer_f32_(middle);
    pto_store_small_integers_(bits, dst, n, bias, count);
}

/* `held` has the scale, and the offset if there is one. */
PTO_INLINE_ void pto_dequantise_two_(const pto_quant_job_ *job, const pto_affine_ *held,
                                     ptrdiff_t row, ptrdiff_t col, ptrdiff_t count)
{
    pto_reg_f32_ x[2];
    pto_load_two_(job->quantised.dtype, pto_value_at_(&job->quantised, row, col), x, count);
    PTO_UNROLL_ALL_
    for (int k = 0; k < 2; k++)
        x[k] = (job->offsets.dtype ? x[k] - held->offset : x[k]) * held->scale;
    pto_store_two_(job->real.dtype, false, pto_value_at_(&job->real, row, col), x, count);
}

PTO_INLINE_ bool pto_quantise_rows_(pto_quant_job_ job)
{
    pto_affine_ held;
    PTO_SWEEP_ROWS_(SOME_, false, job.rows, job.cols, pto_pack_lanes_, pto_hold_zero_point_,
                    pto_quantise_pack_, &job, &held);
    return true;
}

PTO_INLINE_ bool pto_dequantise_rows_(pto_quant_job_ job)
{
    pto_affine_ held;
    PTO_SWEEP_ROWS_(SOME_, false, job.rows, job.cols, pto_field_lanes_, pto_hold_affine_,
                    pto_dequantise_two_, &job, &held);
    return true;
}

PTO_WARNINGS_ON_

#endif
