/* Staging a: rewriting its rows, on the stack, as the words that meet the parts of b's k-groups. */
#ifndef PTO_KERNEL_CPU_MATMUL_STAGE_H_
#define PTO_KERNEL_CPU_MATMUL_STAGE_H_

#include "../../copy_part.h"
#include "gemm_panel.h"

/* A staged row of integers ends in extras: an i32 that its sums start at, and an f32 scale. There
 * is one such pair for each block, or without scales one for the row. */
#define PTO_EXTRA_BYTES_ 8

/* How much of K one vector of k-groups holds. */
#define PTO_STEP_(method) (PTO_GROUP_OF_(method) * PTO_SUM_LANES_(method))

PTO_INLINE_ ptrdiff_t pto_pad_to_(ptrdiff_t n, ptrdiff_t unit)
{
    return (n + unit - 1) / unit * unit;
}

PTO_INLINE_ ptrdiff_t pto_blocks_of_k_(ptrdiff_t depth)
{
    return (depth + PTO_QUANT_BLOCK - 1) / PTO_QUANT_BLOCK;
}

/* A size, up to `most`, that splits `total` into nearly equal blocks of whole units. */
PTO_INLINE_ ptrdiff_t pto_even_block_(ptrdiff_t total, ptrdiff_t most, ptrdiff_t unit)
{
    if (total <= most || most < unit)
        return most;
    most = most / unit * unit;
    const ptrdiff_t blocks = (total + most - 1) / most;
    return pto_pad_to_((total + blocks - 1) / blocks, unit);
}

/* The words of a staged row. They are padded with zeros to whole steps. */
PTO_INLINE_ ptrdiff_t pto_staged_words_bytes_(int method, ptrdiff_t depth)
{
    depth = pto_pad_to_(depth, PTO_K_UNIT_(method));
    return (depth + PTO_STEP_(method) - 1) / PTO_STEP_(method) * PTO_PARTS_(method) *
           PTO_VEC_BYTES_;
}

PTO_INLINE_ ptrdiff_t pto_staged_row_bytes_(int method, ptrdiff_t depth)
{
    const ptrdiff_t extras =
        PTO_SUMS_BLOCKS_(method) ? pto_blocks_of_k_(depth) : pto_bias_of_(method) != 0;
    return pto_staged_words_bytes_(method, depth) +
           pto_pad_to_(extras * PTO_EXTRA_BYTES_, PTO_VEC_BYTES_);
}

/* The parts that meet one vector of b, from 1 to a step of integers, and where their sums start. */
PTO_INLINE_ pto_reg_u32_ pto_load_a_parts_(int method, pto_reg_u32_ *parts, const char *p,
                                           ptrdiff_t count)
{
    const pto_reg_u8_ bytes = pto_load_u8_(p, (ptrdiff_t)pto_min_(count, PTO_VEC_BYTES_));
    const pto_reg_u32_ zero = pto_splat_u32_(0),
                       bias = pto_splat_u32_(pto_bias_of_(method) * 0x01010101);
    parts[0] = (pto_reg_u32_)bytes;
    parts[1] = zero;
    if (method == pto_method_q4_) {
        const pto_reg_u8_ more = count > PTO_VEC_BYTES_
                                     ? pto_load_u8_(p + PTO_VEC_BYTES_, count - PTO_VEC_BYTES_)
                                     : (pto_reg_u8_)zero;
        parts[0] = (pto_reg_u32_)pto_unzip_8_(false, bytes, more);
        parts[1] = (pto_reg_u32_)pto_unzip_8_(true, bytes, more);
        return -pto_finish_dot_8_(pto_dot_8_(pto_dot_8_(zero, bias, parts[0]), bias, parts[1]));
    }
    if (PTO_PARTS_(method) == 2) {
        parts[0] = pto_extend_bytes_(false, !(method & PTO_UNSIGNED_A_), (pto_reg_u32_)bytes);
        parts[1] = pto_extend_bytes_(true, !(method & PTO_UNSIGNED_A_), (pto_reg_u32_)bytes);
    }
    return pto_bias_of_(method) ? -pto_add_integer_products_(method, parts[0], bias, zero) : zero;
}

/* Adds each lane of the starts of the step at k to its block's, or to the row's. */
PTO_INLINE_ void pto_add_starts_(int method, char *extras, pto_reg_u32_ starts, ptrdiff_t k,
                                 ptrdiff_t depth)
{
    const ptrdiff_t group = PTO_GROUP_OF_(method);
    const ptrdiff_t run = (ptrdiff_t)pto_min_(pto_lanes_u32_, PTO_QUANT_BLOCK / group);
    for (ptrdiff_t lane = 0; lane < pto_lanes_u32_ && k < depth; lane += run, k += run * group) {
        const ptrdiff_t block = method & PTO_WITH_SCALES_ ? k / PTO_QUANT_BLOCK : 0;
        pto_word_32_ *const start = (pto_word_32_ *)(void *)(extras + block * PTO_EXTRA_BYTES_);
        uint32_t sum = k == block * PTO_QUANT_BLOCK ? 0 : *start;
        for (ptrdiff_t n = 0; n < run; n++)
            sum += starts[lane + n];
        *start = sum;
    }
}

PTO_INLINE_ void pto_store_zeros_(char *to)
{
    pto_vec_ zeros = {0};
    PTO_KEEP_IN_REGISTER_(zeros); /* or a loop of these becomes a call to memset */
    pto_store_vec_(to, zeros);
}

/* Copies as f32 the scales of `rows` from `first`, over `depth` of K from k. */
PTO_INLINE_ void pto_copy_scales_(char *to, ptrdiff_t row_stride, ptrdiff_t block_stride,
                                  pto_scales_ from, ptrdiff_t first, ptrdiff_t rows, ptrdiff_t k,
                                  ptrdiff_t depth)
{
    for (ptrdiff_t block = 0; block < pto_blocks_of_k_(depth); block++, to += block_stride) {
        const char *const column = pto_scale_address_(&from, first, k / PTO_QUANT_BLOCK + block);
        for (ptrdiff_t r = 0; from.size == 2 && r < rows; r++)
            *(pto_word_32_ *)(void *)(to + r * row_stride) =
                pto_bits_f32_(pto_load_splat_f16_(column + r * from.row_stride_bytes))[0];
        for (ptrdiff_t r = 0; from.size == 4 && r < rows; r++)
            *(pto_word_32_ *)(void *)(to + r * row_stride) =
                *(const pto_word_32_ *)(const void *)(column + r * from.row_stride_bytes);
    }
}

PTO_INLINE_ void pto_stage_integers_(int method, char *to, const char *from, ptrdiff_t depth)
{
    char *const extras = to + pto_staged_words_bytes_(method, depth);
    const ptrdiff_t step = PTO_STEP_(method);
    for (ptrdiff_t k = 0; k < depth; k += step, to += PTO_PARTS_(method) * PTO_VEC_BYTES_) {
        pto_reg_u32_ parts[2];
        const pto_reg_u32_ starts = depth - k >= step
                                        ? pto_load_a_parts_(method, parts, from + k, step)
                                        : pto_load_a_parts_(method, parts, from + k, depth - k);
        if (PTO_PARTS_(method) == 1) {
            pto_store_vec_(to, (pto_vec_)parts[0]);
        } else {
            pto_store_vec_(to, (pto_vec_)pto_zip_32_(false, parts[0], parts[1]));
            pto_store_vec_(to + PTO_VEC_BYTES_, (pto_vec_)pto_zip_32_(true, parts[0], parts[1]));
        }
        if (pto_bias_of_(method))
            pto_add_starts_(method, extras, starts, k, depth);
    }
    for (; to < extras; to += PTO_VEC_BYTES_) /* the rest of a short block */
        pto_store_zeros_(to);
}

/* Floats that a dot-product instruction takes are copied, and the others widened to f32. */
PTO_INLINE_ pto_vec_ pto_load_a_floats_(int method, ptrdiff_t size, const char *p, ptrdiff_t count)
{
    if (method == pto_method_bf16_dot_ || size > 2)
        return pto_load_bytes_(p, count * size);
    return (pto_vec_)pto_load_factors_(method == pto_method_f16_ ? pto_id_f16_ : pto_id_bf16_, p,
                                       count);
}

/* Stages `depth` elements of `size` bytes. They may lie at the end of the room for the words. */
PTO_INLINE_ void pto_stage_row_(int method, ptrdiff_t size, char *to, const char *from,
                                ptrdiff_t depth)
{
    if (method & PTO_BY_INTEGERS_) {
        pto_stage_integers_(method, to, from, depth);
        return;
    }
    const ptrdiff_t run = PTO_STEP_(method) / PTO_PARTS_(method);
    ptrdiff_t k = 0;
    for (; depth - k >= run; k += run, to += PTO_VEC_BYTES_)
        pto_store_vec_(to, pto_load_a_floats_(method, size, from + k * size, run));
    if (k < depth)
        pto_store_vec_(to, pto_load_a_floats_(method, size, from + k * size, depth - k));
}

/* Whether the microkernel can read this depth of a where it lies. */
PTO_INLINE_ bool pto_reads_a_in_place_(int method, const pto_operand_ *a, ptrdiff_t depth)
{
    return a->size == PTO_SUM_BYTES_(method) && !(a->kind & (PTO_BOXED | PTO_COL_MAJOR)) &&
           depth % PTO_GROUP_OF_(method) == 0;
}

/* Rows x cols elements at `data`, row-major, as an operand to copy into. */
PTO_INLINE_ pto_operand_ pto_buffer_operand_(char *data, ptrdiff_t stride_bytes, ptrdiff_t size,
                                             ptrdiff_t rows, ptrdiff_t cols)
{
    pto_operand_ t = pto_make_operand_(data, (int)rows + 1, (int)cols, (int)size, 0);
    t.rows = rows; /* fewer than its capacity, so that the copy is not inlined for a full tile */
    t.row_stride_bytes = stride_bytes;
    return t;
}

/* Points s at s->rows x depth of a from (row, k): where it lies, or staged in `buffer`. */
PTO_INLINE_ void pto_stage_a_(int method, pto_gemm_panel_ *s, char *buffer, const pto_product_ *p,
                              const pto_factor_scales_ *scales, ptrdiff_t row, ptrdiff_t k,
                              ptrdiff_t depth)
{
    const ptrdiff_t words = pto_staged_words_bytes_(method, depth);
    s->groups = pto_pad_to_(depth, PTO_K_UNIT_(method)) / PTO_GROUP_OF_(method);
    s->a_group = PTO_PARTS_(method) * PTO_SUM_BYTES_(method);
    s->a = pto_address_(&p->a, row, k);
    s->a_row = p->a.row_stride_bytes;
    if (pto_reads_a_in_place_(method, &p->a, depth))
        return;
    const char *from = s->a;
    ptrdiff_t from_row = s->a_row;
    s->a = buffer;
    s->a_row = pto_staged_row_bytes_(method, depth);
    s->extras =
        PTO_SUMS_BLOCKS_(method) || (depth > 0 && pto_bias_of_(method)) ? buffer + words : 0;
    if (p->a.kind & (PTO_BOXED | PTO_COL_MAJOR)) {
        const pto_operand_ copy = pto_buffer_operand_(
            buffer + (words - pto_pad_to_(depth, PTO_STEP_(method)) * p->a.size), s->a_row,
            p->a.size, s->rows, depth);
        const pto_position_ corner = pto_position_at_(0, 0), at = pto_position_at_(row, k);
        if (method & PTO_BY_INTEGERS_)
            pto_copy_part_8_(&copy, corner, &p->a, at, &copy);
        else if (method == pto_method_f64_)
            pto_copy_part_64_(&copy, corner, &p->a, at, &copy);
        else if (PTO_B_BITS_(method) == 16 && p->a.size == 2)
            pto_copy_part_16_(&copy, corner, &p->a, at, &copy);
        else
            pto_copy_part_32_(&copy, corner, &p->a, at, &copy);
        from = copy.data;
        from_row = s->a_row;
    }
    const ptrdiff_t rows = s->rows, to_row = s->a_row;
    const bool is_half = PTO_B_BITS_(method) == 16 && p->a.size == 2;
    for (ptrdiff_t r = 0; r < rows; r++) {
        if (is_half)
            pto_stage_row_(method, 2, buffer + r * to_row, from + r * from_row, depth);
        else
            pto_stage_row_(method, PTO_SUM_BYTES_(method), buffer + r * to_row, from + r * from_row,
                           depth);
    }
    if (PTO_SUMS_BLOCKS_(method))
        pto_copy_scales_(buffer + words + 4, to_row, PTO_EXTRA_BYTES_, scales->a, row, rows, k,
                         depth);
}

#endif
