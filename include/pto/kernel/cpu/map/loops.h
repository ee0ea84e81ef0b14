/* The loops of maps on a vector unit. They are macros because the user's expression is their body;
 * steps.h has all that they compute.
 *
 * A row is covered by batches of PTO_BATCH_ registers, which are all evaluated before any is
 * stored, and then by single registers, of which the last may be partial.
 */
#ifndef PTO_KERNEL_CPU_MAP_LOOPS_H_
#define PTO_KERNEL_CPU_MAP_LOOPS_H_

#include "steps.h"

#define PTO_MAP_ELEMENTS_(map, sources, expression)                                                \
    enum { pto_pairs_ = PTO_MAP_IN_PAIRS_(sources) };                                              \
    pto_flatten_map_(&(map), true PTO_EACH_SOURCE_(PTO_AND_CONTIGUOUS_, map, sources));            \
    for (ptrdiff_t pto_row_ = 0; pto_row_ < (map).extent[0] && (map).extent[1] > 0; pto_row_++) {  \
        PTO_EACH_SOURCE_(PTO_HOLD_SOURCE_, pto_row_, sources)                                      \
        pto_map_run_ pto_at_ = pto_first_run_(pto_row_, pto_pairs_ && pto_stores_pairs_(&(map)));  \
        pto_vf32 pto_values_[PTO_BATCH_];                                                          \
        for (; pto_has_batch_(&(map), pto_at_); pto_at_.col += PTO_MAP_SPAN_) {                    \
            PTO_EVALUATE_BATCH_(pto_values_, pto_at_, sources, expression)                         \
            pto_map_store_batch_(&(map), pto_at_, pto_values_);                                    \
        }                                                                                          \
        for (; pto_clip_run_(&(map), &pto_at_); pto_at_.col += pto_lanes_f32_) {                   \
            PTO_EACH_SOURCE_(PTO_DECLARE_LANES_, pto_at_, sources)                                 \
            pto_map_store_(&(map), pto_row_, pto_at_.col, PTO_V_(expression), pto_at_.count);      \
        }                                                                                          \
    }

#define PTO_MAP_FOLD_ROWS_(map, sources, expression)                                               \
    enum { pto_pairs_ = PTO_MAP_IN_PAIRS_(sources) };                                              \
    for (ptrdiff_t pto_row_ = 0; pto_row_ < (map).extent[0]; pto_row_++) {                         \
        pto_map_fold_ pto_fold_ = pto_start_map_fold_(&(map));                                     \
        if ((map).extent[1] > 0) {                                                                 \
            PTO_EACH_SOURCE_(PTO_HOLD_SOURCE_, pto_row_, sources)                                  \
            pto_map_run_ pto_at_ = pto_first_run_(pto_row_, pto_pairs_);                           \
            pto_vf32 pto_values_[PTO_BATCH_];                                                      \
            for (; pto_has_batch_(&(map), pto_at_); pto_at_.col += PTO_MAP_SPAN_) {                \
                PTO_EVALUATE_BATCH_(pto_values_, pto_at_, sources, expression)                     \
                pto_fold_batch_(&(map), &pto_fold_, pto_values_, pto_at_.col / PTO_MAP_SPAN_);     \
            }                                                                                      \
            for (; pto_clip_run_(&(map), &pto_at_); pto_at_.col += pto_lanes_f32_) {               \
                PTO_EACH_SOURCE_(PTO_DECLARE_LANES_, pto_at_, sources)                             \
                pto_fold_run_(&(map), &pto_fold_, PTO_V_(expression), pto_at_);                    \
            }                                                                                      \
        }                                                                                          \
        pto_end_row_fold_(&(map), &pto_fold_, pto_row_);                                           \
    }

/* A strip of columns at a time, from the first row to the last. */
#define PTO_MAP_FOLD_COLS_(map, sources, expression)                                               \
    pto_map_run_ pto_at_ = pto_first_run_(0, false);                                               \
    pto_vf32 pto_values_[PTO_BATCH_];                                                              \
    for (; pto_has_batch_(&(map), pto_at_); pto_at_.col += PTO_MAP_SPAN_) {                        \
        pto_map_fold_ pto_fold_ = pto_start_map_fold_(&(map));                                     \
        for (pto_at_.row = 0; pto_at_.row < (map).extent[0]; pto_at_.row++) {                      \
            PTO_EACH_SOURCE_(PTO_HOLD_SOURCE_, pto_at_.row, sources)                               \
            PTO_EVALUATE_BATCH_(pto_values_, pto_at_, sources, expression)                         \
            pto_fold_batch_(&(map), &pto_fold_, pto_values_, pto_at_.row);                         \
        }                                                                                          \
        pto_end_col_fold_(&(map), &pto_fold_, pto_at_, PTO_BATCH_);                                \
    }                                                                                              \
    for (; pto_clip_run_(&(map), &pto_at_); pto_at_.col += pto_lanes_f32_) {                       \
        pto_map_fold_ pto_fold_ = pto_start_map_fold_(&(map));                                     \
        for (pto_at_.row = 0; pto_at_.row < (map).extent[0]; pto_at_.row++) {                      \
            PTO_EACH_SOURCE_(PTO_HOLD_SOURCE_, pto_at_.row, sources)                               \
            PTO_EACH_SOURCE_(PTO_DECLARE_LANES_, pto_at_, sources)                                 \
            pto_fold_term_(&(map), &pto_fold_, PTO_V_(expression), pto_at_.row);                   \
        }                                                                                          \
        pto_end_col_fold_(&(map), &pto_fold_, pto_at_, 1);                                         \
    }

#define PTO_EVALUATE_BATCH_(results, at, sources, expression)                                      \
    PTO_UNROLL_ALL_                                                                                \
    for (int pto_k_ = 0; pto_k_ < PTO_BATCH_; pto_k_++) {                                          \
        PTO_EACH_SOURCE_(PTO_DECLARE_LANES_, pto_run_in_batch_(at, pto_k_), sources)               \
        (results)[pto_k_] = PTO_V_(expression);                                                    \
    }

/* A source of one column has the same lanes all along a row, so they are loaded once for it. */
#define PTO_HOLD_SOURCE_(row, name, t)                                                             \
    const pto_vf32 pto_held_##name##_ = pto_map_hold_(&PTO_SOURCE_(name), row);
#define PTO_DECLARE_LANES_(at, name, t)                                                            \
    PTO_DECLARE_NAME_(name, pto_map_load_(&PTO_SOURCE_(name), pto_held_##name##_, at))

#define PTO_AND_CONTIGUOUS_(map, name, t) &&pto_is_laid_out_as_dst_(&(map), &PTO_SOURCE_(name))

/* bf16 widens and narrows faster as even and odd lanes. All that varies along a row must then be
 * bf16, so that the lanes match. */
#define PTO_MAP_IN_PAIRS_(sources) (1 PTO_EACH_SOURCE_(PTO_AND_PAIRS_, ~, sources))
#define PTO_AND_PAIRS_(unused, name, t) &((int)PTO_DTYPE_(t) == pto_id_bf16_ || PTO_COLS(t) == 1)

#endif
