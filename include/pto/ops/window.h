/* Where a tile lies in a tensor: coordinates, clipping, and the checks of load, store and view. */
#ifndef PTO_OPS_WINDOW_H_
#define PTO_OPS_WINDOW_H_

#include "../core/check/footprint.h"
#include "../core/check/static.h"

/* Loads and stores take their arguments in opposite orders, which invites a mix-up. This declares
 * `tile` as the pointer t, and the constant `swapped`. If t is in fact a tensor or a layout, `tile`
 * is a stand-in, so that the assertion about the order is the only error. */
#define PTO_TAKE_TRANSFER_TILE_(op, order, tile, swapped, t, memory)                               \
    PTO_ASSERT_POINTER_(op, t);                                                                    \
    enum {                                                                                         \
        swapped = PTO_DTYPE_AT_(PTO_GLOBAL, PTO_AS_POINTER_(t)) != pto_no_dtype_ ||                \
                  PTO_IS_LAYOUT_(PTO_AS_POINTER_(t))                                               \
    };                                                                                             \
    PTO_ASSERT_(!swapped,                                                                          \
                op ": the arguments are out of order; pass (" order ", coordinates...)");          \
    __typeof__(PTO_TILE_OR_STAND_IN_(swapped, t)) tile = PTO_TILE_OR_STAND_IN_(swapped, t);        \
    PTO_ASSERT_(swapped || PTO_DTYPE_AT_(PTO_GLOBAL, memory) == PTO_DTYPE_(tile),                  \
                PTO_POINTEE_MESSAGE_(op, memory, t))
#define PTO_TILE_OR_STAND_IN_(swapped, t)                                                          \
    PTO_CHOOSE_(swapped, (PTO_LOCAL pto_stand_in_ *)0, PTO_AS_POINTER_(t))

typedef PTO_TILE(f32, 1, 1) pto_stand_in_;

#ifdef __cplusplus
extern "C++" {
char (&pto_layoutness_(const pto_layout *))[1];
char (&pto_layoutness_(...))[2];
namespace
{
template <bool swapped> struct pto_layout_argument_ {
    PTO_INLINE_ const pto_layout *of_(...) { return nullptr; }
};
template <> struct pto_layout_argument_<false> {
    PTO_INLINE_ const pto_layout *of_(const pto_layout *layout) { return layout; }
};
} // namespace
}
#define PTO_IS_LAYOUT_(pointer) (sizeof(__typeof__(pto_layoutness_(pointer))) == 1)
#define PTO_LAYOUT_ARGUMENT_(swapped, layout) pto_layout_argument_<!!(swapped)>::of_(layout)
#else
#define PTO_IS_LAYOUT_(pointer) __builtin_types_compatible_p(__typeof__(*(pointer)), pto_layout)
#define PTO_LAYOUT_ARGUMENT_(swapped, layout) __builtin_choose_expr(swapped, 0, layout)
#endif

typedef struct {
    int count;
    int64_t at[PTO_MAX_RANK];
} pto_point_;

#define PTO_POINT_(...) pto_make_point_(PTO_COUNT_(__VA_ARGS__), PTO_INDICES_(__VA_ARGS__ + 0))

PTO_INLINE_ pto_point_ pto_make_point_(int count, int64_t a, int64_t b, int64_t c, int64_t d,
                                       int64_t e, int64_t f, int64_t g, int64_t h)
{
    const pto_point_ point = {count, {a, b, c, d, e, f, g, h}};
    return point;
}

/* The part of a tensor's last two axes that starts at a point. */
typedef struct {
    ptrdiff_t offset, row_stride_bytes, col_stride_bytes;

    int64_t rows, cols; /* what is left before the edge */
} pto_corner_;

PTO_INLINE_ ptrdiff_t pto_in_bytes_(int64_t elements, ptrdiff_t size)
{
    return (ptrdiff_t)pto_advance_(0, elements, size);
}

PTO_INLINE_ bool pto_find_corner_(pto_site_ site, const pto_layout *layout, const pto_point_ *point,
                                  ptrdiff_t size, pto_corner_ *corner)
{
    const int rank = point->count;
    PTO_REQUIRE_(site, layout, "the layout is a null pointer");
    PTO_REQUIRE_(site, layout->rank == rank,
                 "a layout of rank %ld needs as many coordinates, not %ld", (int64_t)layout->rank,
                 (int64_t)rank);
    int64_t offset = layout->offset;
    bool inside = true;
    corner->rows = 1;
    corner->cols = corner->row_stride_bytes = corner->col_stride_bytes = 0;
    PTO_UNROLL_ALL_
    for (int k = 0; k < PTO_MAX_RANK; k++) {
        if (k >= rank)
            continue;
        const int64_t at = point->at[k], extent = layout->shape[k];
        PTO_REQUIRE_(site, (at | extent) >= 0,
                     "axis %ld has the coordinate %ld and the extent %ld; neither may be negative",
                     (int64_t)k, at, extent);
        const int64_t left = at < extent ? extent - at : 0;
        offset = pto_advance_(offset, at, layout->stride[k]);
        if (k == rank - 1) {
            corner->cols = left;
            corner->col_stride_bytes = pto_in_bytes_(layout->stride[k], size);
        } else if (k == rank - 2) {
            corner->rows = inside ? left : 0;
            corner->row_stride_bytes = pto_in_bytes_(layout->stride[k], size);
        } else {
            inside = inside && left > 0;
        }
    }
    corner->offset = pto_in_bytes_(offset, size);
    return true;
}

PTO_INLINE_ void pto_clip_(pto_operand_ *t, const pto_corner_ *corner)
{
    t->rows = pto_min_(t->max_rows, corner->rows);
    t->cols = pto_min_(t->max_cols, corner->cols);
}

PTO_INLINE_ pto_footprint_ pto_footprint_at_(PTO_GLOBAL const void *memory,
                                             const pto_corner_ *corner, const pto_operand_ *t)
{
    const pto_footprint_ footprint = {(uintptr_t)memory + (uintptr_t)corner->offset,
                                      corner->row_stride_bytes,
                                      corner->col_stride_bytes,
                                      t->size,
                                      t->rows,
                                      t->cols};
    return footprint;
}

PTO_INLINE_ bool pto_check_fits_(pto_site_ site, const pto_operand_ *t,
                                 PTO_GLOBAL const void *memory, const pto_corner_ *corner)
{
    PTO_REQUIRE_(site, t->rows <= corner->rows && t->cols <= corner->cols,
                 "the %ldx%ld tile overhangs the tensor, which has %ldx%ld left at these "
                 "coordinates",
                 t->rows, t->cols, corner->rows, corner->cols);
    PTO_REQUIRE_(site, memory, "the tensor is a null pointer, but %ldx%ld elements are needed",
                 t->rows, t->cols);
    return true;
}

/* The checks that a load and a store share, for a tile that is not empty. */
PTO_INLINE_ bool pto_check_transfer_(pto_site_ site, const pto_operand_ *t,
                                     PTO_GLOBAL const void *memory, const pto_corner_ *corner)
{
    if (!pto_check_fits_(site, t, memory, corner))
        return false;
    PTO_REQUIRE_(
        site,
        PTO_IN_REGISTERS_(t->kind) || !pto_same_space_(memory, t->data) ||
            !pto_footprints_overlap_(pto_footprint_of_(t), pto_footprint_at_(memory, corner, t)),
        "the %ldx%ld tile overlaps its part of the tensor", t->rows, t->cols);
    return true;
}

PTO_INLINE_ bool pto_check_load_(pto_site_ site, pto_operand_ *dst, PTO_GLOBAL const void *memory,
                                 const pto_layout *layout, const pto_point_ *point,
                                 pto_corner_ *corner)
{
    if (!pto_find_corner_(site, layout, point, dst->size, corner) ||
        !pto_read_dst_region_(site, dst))
        return false;
    if (dst->kind & PTO_DYNAMIC)
        pto_clip_(dst, corner);
    return pto_is_empty_(dst) || pto_check_transfer_(site, dst, memory, corner);
}

PTO_INLINE_ bool pto_check_written_axis_(pto_site_ site, const pto_layout *layout, int axis)
{
    PTO_REQUIRE_(site, layout->stride[axis] != 0 || layout->shape[axis] <= 1,
                 "the destination has stride 0 on axis %ld, of extent %ld; only reads may",
                 (int64_t)axis, layout->shape[axis]);
    return true;
}

PTO_INLINE_ bool pto_check_store_(pto_site_ site, pto_operand_ *src, PTO_GLOBAL const void *memory,
                                  const pto_layout *layout, const pto_point_ *point,
                                  pto_corner_ *corner)
{
    if (!pto_find_corner_(site, layout, point, src->size, corner) || !pto_read_region_(site, src))
        return false;
    if (pto_is_empty_(src))
        return true;
    if (!pto_check_transfer_(site, src, memory, corner))
        return false;
    PTO_UNROLL_ALL_
    for (int k = 0; k < PTO_MAX_RANK; k++)
        if (k < point->count && !pto_check_written_axis_(site, layout, k))
            return false;
    PTO_REQUIRE_(site, !pto_footprint_repeats_(pto_footprint_at_(memory, corner, src)),
                 "the strides %ld and %ld put two elements of the %ldx%ld tile in one place",
                 (int64_t)(corner->row_stride_bytes / src->size),
                 (int64_t)(corner->col_stride_bytes / src->size), src->rows, src->cols);
    return true;
}

#endif
