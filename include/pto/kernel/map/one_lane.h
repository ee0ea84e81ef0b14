/* A map's steps with one lane, for a GPU's workers and for CPUs without vectors. */
#ifndef PTO_KERNEL_MAP_ONE_LANE_H_
#define PTO_KERNEL_MAP_ONE_LANE_H_

#include "job.h"

/* With one lane, clang takes `&` between two conditions for a mistyped `&&`. */
#ifdef __clang__
#define PTO_DECLARE_VALUE_(value, expression)                                                      \
    PTO_PRAGMA_(clang diagnostic push)                                                             \
    PTO_PRAGMA_(clang diagnostic ignored "-Wunknown-warning-option")                               \
    PTO_PRAGMA_(clang diagnostic ignored "-Wbitwise-instead-of-logical")                           \
    const pto_vf32 value = PTO_V_(expression);                                                     \
    PTO_PRAGMA_(clang diagnostic pop)
#else
#define PTO_DECLARE_VALUE_(value, expression) const pto_vf32 value = PTO_V_(expression);
#endif

#define PTO_DECLARE_ELEMENT_(at, name, t)                                                          \
    PTO_DECLARE_NAME_(name, pto_map_element_(&PTO_SOURCE_(name), PTO_UNPACK_ at))

PTO_INLINE_ pto_vf32 pto_map_element_(const pto_map_source_ *s, ptrdiff_t row, ptrdiff_t col)
{
    PTO_LOCAL const char *p = pto_address_(&s->tile, row, col);
    return PTO_TO_VF32_(PTO_IS_FLOAT_ID_(s->dtype) ? pto_load_as_f32_(s->dtype, p, 1)
                                                   : pto_load_integers_as_f32_(s->dtype, p, 1));
}

typedef struct {
    pto_reg_f32_ block;
    pto_kahan_f32_ sum;
} pto_scalar_fold_;

PTO_INLINE_ pto_scalar_fold_ pto_start_scalar_fold_(const pto_map_ *map)
{
    const pto_scalar_fold_ f = {pto_map_identity_(map), pto_kahan_zero_f32_()};
    return f;
}

/* v is term number k. */
PTO_INLINE_ void pto_fold_scalar_(const pto_map_ *map, pto_scalar_fold_ *f, ptrdiff_t k, pto_vf32 v)
{
    f->block = pto_fold_f32_(map->fold, f->block, PTO_FROM_VF32_(v));
    if (map->fold == PTO_SUM_OF_ && (k + 1) % PTO_SUM_BLOCK_ == 0) {
        pto_kahan_add_f32_(&f->sum, f->block);
        f->block = pto_splat_f32_(0);
    }
}

PTO_INLINE_ pto_vf32 pto_end_scalar_fold_(const pto_map_ *map, const pto_scalar_fold_ *f)
{
    return PTO_TO_VF32_(map->fold == PTO_SUM_OF_ ? f->sum.value + f->block : f->block);
}

#endif
