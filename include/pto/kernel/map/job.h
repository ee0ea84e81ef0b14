/* What the loops of a map work from: its region, its destination and its named sources. */
#ifndef PTO_KERNEL_MAP_JOB_H_
#define PTO_KERNEL_MAP_JOB_H_

#include "../../core/operand.h"
#include "../math/cast.h"
#include "../math/fold.h"
#include "vf32.h"

typedef struct {
    pto_site_ site;
    pto_operand_ dst;
    int dtype;         /* of dst */
    int fold;          /* PTO_SUM_OF_ or PTO_MAX_OF_, if an axis is reduced */
    bool keeps[2];     /* for rows and for columns: false if that axis is reduced */
    int64_t extent[2]; /* what the expression is evaluated over; -1 until a source spans the axis */
    int64_t repeated[2]; /* the least valid extent of the sources that are repeated along it */
} pto_map_;

typedef struct {
    pto_operand_ tile; /* a stride is 0 along an axis on which it is repeated */
    int dtype;
} pto_map_source_;

/* `sources` is (count, (name, tile), ...). This expands X(arg, name, tile) for each of them. Each
 * has a pto_map_source_ variable, which PTO_SOURCE_ names. */
#define PTO_EACH_SOURCE_(X, arg, sources) PTO_EACH_LISTED_(X, arg, PTO_UNPACK_ sources)
#define PTO_SOURCE_(name) pto_source_##name##_
#define PTO_OR_KIND_(unused, name, t) | PTO_KIND_(t)

#define PTO_UNPACK_(...) __VA_ARGS__
#define PTO_EACH_LISTED_(...) PTO_EACH_COUNTED_(__VA_ARGS__)
#define PTO_EACH_COUNTED_(X, arg, count, ...) PTO_EACH_##count##_(X, arg, __VA_ARGS__)
#define PTO_EACH_1_(X, arg, source) PTO_APPLY_(X, arg, PTO_UNPACK_ source)
#define PTO_EACH_2_(X, arg, source, ...)                                                           \
    PTO_EACH_1_(X, arg, source) PTO_EACH_1_(X, arg, __VA_ARGS__)
#define PTO_EACH_3_(X, arg, source, ...)                                                           \
    PTO_EACH_1_(X, arg, source) PTO_EACH_2_(X, arg, __VA_ARGS__)
#define PTO_EACH_4_(X, arg, source, ...)                                                           \
    PTO_EACH_1_(X, arg, source) PTO_EACH_3_(X, arg, __VA_ARGS__)
#define PTO_EACH_5_(X, arg, source, ...)                                                           \
    PTO_EACH_1_(X, arg, source) PTO_EACH_4_(X, arg, __VA_ARGS__)
#define PTO_EACH_6_(X, arg, source, ...)                                                           \
    PTO_EACH_1_(X, arg, source) PTO_EACH_5_(X, arg, __VA_ARGS__)

/* Declares a source's name for the expression. It may hide the user's own variable, as in (x, &x).
 */
#define PTO_DECLARE_NAME_(name, value)                                                             \
    PTO_PRAGMA_(GCC diagnostic push)                                                               \
    PTO_PRAGMA_(GCC diagnostic ignored "-Wshadow")                                                 \
    const pto_vf32 name __attribute__((unused)) = value;                                           \
    PTO_PRAGMA_(GCC diagnostic pop)

PTO_INLINE_ pto_reg_f32_ pto_load_integers_as_f32_(int dtype, PTO_LOCAL const char *p,
                                                   ptrdiff_t count)
{
    const bool is_signed = PTO_IS_SIGNED_ID_(dtype);
    if (pto_size_of_(dtype) < 8)
        return pto_of_integer_f32_(PTO_CAST_RINT, dtype,
                                   pto_load_extended_(p, count, pto_size_of_(dtype), is_signed));
    float values[pto_lanes_f32_];
    for (ptrdiff_t k = 0; k < pto_lanes_f32_; k++) {
        const uint64_t word =
            ((PTO_LOCAL const pto_word_64_ *)(PTO_LOCAL const void *)p)[k < count ? k : 0];
        values[k] = is_signed ? (float)(int64_t)word : (float)word;
    }
#if PTO_ONE_LANE_
    return values[0];
#else
    return pto_load_f32_((const char *)values, pto_lanes_f32_);
#endif
}

/* Stores `count` results from (row, col), each rounded once. */
PTO_INLINE_ void pto_map_store_(const pto_map_ *map, ptrdiff_t row, ptrdiff_t col, pto_vf32 v,
                                ptrdiff_t count)
{
    PTO_LOCAL char *p = pto_address_(&map->dst, row, col);
    if (map->dtype == pto_id_f32_)
        pto_store_f32_(p, PTO_FROM_VF32_(v), count);
    else if (map->dtype == pto_id_f16_)
        pto_store_f16_(p, PTO_FROM_VF32_(v), count);
    else
        pto_store_bf16_(p, PTO_FROM_VF32_(v), count);
}

/* The value that a fold starts from. */
PTO_INLINE_ pto_reg_f32_ pto_map_identity_(const pto_map_ *map)
{
    return pto_of_bits_f32_(pto_splat_u32_(map->fold == PTO_SUM_OF_ ? 0 : 0xff800000));
}

#endif
