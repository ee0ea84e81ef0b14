/* Maps: their checks, and the parsing of their arguments. */
#ifndef PTO_OPS_MAP_H_
#define PTO_OPS_MAP_H_

#include "../core/check/footprint.h"
#include "../core/check/static.h"
#include "../kernel/backend.h"
#include PTO_MAP_KERNELS_

/* `form` is (op, loop, fold, keeps_rows, keeps_cols). The last argument is the expression. If there
 * are not 1 to 6 sources before it, each in parentheses, the whole call becomes one assertion. */
#define PTO_MAP_(form, dst, ...)                                                                   \
    PTO_ELEVENTH_(__VA_ARGS__, PTO_MAP_BAD_, PTO_MAP_BAD_, PTO_MAP_BAD_, PTO_MAP_6_, PTO_MAP_5_,   \
                  PTO_MAP_4_, PTO_MAP_3_, PTO_MAP_2_, PTO_MAP_1_, PTO_MAP_BAD_, ~)                 \
    (form, dst, __VA_ARGS__)
#define PTO_ELEVENTH_(a, b, c, d, e, f, g, h, i, j, k, ...) k
#define PTO_MAP_1_(form, dst, a, x)                                                                \
    PTO_MAP_IF_(PTO_IS_PAIR_(a), 1, 1, 1, 1, 1)(form, dst, (1, a), x)
#define PTO_MAP_2_(form, dst, a, b, x)                                                             \
    PTO_MAP_IF_(PTO_IS_PAIR_(a), PTO_IS_PAIR_(b), 1, 1, 1, 1)(form, dst, (2, a, b), x)
#define PTO_MAP_3_(form, dst, a, b, c, x)                                                          \
    PTO_MAP_IF_(PTO_IS_PAIR_(a), PTO_IS_PAIR_(b), PTO_IS_PAIR_(c), 1, 1, 1)                        \
    (form, dst, (3, a, b, c), x)
#define PTO_MAP_4_(form, dst, a, b, c, d, x)                                                       \
    PTO_MAP_IF_(PTO_IS_PAIR_(a), PTO_IS_PAIR_(b), PTO_IS_PAIR_(c), PTO_IS_PAIR_(d), 1, 1)          \
    (form, dst, (4, a, b, c, d), x)
#define PTO_MAP_5_(form, dst, a, b, c, d, e, x)                                                    \
    PTO_MAP_IF_(PTO_IS_PAIR_(a), PTO_IS_PAIR_(b), PTO_IS_PAIR_(c), PTO_IS_PAIR_(d),                \
                PTO_IS_PAIR_(e), 1)                                                                \
    (form, dst, (5, a, b, c, d, e), x)
#define PTO_MAP_6_(form, dst, a, b, c, d, e, f, x)                                                 \
    PTO_MAP_IF_(PTO_IS_PAIR_(a), PTO_IS_PAIR_(b), PTO_IS_PAIR_(c), PTO_IS_PAIR_(d),                \
                PTO_IS_PAIR_(e), PTO_IS_PAIR_(f))                                                  \
    (form, dst, (6, a, b, c, d, e, f), x)

#define PTO_MAP_IF_(...) PTO_MAP_IF_NOW_(__VA_ARGS__)
#define PTO_MAP_IF_NOW_(a, b, c, d, e, f)                                                          \
    PTO_SECOND_(PTO_ALL_##a##b##c##d##e##f##_, PTO_MAP_BAD_, ~)
#define PTO_ALL_111111_ ~, PTO_MAP_GOOD_

/* 1 for (name, tile), and otherwise 0. */
#define PTO_IS_PAIR_(source) PTO_SECOND_(PTO_PROBE_PAIR_ source, 0, ~)
#define PTO_PROBE_PAIR_(...) ~, PTO_THIRD_(__VA_ARGS__, 1, 0, ~)
#define PTO_SECOND_(...) PTO_SECOND_NOW_(__VA_ARGS__)
#define PTO_SECOND_NOW_(a, b, ...) b
#define PTO_THIRD_(a, b, c, ...) c

#define PTO_MAP_BAD_(form, ...) PTO_MAP_USAGE_ form
#define PTO_MAP_USAGE_(op, ...)                                                                    \
    do {                                                                                           \
        PTO_ASSERT_(0, op ": pass the destination, then 1 to 6 sources, each as (name, &tile) in " \
                          "parentheses, and then one expression");                                 \
    } while (0)
#define PTO_MAP_GOOD_(form, dst, sources, expression)                                              \
    PTO_MAP_UNPACKED_(PTO_UNPACK_ form, dst, sources, expression)
#define PTO_MAP_UNPACKED_(...) PTO_RUN_MAP_(__VA_ARGS__)

#define PTO_RUN_MAP_(op, loop, fold, keeps_rows, keeps_cols, result, sources, expression)          \
    do {                                                                                           \
        PTO_ASSERT_WRITABLE_(op, result);                                                          \
        PTO_ASSERT_(                                                                               \
            PTO_IS_MAP_FLOAT_(PTO_DTYPE_(result)),                                                 \
            op ": " #result                                                                        \
               " is not f32, f16 or bf16; map into one of those, and convert it with pto_tcvt");   \
        PTO_ASSERT_VECTOR_OR_FRAGMENT1_(op, result);                                               \
        PTO_ASSERT_NO_FRAGMENT_(                                                                   \
            op, #result " and the sources",                                                        \
            (keeps_rows) ? 0 : PTO_KIND_(result) PTO_EACH_SOURCE_(PTO_OR_KIND_, ~, sources));      \
        PTO_EACH_SOURCE_(PTO_ASSERT_MAP_SOURCE_, op, sources)                                      \
        PTO_ASSERT_MAP_AXIS_(op, rows_, "rows", keeps_rows, result, sources, pto_fixed_rows_);     \
        PTO_ASSERT_MAP_AXIS_(op, cols_, "columns", keeps_cols, result, sources, pto_fixed_cols_);  \
        pto_map_ pto_op_ = pto_start_map_(PTO_SITE_(op), PTO_OPERAND_(result),                     \
                                          (int)PTO_DTYPE_(result), fold, keeps_rows, keeps_cols);  \
        PTO_EACH_SOURCE_(PTO_DEFINE_SOURCE_, pto_op_, sources)                                     \
        const bool pto_ok_ = true PTO_EACH_SOURCE_(PTO_AND_READ_SOURCE_, pto_op_, sources) &&      \
                             pto_check_map_region_(&pto_op_)                                       \
                                 PTO_EACH_SOURCE_(PTO_AND_BIND_SOURCE_, pto_op_, sources);         \
        if (pto_map_runs_(&pto_op_, pto_ok_)) {                                                    \
            loop(pto_op_, sources, expression)                                                     \
        }                                                                                          \
        PTO_RUN_(pto_finish_(&pto_op_.dst, pto_ok_));                                              \
    } while (0)

#define PTO_IS_MAP_FLOAT_(id) PTO_IS_IN_(PTO_HALF_IDS_ | 1 << pto_id_f32_, id)
#define PTO_ASSERT_MAP_SOURCE_(op, name, t)                                                        \
    PTO_ASSERT_POINTER_(op, t);                                                                    \
    PTO_ASSERT_ARITHMETIC_(op, t);                                                                 \
    PTO_ASSERT_(!PTO_IS_FLOAT_ID_(PTO_DTYPE_(t)) || PTO_IS_MAP_FLOAT_(PTO_DTYPE_(t)), op           \
                ": " #t                                                                            \
                " is f64, but a map computes in f32; convert it with pto_tcvt, or use tile ops");  \
    PTO_ASSERT_VECTOR_OR_FRAGMENT1_(op, t);

/* `fixed` is the bitwise or of the fixed extents along the axis, apart from repeated sources. If
 * they differ, it is larger than one of them. */
#define PTO_ASSERT_MAP_AXIS_(op, axis, word, kept, result, sources, fixed)                         \
    enum {                                                                                         \
        fixed = (kept)*PTO_IS_FIXED_(result) *                                                     \
                (int)PTO_TAG_(result, axis) PTO_EACH_SOURCE_(PTO_OR_FIXED_EXTENT_, axis, sources)  \
    };                                                                                             \
    PTO_ASSERT_(((kept) ? (int)PTO_TAG_(result, axis) >= fixed : PTO_CAN_HAVE_(result, axis, 1))   \
                    PTO_EACH_SOURCE_(PTO_AND_HAS_ROOM_, (axis, fixed), sources),                   \
                op ": the " word " of " #result                                                    \
                   " and the sources do not match; give them all the same number of " word         \
                   ", but one to a source that is repeated or a result that is reduced")
#define PTO_OR_FIXED_EXTENT_(axis, name, t)                                                        \
    | PTO_IS_FIXED_(t) * (PTO_TAG_(t, axis) > 1) * (int)PTO_TAG_(t, axis)
#define PTO_AND_HAS_ROOM_(axis_and_fixed, name, t)                                                 \
    PTO_AND_ROOM_UNPACKED_(t, PTO_UNPACK_ axis_and_fixed)
#define PTO_AND_ROOM_UNPACKED_(...) PTO_AND_ROOM_FOR_(__VA_ARGS__)
#define PTO_AND_ROOM_FOR_(t, axis, fixed)                                                          \
    &&(PTO_TAG_(t, axis) == 1 || (int)PTO_TAG_(t, axis) >= fixed)

#define PTO_DEFINE_SOURCE_(map, name, t)                                                           \
    pto_map_source_ PTO_SOURCE_(name) =                                                            \
        pto_make_map_source_(&(map), PTO_OPERAND_(t), (int)PTO_DTYPE_(t));
#define PTO_AND_READ_SOURCE_(map, name, t) &&pto_read_map_source_(&(map), &PTO_SOURCE_(name).tile)
#define PTO_AND_BIND_SOURCE_(map, name, t) &&pto_check_map_source_(&(map), &PTO_SOURCE_(name).tile)

PTO_INLINE_ pto_map_ pto_start_map_(pto_site_ site, pto_operand_ dst, int dtype, int fold,
                                    bool keeps_rows, bool keeps_cols)
{
    const pto_map_ map = {site, dst, dtype, fold, {keeps_rows, keeps_cols}, {-1, -1}, {1, 1}};
    return map;
}

/* A capacity of one row or column is repeated, which is a stride of 0. A column that is mapped to a
 * column keeps its stride, so that the loop can treat both as one row. */
PTO_INLINE_ pto_map_source_ pto_make_map_source_(const pto_map_ *map, pto_operand_ tile, int dtype)
{
    const bool to_column = map->dst.max_cols == 1 && map->keeps[1] && tile.max_rows > 1;
    pto_map_source_ s = {tile, dtype};
    s.tile.row_stride_bytes = tile.max_rows > 1 ? tile.row_stride_bytes : 0;
    s.tile.col_stride_bytes = tile.max_cols > 1 || to_column ? tile.col_stride_bytes : 0;
    return s;
}

/* Takes the map's extent from a source that spans the axis. False if an earlier one gave another.
 */
PTO_INLINE_ bool pto_merge_extent_(pto_map_ *map, int axis, int64_t capacity, int64_t extent)
{
    if (capacity == 1)
        map->repeated[axis] = pto_min_(map->repeated[axis], extent);
    else if (map->extent[axis] < 0)
        map->extent[axis] = extent;
    return capacity == 1 || map->extent[axis] == extent;
}

PTO_INLINE_ bool pto_read_map_source_(pto_map_ *map, pto_operand_ *t)
{
    if (!pto_read_region_(map->site, t))
        return false;
    const bool rows_agree = pto_merge_extent_(map, 0, t->max_rows, t->rows),
               cols_agree = pto_merge_extent_(map, 1, t->max_cols, t->cols);
    PTO_REQUIRE_(
        map->site, rows_agree,
        "the sources' valid rows differ: %ld and %ld; only a capacity of one row is repeated",
        map->extent[0], t->rows);
    PTO_REQUIRE_(
        map->site, cols_agree,
        "the sources' valid columns differ: %ld and %ld; only a capacity of one column is repeated",
        map->extent[1], t->cols);
    return true;
}

/* Along an axis that no source spans, a fixed or bound destination gives the extent. */
PTO_INLINE_ int64_t pto_result_extent_(pto_map_ *map, int axis, int64_t of_dst)
{
    if (map->extent[axis] < 0)
        map->extent[axis] =
            map->keeps[axis] && !(map->dst.kind & PTO_DYNAMIC) ? of_dst : map->repeated[axis];
    return map->keeps[axis] ? map->extent[axis] : 1;
}

PTO_INLINE_ bool pto_check_map_region_(pto_map_ *map)
{
    pto_operand_ *dst = &map->dst;
    if (!pto_read_dst_region_(map->site, dst))
        return false;
    const int64_t rows = pto_result_extent_(map, 0, dst->rows),
                  cols = pto_result_extent_(map, 1, dst->cols);
    if (!pto_resize_dst_(map->site, dst, rows, cols))
        return false;
    PTO_REQUIRE_(map->site,
                 map->fold == PTO_SUM_OF_ || (map->extent[0] && map->extent[1]) ||
                     pto_is_empty_(dst),
                 "the sources are empty (%ldx%ld), and only a sum of nothing has a value",
                 map->extent[0], map->extent[1]);
    return true;
}

/* A loop may have barriers, so in OpenCL it runs even if a check failed, but over nothing. */
PTO_INLINE_ bool pto_map_runs_(pto_map_ *map, bool ok)
{
#if PTO_SIMT_ && !PTO_CUDA_
    if (!ok)
        map->extent[0] = map->extent[1] = 0;
    return true;
#else
    (void)map;
    return ok;
#endif
}

PTO_INLINE_ bool pto_check_map_source_(const pto_map_ *map, const pto_operand_ *t)
{
    const pto_operand_ *dst = &map->dst;
    PTO_REQUIRE_(map->site, !pto_is_empty_(t) || !map->extent[0] || !map->extent[1],
                 "a source is empty (%ldx%ld), so it has nothing to repeat over %ldx%ld", t->rows,
                 t->cols, map->extent[0], map->extent[1]);
    const bool may_be_dst = map->keeps[0] && map->keeps[1] && t->rows == dst->rows &&
                            t->cols == dst->cols && t->size == dst->size;
    return may_be_dst ? pto_check_same_or_disjoint_(map->site, dst, t)
                      : pto_check_disjoint_(map->site, dst, t);
}

#endif
