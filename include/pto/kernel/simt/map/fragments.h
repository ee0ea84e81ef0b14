/* Maps on CUDA's fragments. */
#ifndef PTO_KERNEL_SIMT_MAP_FRAGMENTS_H_
#define PTO_KERNEL_SIMT_MAP_FRAGMENTS_H_

#include "../../map/one_lane.h"
#include "../reduce/team.h"

/* If any operand is a fragment, runs one of the loops below on each row that a worker holds. If
 * not, it runs the statement that follows. */
#define PTO_IF_MAP_HAS_FRAGMENT_(loop, map, sources, expression)                                   \
    if (PTO_IN_REGISTERS_((map).dst.kind PTO_EACH_SOURCE_(PTO_OR_KIND_, ~, sources))) {            \
        pto_map_slots_ pto_slots_ = pto_start_map_slots_(&(map));                                  \
        PTO_EACH_SOURCE_(PTO_JOIN_MAP_SLOTS_, pto_slots_, sources)                                 \
        PTO_UNROLL_ALL_                                                                            \
        for (uint32_t pto_i_ = 0;                                                                  \
             pto_i_ < PTO_HELD_ROWS_(pto_slots_.spread.rows, pto_slots_.spread.warps); pto_i_++) { \
            loop(map, pto_slots_.spread, pto_i_, sources, expression)                              \
        }                                                                                          \
        pto_finish_reading_(&(map).dst, pto_slots_.reads_memory);                                  \
    } else
#define PTO_JOIN_MAP_SLOTS_(slots, name, t) pto_join_map_slots_(&(slots), &PTO_SOURCE_(name).tile);

/* Each of these does the row i of what a worker holds. */

#define PTO_MAP_SLOTS_(map, spread, i, sources, expression)                                        \
    PTO_UNROLL_ALL_                                                                                \
    for (uint32_t pto_j_ = 0; pto_j_ < PTO_HELD_COLS_((spread).cols); pto_j_++) {                  \
        const pto_slot_ pto_at_ = pto_slot_at_(spread, i, pto_j_);                                 \
        if (pto_writes_slot_(&(map).dst, pto_at_)) {                                               \
            PTO_EACH_SOURCE_(PTO_DECLARE_SLOT_, pto_at_, sources)                                  \
            PTO_DECLARE_VALUE_(pto_term_, expression)                                              \
            pto_map_store_slot_(&(map), pto_at_, pto_term_);                                       \
        }                                                                                          \
    }

#define PTO_MAP_FOLD_SLOTS_(map, spread, i, sources, expression)                                   \
    pto_scalar_fold_ pto_fold_ = pto_start_scalar_fold_(&(map));                                   \
    PTO_UNROLL_ALL_                                                                                \
    for (uint32_t pto_j_ = 0; pto_j_ < PTO_HELD_COLS_((spread).cols); pto_j_++) {                  \
        const pto_slot_ pto_at_ = pto_slot_at_(spread, i, pto_j_);                                 \
        if (pto_at_.inside) {                                                                      \
            PTO_EACH_SOURCE_(PTO_DECLARE_SLOT_, pto_at_, sources)                                  \
            PTO_DECLARE_VALUE_(pto_term_, expression)                                              \
            pto_fold_scalar_(&(map), &pto_fold_, pto_j_, pto_term_);                               \
        }                                                                                          \
    }                                                                                              \
    pto_finish_map_slots_(&(map), spread, i, &pto_fold_);

#define PTO_DECLARE_SLOT_(at, name, t)                                                             \
    PTO_DECLARE_NAME_(name, pto_map_slot_(&PTO_SOURCE_(name), at))

typedef struct {
    pto_spread_ spread;
    bool reads_memory;
} pto_map_slots_;

/* A fragment gives the extents that it spans, as they must be constants. */
PTO_INLINE_ void pto_join_map_slots_(pto_map_slots_ *slots, const pto_operand_ *t)
{
    if (!PTO_IN_REGISTERS_(t->kind)) {
        slots->reads_memory = true;
        return;
    }
    const pto_spread_ own = pto_spread_of_(t);
    slots->spread.warps = own.warps;
    slots->spread.rows = own.rows > 1 ? own.rows : slots->spread.rows;
    slots->spread.cols = own.cols > 1 ? own.cols : slots->spread.cols;
}

PTO_INLINE_ pto_map_slots_ pto_start_map_slots_(const pto_map_ *map)
{
    pto_map_slots_ slots = {{(uint32_t)map->extent[0], (uint32_t)map->extent[1], 0}, false};
    if (PTO_IN_REGISTERS_(map->dst.kind)) {
        const pto_spread_ own = pto_spread_of_(&map->dst);
        slots.spread = {own.rows, map->keeps[1] ? own.cols : slots.spread.cols, own.warps};
    }
    return slots;
}

PTO_INLINE_ pto_vf32 pto_map_slot_(const pto_map_source_ *s, pto_slot_ at)
{
    return PTO_IN_REGISTERS_(s->tile.kind) ? pto_map_element_(s, at.i, at.j)
                                           : pto_map_element_(s, at.row, at.col);
}

PTO_INLINE_ void pto_map_store_slot_(const pto_map_ *map, pto_slot_ at, pto_vf32 v)
{
    const bool held = PTO_IN_REGISTERS_(map->dst.kind);
    pto_map_store_(map, held ? at.i : at.row, held ? at.j : at.col, v, 1);
}

PTO_INLINE_ void pto_finish_map_slots_(const pto_map_ *map, pto_spread_ spread, uint32_t i,
                                       const pto_scalar_fold_ *fold)
{
    const float result = pto_join_lanes_f32_(map->fold, spread.cols == 1 ? 1 : 4,
                                             PTO_FROM_VF32_(pto_end_scalar_fold_(map, fold)));
    const pto_slot_ at = pto_slot_at_({spread.rows, 1, spread.warps}, i, 0);
    if (pto_writes_slot_(&map->dst, at))
        pto_map_store_slot_(map, at, PTO_TO_VF32_(result));
}

#endif
