/* The loop of the _fp moves: scales an accumulator by column, and narrows it on its way out. */
#ifndef PTO_KERNEL_QUANT_RESCALE_H_
#define PTO_KERNEL_QUANT_RESCALE_H_

#include "job.h"

PTO_WARNINGS_OFF_

/* A tile, or a part of a tensor. OpenCL has them in different address spaces. */
typedef struct {
    PTO_LOCAL char *tile;
    PTO_GLOBAL char *tensor;
    bool is_tensor;
    ptrdiff_t row_stride_bytes, col_stride_bytes;
    int dtype;
} pto_destination_;

typedef struct {
    pto_destination_ dst;
    pto_rows_ src, factors;
} pto_rescale_job_;

/* The bits of the elements that pto_tcvt_sat gives, when it rounds to nearest. */
PTO_INLINE_ pto_reg_u32_ pto_saturated_bits_(int to, pto_reg_f32_ x)
{
    const pto_cast_ cast = {to, pto_id_f32_, PTO_CAST_RINT, true};
    if (PTO_IS_MINIFLOAT_ID_(to))
        return pto_code_of_sum_(pto_minifloat_sum_(cast, x),
                                (int)pto_minifloat_of_(to).fraction_bits) |
               pto_bits_f32_(x) >> 31 << 7;
    if (!PTO_IS_FLOAT_ID_(to))
        return pto_to_integer_f32_(PTO_CAST_RINT, to, x);
    x = pto_clamp_f32_(x, pto_largest_float_(to));
    return to == pto_id_f32_ ? pto_bits_f32_(x) : pto_half_bits_(to, x);
}

#define PTO_STORE_WORD_(p, size, bits)                                                             \
    ((size) == 1   ? pto_store_u8_(p, (uint8_t)(bits), 1)                                          \
     : (size) == 2 ? pto_store_u16_(p, (uint16_t)(bits), 1)                                        \
                   : pto_store_u32_(p, bits, 1))

PTO_INLINE_ void pto_store_strided_(const pto_destination_ *dst, pto_reg_u32_ bits, ptrdiff_t row,
                                    ptrdiff_t col, ptrdiff_t count)
{
    const ptrdiff_t size = pto_size_of_(dst->dtype),
                    at = row * dst->row_stride_bytes + col * dst->col_stride_bytes;
#if PTO_ONE_LANE_
    (void)count;
    if (dst->is_tensor)
        PTO_STORE_WORD_(dst->tensor + at, size, bits);
    else
        PTO_STORE_WORD_(dst->tile + at, size, bits);
#else
    char *p = (dst->is_tensor ? dst->tensor : dst->tile) + at;
    if (dst->col_stride_bytes == size)
        pto_store_truncated_(p, bits, count, size);
    else
        for (ptrdiff_t k = 0; k < count; k++)
            pto_store_truncated_(p + k * dst->col_stride_bytes, pto_splat_u32_(bits[k]), 1, size);
#endif
}

PTO_INLINE_ void pto_rescale_step_(const pto_rescale_job_ *job, ptrdiff_t row, ptrdiff_t col,
                                   ptrdiff_t count)
{
    const pto_reg_f32_ x = pto_load_one_(job->src.dtype, pto_value_at_(&job->src, row, col), count),
                       factors = pto_load_f32_(pto_value_at_(&job->factors, 0, col), count);
    pto_store_strided_(&job->dst, pto_saturated_bits_(job->dst.dtype, x * factors), row, col,
                       count);
}

PTO_INLINE_ bool pto_rescale_(pto_rescale_job_ job, int64_t rows, int64_t cols)
{
    PTO_VISIT_(rows, cols, pto_lanes_f32_, pto_rescale_step_, &job);
    return true;
}

PTO_WARNINGS_ON_

#endif
