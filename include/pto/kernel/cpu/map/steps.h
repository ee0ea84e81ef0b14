/* The steps of the loops in loops.h: loading a source, storing results, and folding them. */
#ifndef PTO_KERNEL_CPU_MAP_STEPS_H_
#define PTO_KERNEL_CPU_MAP_STEPS_H_

#include "../../backend.h"
#include "../../map/job.h"

#define PTO_MAP_SPAN_ (PTO_BATCH_ * pto_lanes_f32_)

/* The columns that one register holds: `count` from `col`, or in pairs every other one of twice as
 * many. */
typedef struct {
    ptrdiff_t row, col, count;
    bool in_pairs, odd;
} pto_map_run_;

PTO_INLINE_ pto_map_run_ pto_first_run_(ptrdiff_t row, bool in_pairs)
{
    const pto_map_run_ at = {row, 0, pto_lanes_f32_,
                             in_pairs && __BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, false};
    return at;
}

PTO_INLINE_ bool pto_stores_pairs_(const pto_map_ *map)
{
    return map->dtype == pto_id_bf16_ && map->dst.max_cols > 1;
}

PTO_INLINE_ bool pto_has_batch_(const pto_map_ *map, pto_map_run_ at)
{
    return PTO_FOR_SPEED_ && PTO_INLINES_LOOPS_ && at.col <= map->extent[1] - PTO_MAP_SPAN_;
}

PTO_INLINE_ pto_map_run_ pto_run_in_batch_(pto_map_run_ at, int k)
{
    at.odd = k % 2;
    at.col += (ptrdiff_t)(at.in_pairs ? k - k % 2 : k) * pto_lanes_f32_;
    return at;
}

/* Makes `at` one register of what is left of the row. False if nothing is. */
PTO_INLINE_ bool pto_clip_run_(const pto_map_ *map, pto_map_run_ *at)
{
    at->count = (ptrdiff_t)pto_min_(pto_lanes_f32_, map->extent[1] - at->col);
    at->in_pairs = false;
    return at->count > 0;
}

PTO_INLINE_ bool pto_is_laid_out_as_dst_(const pto_map_ *map, const pto_map_source_ *s)
{
    return s->tile.row_stride_bytes == s->tile.col_stride_bytes * map->extent[1];
}

/* Where rows follow one another in every operand, they are one long row. */
PTO_INLINE_ void pto_flatten_map_(pto_map_ *map, bool sources_are_contiguous)
{
    if (pto_flatten_rows_(map->extent[1],
                          sources_are_contiguous &&
                              map->dst.row_stride_bytes == map->extent[1] * map->dst.size)) {
        map->extent[1] *= map->extent[0];
        map->extent[0] = 1;
    }
}

PTO_INLINE_ pto_vf32 pto_map_widen_(int dtype, const char *p, ptrdiff_t count)
{
    return PTO_IS_FLOAT_ID_(dtype) ? pto_load_as_f32_(dtype, p, count)
                                   : pto_load_integers_as_f32_(dtype, p, count);
}

PTO_INLINE_ pto_vf32 pto_map_hold_(const pto_map_source_ *s, ptrdiff_t row)
{
    if (s->tile.col_stride_bytes)
        return pto_splat_f32_(0);
    const char *p = pto_address_(&s->tile, row, 0);
    return s->dtype == pto_id_f32_ ? pto_load_splat_f32_(p)
                                   : pto_splat_f32_(pto_map_widen_(s->dtype, p, 1)[0]);
}

/* The spare lanes of a partial register repeat its first, as zeros could make the expression divide
 * by 0. */
PTO_INLINE_ pto_vf32 pto_map_load_(const pto_map_source_ *s, pto_vf32 held, pto_map_run_ at)
{
    if (!s->tile.col_stride_bytes)
        return held;
    const char *p = pto_address_(&s->tile, at.row, at.col);
    if (at.in_pairs)
        return pto_load_bf16_pairs_(at.odd, p, pto_lanes_u16_);
    if (at.count == pto_lanes_f32_)
        return pto_map_widen_(s->dtype, p, pto_lanes_f32_);
    const pto_vf32 v = pto_map_widen_(s->dtype, p, at.count);
    return pto_select_f32_(pto_first_lanes_32_(at.count), v, pto_splat_f32_(v[0]));
}

PTO_INLINE_ void pto_map_store_batch_(const pto_map_ *map, pto_map_run_ at, const pto_vf32 *results)
{
    PTO_UNROLL_ALL_
    for (ptrdiff_t k = 0; k < PTO_BATCH_; k += 2) {
        const ptrdiff_t col = at.col + k * pto_lanes_f32_;
        if (at.in_pairs) {
            pto_store_bf16_pairs_(pto_address_(&map->dst, at.row, col), results[k], results[k + 1],
                                  pto_lanes_u16_);
        } else if (map->dtype == pto_id_bf16_) {
            pto_store_vec_(pto_address_(&map->dst, at.row, col),
                           pto_narrow_two_bf16_(results[k], results[k + 1]));
        } else {
            pto_map_store_(map, at.row, col, results[k], pto_lanes_f32_);
            pto_map_store_(map, at.row, col + pto_lanes_f32_, results[k + 1], pto_lanes_f32_);
        }
    }
}

/* One running fold for each register of a batch. A sum moves its blocks to `sum`. */
typedef struct {
    pto_vf32 block[PTO_BATCH_];
    pto_kahan_f32_ sum[PTO_BATCH_];
} pto_map_fold_;

PTO_INLINE_ pto_map_fold_ pto_start_map_fold_(const pto_map_ *map)
{
    pto_map_fold_ f;
    PTO_UNROLL_ALL_
    for (int k = 0; k < PTO_BATCH_; k++) {
        f.block[k] = pto_map_identity_(map);
        f.sum[k] = pto_kahan_zero_f32_();
    }
    return f;
}

PTO_INLINE_ bool pto_ends_sum_block_(const pto_map_ *map, ptrdiff_t number)
{
    return map->fold == PTO_SUM_OF_ && PTO_UNLIKELY_((size_t)(number + 1) % PTO_SUM_BLOCK_ == 0);
}

PTO_INLINE_ void pto_close_sum_block_(pto_map_fold_ *f, int k)
{
    pto_kahan_add_f32_(&f->sum[k], f->block[k]);
    f->block[k] = pto_splat_f32_(0);
}

/* `number` counts the terms that came before. */
PTO_INLINE_ void pto_fold_term_(const pto_map_ *map, pto_map_fold_ *f, pto_vf32 term,
                                ptrdiff_t number)
{
    f->block[0] = pto_fold_f32_(map->fold, f->block[0], term);
    if (pto_ends_sum_block_(map, number))
        pto_close_sum_block_(f, 0);
}

PTO_INLINE_ void pto_fold_batch_(const pto_map_ *map, pto_map_fold_ *f, const pto_vf32 *terms,
                                 ptrdiff_t number)
{
    PTO_UNROLL_ALL_
    for (int k = 0; k < PTO_BATCH_; k++)
        f->block[k] = pto_fold_f32_(map->fold, f->block[k], terms[k]);
    if (pto_ends_sum_block_(map, number)) {
        PTO_UNROLL_ALL_
        for (int k = 0; k < PTO_BATCH_; k++)
            pto_close_sum_block_(f, k);
    }
}

/* Folds one of the registers that end a row, but not its spare lanes. */
PTO_INLINE_ void pto_fold_run_(const pto_map_ *map, pto_map_fold_ *f, pto_vf32 term,
                               pto_map_run_ at)
{
    pto_fold_term_(map, f,
                   pto_select_f32_(pto_first_lanes_32_(at.count), term, pto_map_identity_(map)),
                   at.col / pto_lanes_f32_);
}

PTO_INLINE_ pto_vf32 pto_folded_(const pto_map_ *map, const pto_map_fold_ *f, int k)
{
    return map->fold == PTO_SUM_OF_ ? f->sum[k].value + f->block[k] : f->block[k];
}

PTO_INLINE_ void pto_end_row_fold_(const pto_map_ *map, const pto_map_fold_ *f, ptrdiff_t row)
{
    const int fold = map->fold;
    const pto_vf32 all =
        pto_fold_f32_(fold, pto_fold_f32_(fold, pto_folded_(map, f, 0), pto_folded_(map, f, 1)),
                      pto_fold_f32_(fold, pto_folded_(map, f, 2), pto_folded_(map, f, 3)));
    pto_map_store_(map, row, 0, pto_fold_lanes_f32_(fold, all, 0), 1);
}

PTO_INLINE_ void pto_end_col_fold_(const pto_map_ *map, const pto_map_fold_ *f, pto_map_run_ at,
                                   int registers)
{
    PTO_UNROLL_ALL_
    for (int k = 0; k < PTO_BATCH_; k++)
        if (k < registers)
            pto_map_store_(map, 0, at.col + (ptrdiff_t)k * pto_lanes_f32_, pto_folded_(map, f, k),
                           at.count);
}

#endif
