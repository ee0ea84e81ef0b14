/* Products of MX matrices. Their values are dequantised to f32, and multiplied as that. */
#ifndef PTO_KERNEL_QUANT_PRODUCT_H_
#define PTO_KERNEL_QUANT_PRODUCT_H_

#include "job.h"

PTO_WARNINGS_OFF_

typedef struct {
    pto_rows_ values, scales;
} pto_mx_matrix_;

/* d = c + a b. A bias is a c with a row stride of 0, and c's dtype is 0 if there is none. */
typedef struct {
    pto_rows_ d, c;
    pto_mx_matrix_ a, b;
    int64_t rows, cols, depth;
    bool transposed; /* b is N x K */
} pto_mx_product_;

#if PTO_ONE_LANE_

PTO_INLINE_ float pto_mx_value_(const pto_rows_ *values, int64_t row, int64_t col)
{
    const uint32_t byte = pto_load_u8_(pto_value_at_(values, row, col), 1);
    return pto_minifloat_to_f32_(values->dtype,
                                 PTO_IS_PAIR_ID_(values->dtype) && col % 2 ? byte >> 4 : byte);
}

PTO_INLINE_ void pto_mx_sum_(const pto_mx_product_ *p, ptrdiff_t row, ptrdiff_t col,
                             ptrdiff_t count)
{
    float sum = p->c.dtype ? pto_load_f32_(pto_value_at_(&p->c, row, col), count) : 0;
    for (int64_t block = 0; block < pto_blocks_for_(p->depth); block++) {
        const float a_scale = pto_splat_scale_(&p->a.scales, row, block),
                    b_scale = p->transposed ? pto_splat_scale_(&p->b.scales, col, block)
                                            : pto_splat_scale_(&p->b.scales, block, col);
        const int64_t first = block * PTO_QUANT_BLOCK;
        for (int64_t k = first; k < pto_min_(p->depth, first + PTO_QUANT_BLOCK); k++) {
            const float b = p->transposed ? pto_mx_value_(&p->b.values, col, k)
                                          : pto_mx_value_(&p->b.values, k, col);
            sum += pto_mx_value_(&p->a.values, row, k) * a_scale * (b * b_scale);
        }
    }
    pto_store_f32_(pto_value_at_(&p->d, row, col), sum, count);
}

PTO_NOINLINE_ON_CPU_ bool pto_multiply_mx_(const pto_mx_product_ *p)
{
    PTO_VISIT_(p->rows, p->cols, 1, pto_mx_sum_, p);
    return true;
}

#else

/* A slab of a is dequantised once, and then multiplied by one strip of b after another. A strip is
 * two registers wide. Both fit the first-level cache. */
enum { pto_mx_rows_ = 64, pto_mx_depth_ = 64, pto_mx_width_ = pto_field_lanes_ };

typedef union {
    pto_reg_f32_ registers[pto_mx_depth_ / pto_lanes_f32_];
    float values[pto_mx_depth_];
} pto_mx_line_;

/* A part of the product: its corner, and its extents. */
typedef struct {
    int64_t row, col, k, rows, cols, depth;
} pto_mx_part_;

/* Calls function(dtype, ...) with the dtype as a constant. */
#define PTO_BY_MINIFLOAT_(function, dtype, ...)                                                    \
    ((dtype) == pto_id_e4m3_   ? function(pto_id_e4m3_, __VA_ARGS__)                               \
     : (dtype) == pto_id_e5m2_ ? function(pto_id_e5m2_, __VA_ARGS__)                               \
                               : function(pto_id_e2m1x2_, __VA_ARGS__))

PTO_INLINE_ void pto_mx_dequantise_line_(int dtype, pto_mx_line_ *line, const char *values,
                                         const uint8_t *scales, int64_t depth)
{
    for (ptrdiff_t k = 0; k < depth; k += pto_mx_width_) {
        pto_reg_f32_ *x = line->registers + (size_t)k / pto_lanes_f32_;
        const pto_reg_f32_ scale =
            pto_splat_f32_(pto_e8m0_to_f32(scales[(size_t)k / PTO_QUANT_BLOCK]));
        if (depth - k >= pto_mx_width_)
            pto_load_two_narrow_(dtype, values + pto_bytes_for_(dtype, k), x, pto_mx_width_);
        else
            pto_load_two_narrow_(dtype, values + pto_bytes_for_(dtype, k), x, (ptrdiff_t)depth - k);
        x[0] *= scale;
        x[1] *= scale;
    }
}

/* The part's depth of `count` rows, of a matrix whose blocks lie along its rows. */
PTO_NOINLINE_ void pto_mx_dequantise_lines_(pto_mx_line_ *lines, const pto_mx_matrix_ *m,
                                            int64_t first, int64_t count, const pto_mx_part_ *part)
{
    for (int64_t r = 0; r < count; r++)
        PTO_BY_MINIFLOAT_(
            pto_mx_dequantise_line_, m->values.dtype, &lines[r],
            pto_value_at_(&m->values, first + r, part->k),
            (const uint8_t *)pto_value_at_(&m->scales, first + r, part->k / PTO_QUANT_BLOCK),
            part->depth);
}

PTO_INLINE_ void pto_mx_dequantise_strip_(int dtype, pto_reg_f32_ (*strip)[2],
                                          const pto_mx_matrix_ *b, const pto_mx_part_ *part)
{
    const ptrdiff_t count = (ptrdiff_t)part->cols, stride = b->values.row_stride_bytes;
    const char *values = pto_value_at_(&b->values, part->k, part->col);
    for (int64_t first = 0; first < part->depth; first += PTO_QUANT_BLOCK) {
        const pto_reg_u32_ fields = pto_load_fields_(
            8, false, pto_value_at_(&b->scales, (part->k + first) / PTO_QUANT_BLOCK, part->col),
            count);
        const pto_reg_f32_ left = pto_e8m0_value_(pto_widen_fields_(fields, 0)),
                           right = pto_e8m0_value_(pto_widen_fields_(fields, 1));
        const int64_t end = pto_min_(part->depth, first + PTO_QUANT_BLOCK);
        for (int64_t k = first; k < end; k++) {
            pto_reg_f32_ x[2];
            if (count == pto_mx_width_)
                pto_load_two_narrow_(dtype, values + k * stride, x, pto_mx_width_);
            else
                pto_load_two_narrow_(dtype, values + k * stride, x, count);
            strip[k][0] = x[0] * left;
            strip[k][1] = x[1] * right;
        }
    }
}

/* Transposes a square of registers: each round interleaves its first half with its second. */
PTO_INLINE_ void pto_transpose_registers_(pto_reg_u32_ *square)
{
    PTO_UNROLL_ALL_
    for (int round = 0; round < __builtin_ctz(pto_lanes_f32_); round++) {
        pto_reg_u32_ next[pto_lanes_f32_];
        PTO_UNROLL_ALL_
        for (int r = 0; r < pto_lanes_f32_; r++)
            next[r] = pto_zip_32_(r % 2, square[r / 2], square[r / 2 + pto_lanes_f32_ / 2]);
        PTO_UNROLL_ALL_
        for (int r = 0; r < pto_lanes_f32_; r++)
            square[r] = next[r];
    }
}

PTO_NOINLINE_ void pto_mx_transpose_strip_(pto_reg_f32_ (*strip)[2], const pto_mx_matrix_ *b,
                                           const pto_mx_part_ *part)
{
    const int64_t lanes = pto_lanes_f32_;
    pto_mx_line_ lines[pto_mx_width_];
    pto_mx_dequantise_lines_(lines, b, part->col, part->cols, part);
    for (int side = 0; side < 2; side++)
        for (int64_t k = 0; k < part->depth; k += lanes) {
            pto_reg_u32_ square[pto_lanes_f32_];
            PTO_UNROLL_ALL_
            for (int r = 0; r < pto_lanes_f32_; r++) /* A narrow strip repeats its last column. */
                square[r] = pto_bits_f32_(
                    lines[pto_min_(side * lanes + r, part->cols - 1)].registers[k / lanes]);
            pto_transpose_registers_(square);
            PTO_UNROLL_ALL_
            for (int r = 0; r < pto_lanes_f32_; r++)
                strip[k + r][side] = pto_of_bits_f32_(square[r]);
        }
}

/* Adds to `rows` rows of d, from `row` on. That is a constant, and at most 4. */
PTO_INLINE_ void pto_mx_accumulate_(const pto_mx_product_ *p, const pto_mx_part_ *part,
                                    const pto_mx_line_ *lines, pto_reg_f32_ (*strip)[2],
                                    int64_t row, int rows)
{
    const pto_rows_ *so_far = part->k ? &p->d : &p->c;
    const ptrdiff_t count = (ptrdiff_t)part->cols;
    pto_reg_f32_ sums[4][2];
    PTO_UNROLL_ALL_
    for (int r = 0; r < 4; r++) {
        sums[r][0] = sums[r][1] = pto_splat_f32_(0);
        if (r < rows && so_far->dtype)
            pto_load_two_(pto_id_f32_, pto_value_at_(so_far, row + r, part->col), sums[r], count);
    }
    for (int64_t k = 0; k < part->depth; k++) {
        PTO_UNROLL_ALL_
        for (int r = 0; r < 4; r++) {
            if (r >= rows)
                continue;
            const pto_reg_f32_ a = pto_splat_f32_(lines[r].values[k]);
            sums[r][0] = pto_fma_f32_(a, strip[k][0], sums[r][0]);
            sums[r][1] = pto_fma_f32_(a, strip[k][1], sums[r][1]);
        }
    }
    PTO_UNROLL_ALL_
    for (int r = 0; r < 4; r++)
        if (r < rows)
            pto_store_two_(pto_id_f32_, false, pto_value_at_(&p->d, row + r, part->col), sums[r],
                           count);
}

PTO_INLINE_ void pto_mx_multiply_slab_(const pto_mx_product_ *p, pto_mx_part_ part)
{
    pto_mx_line_ lines[pto_mx_rows_];
    pto_reg_f32_ strip[pto_mx_depth_][2];
    if (part.depth > 0)
        pto_mx_dequantise_lines_(lines, &p->a, part.row, part.rows, &part);
    for (part.col = 0; part.col < p->cols; part.col += pto_mx_width_) {
        part.cols = pto_min_(pto_mx_width_, p->cols - part.col);
        if (part.depth > 0 && p->transposed)
            pto_mx_transpose_strip_(strip, &p->b, &part);
        else if (part.depth > 0)
            PTO_BY_MINIFLOAT_(pto_mx_dequantise_strip_, p->b.values.dtype, strip, &p->b, &part);
        int64_t r = 0;
        for (; r + 4 <= part.rows; r += 4)
            pto_mx_accumulate_(p, &part, lines + r, strip, part.row + r, 4);
        for (; r < part.rows; r++)
            pto_mx_accumulate_(p, &part, lines + r, strip, part.row + r, 1);
    }
}

PTO_NOINLINE_ bool pto_multiply_mx_(const pto_mx_product_ *given)
{
    const pto_mx_product_ p = *given; /* No store can alias a local copy. */
    pto_mx_part_ part = {0, 0, 0, 0, 0, 0};
    for (; part.row < p.rows && p.cols > 0; part.row += pto_mx_rows_) {
        part.rows = pto_min_(pto_mx_rows_, p.rows - part.row);
        for (part.k = 0; part.k == 0 || part.k < p.depth; part.k += pto_mx_depth_) {
            part.depth = pto_min_(pto_mx_depth_, p.depth - part.k);
            pto_mx_multiply_slab_(&p, part);
        }
    }
    return true;
}

#endif

PTO_WARNINGS_ON_

#endif
