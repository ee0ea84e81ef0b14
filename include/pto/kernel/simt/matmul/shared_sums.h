/* Products on tensor cores whose sums are in memory. Each warp takes 16 rows by up to 32 columns at
 * a time, which is few enough registers for a block of 1024 workers. */
#ifndef PTO_KERNEL_SIMT_MATMUL_SHARED_SUMS_H_
#define PTO_KERNEL_SIMT_MATMUL_SHARED_SUMS_H_

#include "tensor_cores.h"

PTO_INLINE_ uint32_t pto_width_of_warp_(const pto_operand_ *d)
{
    const bool is_fixed = !(d->kind & (PTO_DYNAMIC | PTO_VIEW_KIND_));
    return is_fixed && d->max_cols % 32 == 0 && d->max_rows > 16 ? 32 : 16;
}

/* Four rows of a piece of 8 columns are served together. If they are a multiple of 64 bytes apart
 * they share banks, so each lane exchanges its pieces by an exclusive or, which this returns. */
template <class Sum>
PTO_INLINE_ uint32_t pto_stagger_sums_(const pto_warp_sums_<Sum> *s, const pto_operand_ *d)
{
    const uint32_t span =
        d->kind & PTO_VIEW_KIND_ ? PTO_CHUNK_BYTES_ : pto_span_of_pitch_(d->row_stride_bytes);
    const uint32_t pieces = (uint32_t)pto_clamp_(1, span / 32, s->held_cols / 2);
    const uint32_t stagger = s->lane / 4 * span / PTO_BYTES_OF_ALL_BANKS_ % pieces;
    PTO_UNROLL_ALL_
    for (uint32_t bit = 1; bit <= 2; bit++) {
        PTO_UNROLL_ALL_
        for (uint32_t k = 0; k < 2 * s->held_cols; k++)
            if (bit < pieces && !(k & 2 * bit)) {
                const Sum first = s->held[k], second = s->held[k + 2 * bit];
                s->held[k] = stagger & bit ? second : first;
                s->held[k + 2 * bit] = stagger & bit ? first : second;
            }
    }
    return stagger;
}

/* d = the sums + c, two neighbours at a time where it can. */
template <class Sum>
PTO_INLINE_ void pto_store_sums_(const pto_warp_sums_<Sum> *s, const pto_operand_ *d,
                                 const pto_operand_ *c)
{
    struct __attribute__((may_alias, aligned(2 * sizeof(Sum)))) pair {
        Sum first, second;
    };
    const uint32_t lane = s->lane, stagger = pto_stagger_sums_(s, d);
    const uint32_t rows = (uint32_t)d->rows, cols = (uint32_t)d->cols, width = 4 * s->held_cols;
    const bool in_pairs = (rows % PTO_MMA_LINES_ == 0 || s->top + PTO_MMA_LINES_ <= rows) &&
                          (cols % width == 0 || s->left + width <= cols) &&
                          pto_has_aligned_pairs_32_(d) && (!c || pto_has_aligned_pairs_32_(c));
    PTO_UNROLL_ALL_
    for (uint32_t k = 0; k < 2 * s->held_cols; k += 2) {
        const uint32_t row = s->top + lane / 4, below = k / s->held_cols * 8;
        const uint32_t col = s->left + lane % 4 * 2 + (k % s->held_cols / 2 ^ stagger) * 8;
        Sum *const to = (Sum *)(pto_element_address_(d, row, col) + below * d->row_stride_bytes);
        const Sum *const from =
            c ? (Sum *)(pto_element_address_(c, row, col) + below * c->row_stride_bytes) : nullptr;
        if (in_pairs && c) {
            const pair addend = *(const pair *)from;
            *(pair *)to = pair{s->held[k] + addend.first, s->held[k + 1] + addend.second};
        } else if (in_pairs) {
            *(pair *)to = pair{s->held[k], s->held[k + 1]};
        } else {
            PTO_UNROLL_ALL_
            for (uint32_t e = 0; e < 2; e++)
                if (row + below < rows && col + e < cols)
                    to[e] = c ? s->held[k + e] + from[e] : s->held[k + e];
        }
    }
}

/* d = a * b + c, where c is null for none. */
template <class Sum>
PTO_INLINE_ void pto_mma_in_memory_(const pto_operand_ *d, const pto_operand_ *c,
                                    const pto_factor_ *a, const pto_factor_ *b)
{
    const uint32_t warp = (uint32_t)pto_worker() / PTO_WARP_,
                   warps = (uint32_t)pto_workers() / PTO_WARP_;
    const uint32_t width = pto_width_of_warp_(d);
    const uint32_t across = (b->lines + width - 1) / width;
    const uint32_t blocks = (a->lines + PTO_MMA_LINES_ - 1) / PTO_MMA_LINES_ * across;
    const uint32_t lane = pto_fresh_lane_();
    PTO_NO_UNROLL_
    for (uint32_t block = warp; warp < warps && block < blocks; block += warps) {
        const uint32_t top = block / across * PTO_MMA_LINES_, left = block % across * width;
        Sum held[2 * 8] = {};
        const pto_warp_sums_<Sum> sums = {
            held,
            lane,
            2,
            width / 4,
            top,
            left,
            0,
            pto_suits_ldmatrix_(a) &&
                (a->lines % PTO_MMA_LINES_ == 0 || top + PTO_MMA_LINES_ <= a->lines),
            pto_suits_ldmatrix_(b) && (b->lines % width == 0 || left + width <= b->lines)};
        pto_mma_steps_(&sums, a, b, pto_is_shallow_(a, 2));
        pto_store_sums_(&sums, d, c);
    }
}

#endif
