/* Products on CUDA's tensor cores.
 *
 * Both factors come in blocks of 16 lines by 32 bytes of K, as four registers in each lane of a
 * warp. Register q of lane l has the bytes from 16 * (q / 2) + 4 * (l % 4) of line 8 * (q % 2) + l
 * / 4. That is mma.sync's layout of a, and also of two b's: registers 0 and 2, and 1 and 3.
 */
#ifndef PTO_KERNEL_SIMT_MATMUL_TENSOR_CORES_H_
#define PTO_KERNEL_SIMT_MATMUL_TENSOR_CORES_H_

#include "../../../simd/resize.h"
#include "factor.h"

#define PTO_MMA_LINES_ 16U
#define PTO_MMA_BYTES_ 32U

PTO_INLINE_ uint32_t pto_mma_depth_(const pto_factor_ *f)
{
    return PTO_MMA_BYTES_ / (uint32_t)f->tile.size;
}

/* ldmatrix reads aligned chunks of shared memory, and transposes only 16-bit elements. */
PTO_INLINE_ bool pto_suits_ldmatrix_(const pto_factor_ *f)
{
    const bool is_view = f->tile.kind & PTO_VIEW_KIND_;
    const uintptr_t address = is_view ? (uintptr_t)f->tile.data : PTO_ALIGN;
    return !PTO_IN_REGISTERS_(f->tile.kind) && (f->tile.size == 2 || pto_is_along_k_(f)) &&
           (!is_view || pto_is_shared_(f->tile.data)) &&
           (address | (uintptr_t)pto_pitch_of_(f)) % PTO_CHUNK_BYTES_ == 0;
}

/* Any block, element by element, with zeros outside the valid region. */
PTO_INLINE_ void pto_gather_block_of_(uint32_t *block, const pto_factor_ *f, uint32_t lane,
                                      uint32_t first_line, uint32_t first_k)
{
    const uint32_t packed = 4 / (uint32_t)f->tile.size;
    PTO_UNROLL_ALL_
    for (uint32_t q = 0; q < 4; q++) {
        const uint32_t line = first_line + q % 2 * 8 + lane / 4;
        const uint32_t k = first_k + (q / 2 * 4 + lane % 4) * packed;
        block[q] = 0;
        PTO_UNROLL_ALL_
        for (uint32_t e = 0; e < packed; e++)
            if (line < f->lines && k + e < f->depth)
                block[q] |= pto_load_extended_(pto_address_in_factor_(f, line, k + e), 1,
                                               f->tile.size, false)
                            << 32 / packed * e;
    }
}

/* `whole` says that the factor suits ldmatrix, and that all the block's lines are valid. */
PTO_INLINE_ void pto_load_block_of_(uint32_t *block, const pto_factor_ *f, uint32_t lane,
                                    uint32_t first_line, uint32_t first_k, bool whole)
{
    const uint32_t depth = pto_mma_depth_(f);
    if (!whole || (f->depth % depth && first_k + depth > f->depth))
        pto_gather_block_of_(block, f, lane, first_line, first_k);
    else if (pto_is_along_k_(f))
        pto_load_matrices_(
            block,
            pto_address_in_factor_(f, first_line + lane % 16, first_k + lane / 16 * depth / 2),
            false);
    else
        pto_load_matrices_(
            block,
            pto_address_in_factor_(f, first_line + (lane & 8), first_k + lane / 16 * 8 + lane % 8),
            true);
}

/* A fragment of halves has each block in the right lanes already. `i` is its first held row. */
PTO_INLINE_ void pto_pack_block_of_(uint32_t *block, const pto_operand_ *a, uint32_t i,
                                    uint32_t first_k)
{
    const pto_spread_ spread = pto_spread_of_(a);
    PTO_UNROLL_ALL_
    for (uint32_t q = 0; q < 4; q++) {
        block[q] = 0;
        PTO_UNROLL_ALL_
        for (uint32_t e = 0; e < 2; e++) {
            const pto_slot_ at = pto_slot_at_(spread, i + q % 2, first_k / 4 + q / 2 * 2 + e);
            if (at.j < PTO_HELD_COLS_(spread.cols) && at.inside)
                block[q] |= (uint32_t)pto_load_u16_(pto_slot_address_(a, at), 1) << 16 * e;
        }
    }
}

/* The sums that a warp has in registers, laid out as a fragment's are. */
template <class Sum> struct pto_warp_sums_ {
    Sum *held;
    uint32_t lane;
    uint32_t held_rows, held_cols;
    uint32_t top, left;    /* of its first block */
    uint32_t rows_between; /* its blocks */
    bool a_whole, b_whole; /* as pto_load_block_of_ takes it */
};

/* A fragment has no more blocks of 16 rows in a warp's registers than this. */
#define PTO_MOST_ROW_BLOCKS_ 8U

template <class Sum>
PTO_INLINE_ void pto_mma_step_(const pto_warp_sums_<Sum> *s, const pto_factor_ *a,
                               const pto_factor_ *b, uint32_t k)
{
    uint32_t left[PTO_MOST_ROW_BLOCKS_][4], right[4];
    PTO_UNROLL_ALL_
    for (uint32_t i = 0; i < s->held_rows; i += 2)
        if (PTO_IN_REGISTERS_(a->tile.kind))
            pto_pack_block_of_(left[i / 2], &a->tile, i, k);
        else
            pto_load_block_of_(left[i / 2], a, s->lane, s->top + i / 2 * s->rows_between, k,
                               s->a_whole);
    PTO_UNROLL_ALL_
    for (uint32_t j = 0; j < s->held_cols; j += 2) {
        if (j % 4 == 0)
            pto_load_block_of_(right, b, s->lane, s->left + 4 * j, k, s->b_whole);
        PTO_UNROLL_ALL_
        for (uint32_t i = 0; i < s->held_rows; i += 2)
            pto_mma_(a->dtype, &s->held[i * s->held_cols + j], &s->held[(i + 1) * s->held_cols + j],
                     left[i / 2], right[j / 2 % 2], right[j / 2 % 2 + 2]);
    }
}

/* Whether K is a constant of no more than this many steps. */
PTO_INLINE_ bool pto_is_shallow_(const pto_factor_ *a, uint32_t steps)
{
    return !(a->tile.kind & (PTO_DYNAMIC | PTO_VIEW_KIND_)) &&
           a->tile.max_cols <= steps * pto_mma_depth_(a);
}

template <class Sum>
PTO_INLINE_ void pto_mma_steps_(const pto_warp_sums_<Sum> *s, const pto_factor_ *a,
                                const pto_factor_ *b, bool unrolled)
{
    if (unrolled) {
        PTO_UNROLL_ALL_
        for (uint32_t k = 0; k < a->tile.max_cols; k += pto_mma_depth_(a))
            pto_mma_step_(s, a, b, k);
    } else {
        PTO_NO_UNROLL_
        for (uint32_t k = 0; k < a->depth; k += pto_mma_depth_(a))
            pto_mma_step_(s, a, b, k);
    }
}

/* Whether a product into this fragment can use tensor cores. */
PTO_INLINE_ bool pto_suits_mma_(pto_spread_ d, const pto_factor_ *a)
{
    return d.rows > 1 && d.cols > 1 &&
           PTO_HELD_ROWS_(d.rows, d.warps) <= 2 * PTO_MOST_ROW_BLOCKS_ &&
           (!PTO_IN_REGISTERS_(a->tile.kind) || (a->tile.size == 2 && a->depth > 1));
}

/* Adds a * b to a fragment. */
template <class Sum>
PTO_INLINE_ void pto_mma_fragment_(const pto_operand_ *d, const pto_factor_ *a,
                                   const pto_factor_ *b)
{
    const pto_spread_ spread = pto_spread_of_(d);
    const uint32_t between = PTO_MMA_LINES_ * spread.warps;
    const uint32_t top = (uint32_t)pto_worker() / PTO_WARP_ * PTO_MMA_LINES_;
    const uint32_t held_rows = PTO_HELD_ROWS_(spread.rows, spread.warps);
    const bool all_rows = spread.rows % between == 0 ||
                          top + (held_rows / 2 - 1) * between + PTO_MMA_LINES_ <= spread.rows;
    const pto_warp_sums_<Sum> sums = {(Sum *)d->data,
                                      (uint32_t)pto_worker() % PTO_WARP_,
                                      held_rows,
                                      PTO_HELD_COLS_(spread.cols),
                                      top,
                                      0,
                                      between,
                                      pto_suits_ldmatrix_(a) && all_rows,
                                      pto_suits_ldmatrix_(b) && spread.cols % PTO_MMA_LINES_ == 0};
    if (spread.rows < between && top >= spread.rows)
        return;
    pto_mma_steps_(&sums, a, b, PTO_IN_REGISTERS_(a->tile.kind) || pto_is_shallow_(a, 8));
}

#endif
