/* Maps by a work-group. */
#ifndef PTO_KERNEL_SIMT_MAP_H_
#define PTO_KERNEL_SIMT_MAP_H_

#include "../map/one_lane.h"
#include "reduce/team.h"

#if PTO_CUDA_
#include "map/fragments.h"
#else
#define PTO_IF_MAP_HAS_FRAGMENT_(loop, map, sources, expression)
#endif

#define PTO_MAP_ELEMENTS_(map, sources, expression)                                                \
    PTO_IF_MAP_HAS_FRAGMENT_(PTO_MAP_SLOTS_, map, sources, expression)                             \
    if ((map).extent[1] > 0)                                                                       \
        for (pto_cursor_ pto_at_ = pto_first_cursor_((uint32_t)(map).extent[1]);                   \
             pto_at_.row < (uint32_t)(map).extent[0]; pto_at_ = pto_next_cursor_(pto_at_)) {       \
            PTO_EACH_SOURCE_(PTO_DECLARE_ELEMENT_, (pto_at_.row, pto_at_.col), sources)            \
            PTO_DECLARE_VALUE_(pto_term_, expression)                                              \
            pto_map_store_(&(map), pto_at_.row, pto_at_.col, pto_term_, 1);                        \
        }

#define PTO_MAP_FOLD_ROWS_(...)                                                                    \
    PTO_IF_MAP_HAS_FRAGMENT_(PTO_MAP_FOLD_SLOTS_, __VA_ARGS__) PTO_MAP_FOLD_(0, __VA_ARGS__)
#define PTO_MAP_FOLD_COLS_(...) PTO_MAP_FOLD_(1, __VA_ARGS__)

/* Each line has a team, as in a reduction of a tile. `axis` is the one that is kept. */
#define PTO_MAP_FOLD_(axis, map, sources, expression)                                              \
    {                                                                                              \
        pto_operand_ pto_lender_ = (map).dst;                                                      \
        pto_lender_.max_rows = 0;                                                                  \
        PTO_EACH_SOURCE_(PTO_OFFER_TO_LEND_, pto_lender_, sources)                                 \
        const pto_team_ pto_ours_ = pto_make_map_team_(&(map), &pto_lender_, !(axis));             \
        uint32_t pto_first_ = 0;                                                                   \
        do {                                                                                       \
            const pto_line_ pto_own_ =                                                             \
                pto_line_of_(&pto_lender_, !(axis), pto_first_ + pto_ours_.number);                \
            pto_scalar_fold_ pto_fold_ = pto_start_scalar_fold_(&(map));                           \
            for (uint32_t pto_k_ = pto_ours_.rank, pto_done_ = 0; pto_k_ < pto_own_.length;        \
                 pto_k_ += pto_ours_.lanes * pto_ours_.gangs) {                                    \
                PTO_EACH_SOURCE_(                                                                  \
                    PTO_DECLARE_ELEMENT_,                                                          \
                    ((axis) ? pto_k_ : pto_own_.number, (axis) ? pto_own_.number : pto_k_),        \
                    sources)                                                                       \
                PTO_DECLARE_VALUE_(pto_term_, expression)                                          \
                pto_fold_scalar_(&(map), &pto_fold_, pto_done_++, pto_term_);                      \
            }                                                                                      \
            pto_finish_map_line_(&(map), &pto_ours_, &pto_own_, &pto_fold_);                       \
        } while ((pto_first_ += pto_ours_.teams) < (uint32_t)(map).extent[axis]);                  \
    }
#define PTO_OFFER_TO_LEND_(lender, name, t) pto_keep_larger_(&(lender), &PTO_SOURCE_(name).tile);

PTO_INLINE_ void pto_keep_larger_(pto_operand_ *kept, const pto_operand_ *t)
{
    if (t->max_rows * t->max_cols > kept->max_rows * kept->max_cols)
        *kept = *t;
}

/* The largest source lends, unless it is repeated. It takes the map's region, to give the lines. */
PTO_INLINE_ pto_team_ pto_make_map_team_(const pto_map_ *map, pto_operand_ *lender, bool per_row)
{
    const bool spans = lender->rows == map->extent[0] && lender->cols == map->extent[1];
    lender->rows = map->extent[0];
    lender->cols = map->extent[1];
    return pto_make_team_(lender, per_row, spans && pto_can_lend_(lender));
}

/* Any worker may have been reading the elements that are lent, so that waits for a barrier. */
PTO_INLINE_ void pto_finish_map_line_(const pto_map_ *map, const pto_team_ *team,
                                      const pto_line_ *line, const pto_scalar_fold_ *fold)
{
    if (team->joins)
        pto_sync();
    const float result =
        pto_join_team_f32_(map->fold, team, line, PTO_FROM_VF32_(pto_end_scalar_fold_(map, fold)));
    if (team->rank == 0 && line->number < map->extent[!line->is_row])
        pto_map_store_(map, line->is_row ? line->number : 0, line->is_row ? 0 : line->number,
                       PTO_TO_VF32_(result), 1);
}

#endif
