/* How CUDA's workers cover a fragment. core/fragment.h has the layout.
 *
 * A fragment stays in registers only if every index into it is a constant, so these loops unroll.
 */
#ifndef PTO_KERNEL_SIMT_FRAGMENT_H_
#define PTO_KERNEL_SIMT_FRAGMENT_H_

#include "../../core/swizzle.h"

/* The region that an op covers in the layout of fragments. With no warps, it has no fragment. */
typedef struct {
    uint32_t rows, cols, warps;
} pto_spread_;

/* One of a worker's elements. */
typedef struct {
    uint32_t i, j;     /* in the matrix that the worker holds */
    uint32_t row, col; /* in the tile */
    bool inside;       /* not just padding */
    bool first_copy;   /* of a row or column that several workers hold */
} pto_slot_;

PTO_INLINE_ pto_spread_ pto_spread_of_(const pto_operand_ *t)
{
    const pto_spread_ spread = {(uint32_t)t->max_rows, (uint32_t)t->max_cols,
                                (uint32_t)PTO_WARPS_OF_(t->kind)};
    return spread;
}

/* That of whichever is a fragment, for two operands of one shape. */
PTO_INLINE_ pto_spread_ pto_common_spread_(const pto_operand_ *a, const pto_operand_ *b)
{
    return PTO_IN_REGISTERS_(a->kind) ? pto_spread_of_(a) : pto_spread_of_(b);
}

PTO_INLINE_ pto_slot_ pto_slot_at_(pto_spread_ s, uint32_t i, uint32_t j)
{
    const uint32_t worker = (uint32_t)pto_worker(), lane = worker % PTO_WARP_;
    pto_slot_ at = {i, j,    0,
                    0, true, (s.rows != 1 || worker < 4) && (s.cols != 1 || lane % 4 == 0)};
    if (s.rows != 1) {
        at.row = (i / 2 * s.warps * 16 + i % 2 * 8) + (worker / PTO_WARP_ * 16 + lane / 4);
        at.inside = s.rows % (s.warps * 16) == 0 || at.row < s.rows;
    }
    if (s.cols != 1) {
        at.col = (j / 2 * 8 + j % 2) + lane % 4 * 2;
        at.inside &= j / 2 < s.cols / 8 || at.col < s.cols;
    }
    return at;
}

/* Whether this worker is to write a slot: every copy of a fragment's, and one of any other's. */
PTO_INLINE_ bool pto_writes_slot_(const pto_operand_ *dst, pto_slot_ at)
{
    return at.inside && (PTO_IN_REGISTERS_(dst->kind) || at.first_copy);
}

PTO_INLINE_ char *pto_slot_address_(const pto_operand_ *t, pto_slot_ at)
{
    return PTO_IN_REGISTERS_(t->kind) ? pto_address_(t, at.i, at.j)
                                      : pto_swizzled_address_(t, at.row, at.col);
}

/* Calls body(..., slot) for each slot that this worker is to write in `dst`, or with a `step` of 2
 * for every other column of them. */
#define PTO_SWEEP_SLOTS_(spread, dst, step, body, ...)                                             \
    do {                                                                                           \
        const pto_spread_ spread_ = (spread);                                                      \
        PTO_UNROLL_ALL_                                                                            \
        for (uint32_t i_ = 0; i_ < PTO_HELD_ROWS_(spread_.rows, spread_.warps); i_++) {            \
            PTO_UNROLL_ALL_                                                                        \
            for (uint32_t j_ = 0; j_ < PTO_HELD_COLS_(spread_.cols); j_ += (step))                 \
                if (pto_writes_slot_(dst, pto_slot_at_(spread_, i_, j_)))                          \
                    body(__VA_ARGS__, pto_slot_at_(spread_, i_, j_));                              \
        }                                                                                          \
    } while (0)

/* pto_finish_ has no barrier for a fragment, so an op that read memory to make one needs this. */
PTO_INLINE_ void pto_finish_reading_(const pto_operand_ *dst, bool read_memory)
{
    if (PTO_IN_REGISTERS_(dst->kind) && read_memory)
        pto_sync();
}

#endif
