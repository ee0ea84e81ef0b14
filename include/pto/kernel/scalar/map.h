/* The loops of maps for CPUs without vectors. */
#ifndef PTO_KERNEL_SCALAR_MAP_H_
#define PTO_KERNEL_SCALAR_MAP_H_

#include "../map/one_lane.h"

#define PTO_MAP_ELEMENTS_(map, sources, expression)                                                \
    for (ptrdiff_t pto_row_ = 0; pto_row_ < (map).extent[0] && (map).extent[1] > 0; pto_row_++)    \
        for (ptrdiff_t pto_col_ = 0; pto_col_ < (map).extent[1]; pto_col_++) {                     \
            PTO_EACH_SOURCE_(PTO_DECLARE_ELEMENT_, (pto_row_, pto_col_), sources)                  \
            PTO_DECLARE_VALUE_(pto_term_, expression)                                              \
            pto_map_store_(&(map), pto_row_, pto_col_, pto_term_, 1);                              \
        }

/* `axis` is the one that is kept. */
#define PTO_MAP_FOLD_(axis, map, sources, expression)                                              \
    for (ptrdiff_t pto_kept_ = 0; pto_kept_ < (map).extent[axis]; pto_kept_++) {                   \
        pto_scalar_fold_ pto_fold_ = pto_start_scalar_fold_(&(map));                               \
        for (ptrdiff_t pto_k_ = 0; pto_k_ < (map).extent[1 - (axis)]; pto_k_++) {                  \
            PTO_EACH_SOURCE_(PTO_DECLARE_ELEMENT_,                                                 \
                             ((axis) ? pto_k_ : pto_kept_, (axis) ? pto_kept_ : pto_k_), sources)  \
            PTO_DECLARE_VALUE_(pto_term_, expression)                                              \
            pto_fold_scalar_(&(map), &pto_fold_, pto_k_, pto_term_);                               \
        }                                                                                          \
        pto_map_store_(&(map), (axis) ? 0 : pto_kept_, (axis) ? pto_kept_ : 0,                     \
                       pto_end_scalar_fold_(&(map), &pto_fold_), 1);                               \
    }
#define PTO_MAP_FOLD_ROWS_(...) PTO_MAP_FOLD_(0, __VA_ARGS__)
#define PTO_MAP_FOLD_COLS_(...) PTO_MAP_FOLD_(1, __VA_ARGS__)

#endif
