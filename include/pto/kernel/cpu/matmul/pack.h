/* Packing b: copying one panel of it to the stack, as rows of k-groups. */
#ifndef PTO_KERNEL_CPU_MATMUL_PACK_H_
#define PTO_KERNEL_CPU_MATMUL_PACK_H_

#include "stage.h"

#define PTO_PACKED_ROW_BYTES_(method) (PTO_NR_(method) * PTO_GROUP_BYTES_(method))

/* A b that cannot be packed in one pass goes through a buffer, in pieces of 16 columns. */
#define PTO_PIECE_COLS_ 16
#define PTO_PIECE_ROW_BYTES_ ((ptrdiff_t)PTO_QUANT_BLOCK * 4)
#define PTO_PIECE_BYTES_ (PTO_PIECE_COLS_ * PTO_PIECE_ROW_BYTES_)

/* The element of b that holds k. Two 4-bit values are one element. */
#define PTO_B_ROW_(method, k) (PTO_B_BITS_(method) == 4 ? (k) / 2 : (k))
#define PTO_B_SIZE_(method) ((PTO_B_BITS_(method) + 7) / 8)

/* A panel whose blocks are summed has a row for each part of a k-group, and then its scales. */
PTO_INLINE_ ptrdiff_t pto_packed_bytes_(int method, ptrdiff_t depth)
{
    const ptrdiff_t groups = pto_pad_to_(depth, PTO_K_UNIT_(method)) / PTO_GROUP_OF_(method);
    return (PTO_SUMS_BLOCKS_(method) ? groups * PTO_PARTS_(method) + pto_blocks_of_k_(depth)
                                     : groups) *
           PTO_PACKED_ROW_BYTES_(method);
}

/* Copies to `buffer`, with K contiguous, `cols` columns of b over `depth` of K. */
PTO_INLINE_ void pto_copy_piece_(int method, char *buffer, ptrdiff_t stride_bytes,
                                 const pto_product_ *p, ptrdiff_t k, ptrdiff_t col, ptrdiff_t depth,
                                 ptrdiff_t cols)
{
    const ptrdiff_t size = PTO_B_SIZE_(method);
    const pto_operand_ plain =
        pto_buffer_operand_(buffer, stride_bytes, size, cols, PTO_B_ROW_(method, depth));
    const bool transposed = p->form == PTO_BY_TRANSPOSE_;
    const pto_operand_ to = transposed ? plain : pto_transposed_(plain);
    const pto_position_ corner = pto_position_at_(0, 0),
                        at = transposed ? pto_position_at_(col, PTO_B_ROW_(method, k))
                                        : pto_position_at_(PTO_B_ROW_(method, k), col);
    if (size == 1)
        pto_copy_part_8_(&to, corner, &p->b, at, &to);
    else if (size == 2)
        pto_copy_part_16_(&to, corner, &p->b, at, &to);
    else if (size == 4)
        pto_copy_part_32_(&to, corner, &p->b, at, &to);
    else
        pto_copy_part_64_(&to, corner, &p->b, at, &to);
}

PTO_INLINE_ void pto_pack_strided_(int method, char *to, char *from, ptrdiff_t k_stride,
                                   ptrdiff_t col_stride, ptrdiff_t depth, ptrdiff_t cols)
{
    const ptrdiff_t row = PTO_PACKED_ROW_BYTES_(method), size = PTO_GROUP_BYTES_(method);
    if (PTO_GROUP_OF_(method) > 2)
        pto_move_k_groups_8_(true, to, row, from, k_stride, col_stride, PTO_B_ROW_(method, depth),
                             cols);
    else if (PTO_GROUP_OF_(method) == 2)
        pto_move_k_groups_16_(true, to, row, from, k_stride, col_stride, depth, cols);
    else if (size == 2)
        pto_move_strided_16_(to, row, size, from, k_stride, col_stride, depth, cols);
    else if (size == 4)
        pto_move_strided_32_(to, row, size, from, k_stride, col_stride, depth, cols);
    else
        pto_move_strided_64_(to, row, size, from, k_stride, col_stride, depth, cols);
}

/* Writes to `piece` the f32 values of one block of `cols` columns. */
PTO_INLINE_ void pto_dequantise_piece_(int method, char *piece, const pto_product_ *p,
                                       const pto_scales_ *scales, ptrdiff_t k, ptrdiff_t col,
                                       ptrdiff_t depth, ptrdiff_t cols)
{
    char copy[PTO_PIECE_COLS_][PTO_QUANT_BLOCK];
    const bool in_place = p->b.kind & PTO_COL_MAJOR && depth == PTO_QUANT_BLOCK;
    if (!in_place)
        pto_copy_piece_(method, (char *)copy, PTO_QUANT_BLOCK, p, k, col, depth, cols);
    for (ptrdiff_t c = 0; c < cols; c++, piece += PTO_PIECE_ROW_BYTES_) {
        const char *block =
            in_place ? pto_address_(&p->b, PTO_B_ROW_(method, k), col + c) : copy[c];
        const pto_reg_f32_ scale = pto_load_scale_(scales, col + c, k / PTO_QUANT_BLOCK);
        PTO_UNROLL_ALL_
        for (ptrdiff_t v = 0; v < PTO_BLOCK_VECTORS_; v++)
            pto_store_vec_(piece + v * PTO_VEC_BYTES_,
                           (pto_vec_)pto_scaled_vector_(method, block, v, scale));
    }
}

PTO_INLINE_ void pto_pack_by_pieces_(int method, char *to, char *piece, const pto_product_ *p,
                                     const pto_factor_scales_ *scales, ptrdiff_t k, ptrdiff_t col,
                                     ptrdiff_t depth, ptrdiff_t cols)
{
    const bool dequantises = PTO_DEQUANTISES_(method);
    const ptrdiff_t size = dequantises ? 4 : PTO_B_SIZE_(method), run = PTO_PIECE_ROW_BYTES_ / size;
    for (ptrdiff_t c = 0; c < cols; c += PTO_PIECE_COLS_)
        for (ptrdiff_t at = 0; at < depth; at += run) {
            const ptrdiff_t width = (ptrdiff_t)pto_min_(PTO_PIECE_COLS_, cols - c),
                            length = (ptrdiff_t)pto_min_(run, depth - at);
            if (dequantises)
                pto_dequantise_piece_(method, piece, p, &scales->b, k + at, col + c, length, width);
            else
                pto_copy_piece_(method, piece, PTO_PIECE_ROW_BYTES_, p, k + at, col + c, length,
                                width);
            pto_pack_strided_(method,
                              to + (at / PTO_GROUP_OF_(method) * PTO_PACKED_ROW_BYTES_(method) +
                                    c * PTO_GROUP_BYTES_(method)),
                              piece, size, PTO_PIECE_ROW_BYTES_, length, width);
        }
}

PTO_INLINE_ bool pto_packs_by_pieces_(int method, const pto_product_ *p)
{
    return p->b.kind & PTO_BOXED || (PTO_DEQUANTISES_(method));
}

/* Splits rows of k-groups into their parts. The rows lie at the end of the room for the parts. */
PTO_INLINE_ void pto_split_groups_(int method, char *to, const char *from, ptrdiff_t groups)
{
    const ptrdiff_t row = PTO_PACKED_ROW_BYTES_(method);
    for (ptrdiff_t group = 0; group < groups;
         group++, from += row, to += PTO_PARTS_(method) * row) {
        PTO_UNROLL_ALL_
        for (ptrdiff_t v = 0; v < PTO_NR_VECTORS_; v++) {
            const pto_reg_u32_ both = (pto_reg_u32_)pto_load_vec_(from + v * PTO_VEC_BYTES_);
            pto_store_vec_(to + v * PTO_VEC_BYTES_,
                           (pto_vec_)pto_integer_part_(method, false, both));
            if (PTO_PARTS_(method) == 2)
                pto_store_vec_(to + (row + v * PTO_VEC_BYTES_),
                               (pto_vec_)pto_integer_part_(method, true, both));
        }
    }
}

/* Packs depth x cols of b from (k, col). `piece` is a buffer of PTO_PIECE_BYTES_. */
PTO_INLINE_ void pto_pack_b_(int method, char *to, char *piece, const pto_product_ *p,
                             const pto_factor_scales_ *scales, ptrdiff_t k, ptrdiff_t col,
                             ptrdiff_t depth, ptrdiff_t cols)
{
    const bool splits = PTO_SUMS_BLOCKS_(method);
    const ptrdiff_t row = PTO_PACKED_ROW_BYTES_(method),
                    groups = pto_pad_to_(depth, PTO_K_UNIT_(method)) / PTO_GROUP_OF_(method);
    char *const whole = splits ? to + (PTO_PARTS_(method) - 1) * groups * row : to;
    if (depth % PTO_K_UNIT_(method) || (splits && cols < PTO_NR_(method)))
        for (ptrdiff_t at = 0; at < pto_packed_bytes_(method, depth); at += PTO_VEC_BYTES_)
            pto_store_zeros_(to + at);
    if (pto_packs_by_pieces_(method, p))
        pto_pack_by_pieces_(method, whole, piece, p, scales, k, col, depth, cols);
    else if (depth > 0)
        pto_pack_strided_(method, whole, pto_address_(&p->b, PTO_B_ROW_(method, k), col),
                          p->b.row_stride_bytes, p->b.col_stride_bytes, depth, cols);
    if (splits) {
        pto_split_groups_(method, to, whole, groups);
        pto_copy_scales_(whole + groups * row, 4, row, scales->b, col, cols, k, depth);
        for (ptrdiff_t c = 0; c < cols; c++) /* the next panel's */
            pto_prefetch_at_(pto_scale_address_(&scales->b, col + c, k / PTO_QUANT_BLOCK),
                             cols * scales->b.row_stride_bytes);
    }
}

#endif
