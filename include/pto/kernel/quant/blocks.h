/* Quantising with a scale for each 32 values of a row: integers with float scales, and MX.
 *
 * The scales of as many blocks as a register has lanes are worked out together. A run of several
 * such groups has all its scales found first, which hides their latency, and is then scaled.
 */
#ifndef PTO_KERNEL_QUANT_BLOCKS_H_
#define PTO_KERNEL_QUANT_BLOCKS_H_

#include "rows.h"

PTO_WARNINGS_OFF_

enum {
    pto_group_values_ = PTO_QUANT_BLOCK * pto_lanes_f32_,
    pto_block_run_ = PTO_BATCH_ * pto_group_values_
};

/* What each block of a run is multiplied by; 0 if its values are to be zeros. */
typedef union {
    pto_reg_f32_ groups[PTO_BATCH_];
    float blocks[PTO_BATCH_ * pto_lanes_f32_];
} pto_factors_;

/* Lanes whose unsigned maximum is the key of a block's largest value: its bits, rotated so that the
 * sign is last. NaN has the largest key. Unless `with_sign`, they are only the magnitude's bits. */
PTO_INLINE_ pto_reg_u32_ pto_block_keys_(int dtype, bool with_sign, PTO_LOCAL const char *p,
                                         ptrdiff_t count)
{
    const ptrdiff_t lanes = pto_lanes_f32_;
    pto_reg_u32_ top = pto_splat_u32_(0), positive = top;
    PTO_UNROLL_ALL_
    for (ptrdiff_t k = 0; k < PTO_QUANT_BLOCK / lanes; k++) {
        if (count <= k * lanes)
            continue;
        const pto_reg_u32_ all = pto_bits_f32_(pto_load_as_f32_(
            dtype, p + pto_bytes_for_(dtype, k * lanes), pto_count_in_run_(count, k, lanes)));
        const pto_reg_u32_ bits = with_sign ? all : all & 0x7fffffff;
        /* As unsigned the negative floats are the largest, and as signed the positive. */
        top = k ? pto_minmax_u32_(true, top, bits) : bits;
        if (with_sign)
            positive =
                k ? (pto_reg_u32_)pto_minmax_i32_(true, (pto_reg_i32_)positive, (pto_reg_i32_)bits)
                  : bits;
    }
    return with_sign ? pto_minmax_u32_(true, top << 1 | top >> 31, positive << 1) : top;
}

/* Lane k of the result is the largest lane of keys[k]. */
PTO_INLINE_ pto_reg_u32_ pto_largest_of_each_(pto_reg_u32_ *keys)
{
    PTO_UNROLL_ALL_
    for (int level = 0; level < 4; level++) {
        PTO_UNROLL_ALL_
        for (ptrdiff_t k = 0; k < pto_lanes_f32_ / 2; k++)
            if (k < pto_lanes_f32_ >> (level + 1))
                keys[k] = pto_minmax_u32_(
                    true, pto_unzip_fast_32_(level, false, keys[2 * k], keys[2 * k + 1]),
                    pto_unzip_fast_32_(level, true, keys[2 * k], keys[2 * k + 1]));
    }
    return keys[0];
}

/* The keys of the largest values of a group's blocks. */
PTO_INLINE_ pto_reg_u32_ pto_group_keys_(const pto_quant_job_ *job, ptrdiff_t row, ptrdiff_t col,
                                         ptrdiff_t count)
{
    const bool with_sign = job->quantised.dtype == pto_id_i4x2_;
    const int from = job->real.dtype;
    PTO_LOCAL const char *src = pto_value_at_(&job->real, row, col);
    const ptrdiff_t whole = count / PTO_QUANT_BLOCK, step = pto_bytes_for_(from, PTO_QUANT_BLOCK);
    pto_reg_u32_ keys[pto_lanes_f32_];
    PTO_UNROLL_ALL_
    for (ptrdiff_t k = 0; k < pto_lanes_f32_; k++)
        keys[k] = k < whole ? pto_block_keys_(from, with_sign, src + k * step, PTO_QUANT_BLOCK)
                            : pto_splat_u32_(0);
    if (count % PTO_QUANT_BLOCK)
        keys[whole] = pto_block_keys_(from, with_sign, src + whole * step, count % PTO_QUANT_BLOCK);
    return pto_largest_of_each_(keys) << !with_sign;
}

/* These two store the scales of `count` blocks, and give their factors. */

PTO_INLINE_ pto_reg_f32_ pto_float_scales_(const pto_quant_job_ *job, pto_reg_u32_ keys,
                                           PTO_LOCAL char *scales, ptrdiff_t count)
{
    const pto_reg_f32_ size = pto_of_bits_f32_(keys >> 1), zero = pto_splat_f32_(0);
    const pto_reg_f32_ end = pto_splat_f32_(job->quantised.dtype == pto_id_i4x2_ ? -8 : 127);
    const pto_mask_32_ finite = size < pto_splat_f32_bits_(0x7f800000);
    /* Below 2^-120 the factor would overflow. */
    const pto_mask_32_ usable = finite & (size >= pto_splat_f32_bits_((127 - 120) << 23));
    const pto_reg_f32_ largest =
        pto_select_f32_(usable, pto_of_bits_f32_(keys >> 1 | keys << 31), end);
    const pto_reg_f32_ otherwise = pto_select_f32_(finite, zero, pto_splat_f32_bits_(0x7fc00000));
    const pto_cast_ cast = {job->scales.dtype, pto_id_f32_, PTO_CAST_RINT, false};
    pto_store_rounded_(cast, scales, pto_select_f32_(usable, largest / end, otherwise), count);
    return pto_select_f32_(usable, end / largest, zero);
}

PTO_INLINE_ pto_reg_f32_ pto_mx_scales_(const pto_quant_job_ *job, int rule, pto_reg_u32_ keys,
                                        PTO_LOCAL char *scales, ptrdiff_t count)
{
    const pto_minifloat_ format = pto_minifloat_of_(job->quantised.dtype);
    const uint32_t largest = pto_widen_code_(format, format.largest);
    const pto_reg_u32_ size = keys >> 1;
    /* By NV's rule, a fraction above the largest element's carries into the exponent. */
    const pto_reg_u32_ exponent = (rule == PTO_MX_NV ? size + (~largest & 0x7fffff) : size) >> 23;
    const pto_reg_u32_ least = pto_splat_u32_((largest >> 23) - 127);
    const pto_reg_u32_ scale = pto_minmax_u32_(true, least, exponent) - least;
    const pto_mask_32_ finite = (pto_reg_i32_)size < pto_splat_i32_(0x7f800000);
    pto_store_truncated_(scales, pto_select_u32_(finite, scale, pto_splat_u32_(255)), count, 1);
    return pto_of_bits_f32_(pto_select_u32_(finite, (254 - scale) << 23, pto_splat_u32_(0)));
}

/* The products are finite, and within the range of the elements or just past its top. */
PTO_INLINE_ void pto_scale_pack_(const pto_quant_job_ *job, float factor, ptrdiff_t row,
                                 ptrdiff_t col, ptrdiff_t count)
{
    const int to = job->quantised.dtype, bits = pto_packed_bits_(to);
    const pto_minifloat_ format = pto_minifloat_of_(to);
    PTO_LOCAL char *dst = pto_value_at_(&job->quantised, row, col);
    pto_reg_f32_ x[pto_pack_regs_];
    pto_reg_u32_ codes[pto_pack_regs_], signs[pto_pack_regs_];
    pto_load_pack_(job->real.dtype, pto_value_at_(&job->real, row, col), x, count);
    if (PTO_UNLIKELY_(pto_f32_bits_(factor) == 0)) {
        PTO_UNROLL_ALL_
        for (int k = 0; k < pto_pack_regs_; k++)
            x[k] = pto_splat_f32_(0);
    }
    PTO_UNROLL_ALL_
    for (int k = 0; k < pto_pack_regs_; k++) {
        const pto_reg_f32_ scaled = x[k] * pto_splat_f32_(factor);
        signs[k] = pto_bits_f32_(x[k]);
        if (PTO_IS_MINIFLOAT_ID_(to))
            codes[k] = pto_rounding_sum_(
                format, pto_minmax_size_(false, pto_size_of_code_(format, format.largest),
                                         pto_fabs_f32_(scaled)));
        else
            codes[k] = pto_nearest_i32_(scaled);
    }
    if (PTO_IS_MINIFLOAT_ID_(to))
        pto_store_signed_codes_(bits, dst, codes, (int)format.fraction_bits, signs, count);
    else
        pto_store_small_integers_(bits, dst, codes, 0, count);
}

PTO_INLINE_ void pto_find_scales_(const pto_quant_job_ *job, int rule, pto_factors_ *factors,
                                  ptrdiff_t first, ptrdiff_t row, ptrdiff_t at, ptrdiff_t count)
{
    const pto_reg_u32_ keys = pto_group_keys_(job, row, first + at, count);
    const ptrdiff_t blocks = (ptrdiff_t)pto_blocks_for_(count);
    PTO_LOCAL char *scales = pto_value_at_(&job->scales, row, pto_blocks_for_(first + at));
    factors->groups[(size_t)at / pto_group_values_] =
        PTO_IS_MINIFLOAT_ID_(job->quantised.dtype) ? pto_mx_scales_(job, rule, keys, scales, blocks)
                                                   : pto_float_scales_(job, keys, scales, blocks);
}

PTO_INLINE_ void pto_quantise_run_(const pto_quant_job_ *job, int rule, ptrdiff_t row,
                                   ptrdiff_t col, ptrdiff_t count)
{
    pto_factors_ factors;
    ptrdiff_t at = 0;
    for (; at + pto_group_values_ <= count; at += pto_group_values_)
        pto_find_scales_(job, rule, &factors, col, row, at, pto_group_values_);
    if (at < count)
        pto_find_scales_(job, rule, &factors, col, row, at, count - at);
    for (at = 0; at + pto_pack_lanes_ <= count; at += pto_pack_lanes_)
        pto_scale_pack_(job, factors.blocks[(size_t)at / PTO_QUANT_BLOCK], row, col + at,
                        pto_pack_lanes_);
    if (at < count)
        pto_scale_pack_(job, factors.blocks[(size_t)at / PTO_QUANT_BLOCK], row, col + at,
                        count - at);
}

/* Makes one long row of rows that follow one another and end with a block, to fill the groups. */
PTO_INLINE_ pto_quant_job_ pto_join_block_rows_(pto_quant_job_ job)
{
    if (!PTO_SIMT_ && job.cols % PTO_QUANT_BLOCK == 0 &&
        job.real.row_stride_bytes == pto_bytes_for_(job.real.dtype, job.cols) &&
        job.quantised.row_stride_bytes == pto_bytes_for_(job.quantised.dtype, job.cols) &&
        job.scales.row_stride_bytes ==
            pto_bytes_for_(job.scales.dtype, pto_blocks_for_(job.cols))) {
        job.cols *= job.rows;
        job.rows = 1;
    }
    return job;
}

PTO_INLINE_ bool pto_quantise_blocks_(pto_quant_job_ job, int rule)
{
    job = pto_join_block_rows_(job);
#if PTO_SIMT_
    PTO_VISIT_(job.rows, job.cols, pto_block_run_, pto_quantise_run_, &job, rule);
#else /* with one copy of the run's code, as it has its own loops */
    for (ptrdiff_t row = 0; row < job.rows; row++)
        for (ptrdiff_t col = 0; col < job.cols; col += pto_block_run_)
            pto_quantise_run_(&job, rule, row, col,
                              (ptrdiff_t)pto_min_(pto_block_run_, job.cols - col));
#endif
    return true;
}

/* A GPU's workers take a pair each, and a CPU a block. */
enum { pto_dequantise_run_ = PTO_SIMT_ ? 2 : PTO_QUANT_BLOCK };

PTO_INLINE_ void pto_dequantise_block_(const pto_quant_job_ *job, ptrdiff_t row, ptrdiff_t col,
                                       ptrdiff_t count)
{
    const ptrdiff_t lanes = pto_field_lanes_;
    pto_affine_ held;
    held.scale = pto_splat_scale_(&job->scales, row, (ptrdiff_t)((size_t)col / PTO_QUANT_BLOCK));
    held.offset = held.zero_point = pto_splat_f32_(0);
    PTO_UNROLL_ALL_
    for (ptrdiff_t k = 0; k < pto_dequantise_run_ / lanes; k++)
        if (count > k * lanes)
            pto_dequantise_two_(job, &held, row, col + k * lanes,
                                pto_count_in_run_(count, k, lanes));
}

PTO_INLINE_ bool pto_dequantise_blocks_(pto_quant_job_ job)
{
    job = pto_join_block_rows_(job);
    PTO_VISIT_(job.rows, job.cols, pto_dequantise_run_, pto_dequantise_block_, &job);
    return true;
}

PTO_WARNINGS_ON_

#endif
