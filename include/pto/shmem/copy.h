/* Copies to and from another rank. `remote` is the caller's own pointer into the heap.
 *
 * `mode` is PTO_SET or PTO_ADD. Where the dtypes differ, the source is converted as by pto_tcvt
 * with PTO_CAST_NONE, and then set or added. Pairs of 4-bit values are never converted. */
#ifndef PTO_SHMEM_COPY_H_
#define PTO_SHMEM_COPY_H_

#include "../core/check/static.h"
#include "../core/narrow.h"
#include "../core/panel.h"
#include "../core/scalar.h"
#include "../ops/window.h"
#include "heap.h"

/** pto_shmem_put(w, rank, mode, remote, &remote_layout, local, &local_layout): the layouts have one
 *  shape, apart from axes of extent 1. When it returns, `local` may be changed. */
#define pto_shmem_put(...) PTO_SHMEM_COPY_("pto_shmem_put", true, true, __VA_ARGS__)

/** pto_shmem_get(w, rank, mode, local, &local_layout, remote, &remote_layout) */
#define pto_shmem_get(...) PTO_SHMEM_COPY_("pto_shmem_get", false, true, __VA_ARGS__)

/** The same, but the local side is in use until pto_shmem_quiet or a barrier. */
#define pto_shmem_put_nbi(...) PTO_SHMEM_COPY_("pto_shmem_put_nbi", true, false, __VA_ARGS__)
#define pto_shmem_get_nbi(...) PTO_SHMEM_COPY_("pto_shmem_get_nbi", false, false, __VA_ARGS__)

/** Waits until all of this rank's copies and signals have landed. */
#define pto_shmem_quiet(w) pto_must_use_(pto_quiet_(PTO_SITE_("pto_shmem_quiet"), w))

/** pto_shmem_store(w, rank, mode, remote, &layout, &tile, ..., i, j): as pto_tstore. */
#define pto_shmem_store(w, rank, mode, remote, layout, tile, ...)                                  \
    PTO_CHECKED_CALL_(PTO_ASSERT_POINTER_("pto_shmem_store", tile);                                \
                      PTO_ASSERT_WRITABLE_MEMORY_("pto_shmem_store", remote);                      \
                      PTO_ASSERT_TYPED_POINTER_("pto_shmem_store", remote);                        \
                      PTO_ASSERT_COORDINATES_("pto_shmem_store", #__VA_ARGS__, __VA_ARGS__);       \
                      pto_copy_tile_(PTO_SITE_("pto_shmem_store"), w, rank, true, mode,            \
                                     PTO_SIDE_OF_(remote, layout), PTO_OPERAND_(tile),             \
                                     (int)PTO_DTYPE_(tile), PTO_POINT_(__VA_ARGS__)))

/** pto_shmem_load(w, rank, &tile, remote, &layout, ..., i, j): as pto_tload. */
#define pto_shmem_load(w, rank, tile, remote, layout, ...)                                         \
    PTO_CHECKED_CALL_(PTO_ASSERT_WRITABLE_("pto_shmem_load", tile);                                \
                      PTO_ASSERT_TYPED_POINTER_("pto_shmem_load", remote);                         \
                      PTO_ASSERT_COORDINATES_("pto_shmem_load", #__VA_ARGS__, __VA_ARGS__);        \
                      pto_copy_tile_(PTO_SITE_("pto_shmem_load"), w, rank, false, PTO_SET,         \
                                     PTO_SIDE_OF_(remote, layout), PTO_OPERAND_(tile),             \
                                     (int)PTO_DTYPE_(tile), PTO_POINT_(__VA_ARGS__)))

/** pto_shmem_set(w, rank, remote, &layout, value): fills a window with a scalar. */
#define pto_shmem_set(w, rank, remote, layout, value)                                              \
    PTO_CHECKED_CALL_(PTO_ASSERT_WRITABLE_MEMORY_("pto_shmem_set", remote);                        \
                      PTO_ASSERT_TYPED_POINTER_("pto_shmem_set", remote);                          \
                      PTO_ASSERT_NUMBER_("pto_shmem_set", value);                                  \
                      PTO_ASSERT_(PTO_SUITS_DTYPE_(PTO_DTYPE_AT_(, remote), value),                \
                                  "pto_shmem_set: the value does not suit " #remote                \
                                  "; pass an integer, or a float for floats");                     \
                      pto_fill_remote_(PTO_SITE_("pto_shmem_set"), w, rank,                        \
                                       PTO_SIDE_OF_(remote, layout),                               \
                                       PTO_SCALAR_FOR_((int)PTO_DTYPE_AT_(, remote), value)))

#define PTO_ASSERT_TYPED_POINTER_(op, pointer)                                                     \
    PTO_ASSERT_(PTO_DTYPE_AT_(, pointer) != pto_no_dtype_,                                         \
                op ": " #pointer " does not point at a dtype; cast it to pto_f32 * or the like")

#define PTO_ASSERT_ARITHMETIC_POINTER_(op, pointer)                                                \
    PTO_ASSERT_(!PTO_IS_STORAGE_ID_(PTO_DTYPE_AT_(, pointer)),                                     \
                op ": " #pointer                                                                   \
                   " points at a dtype that is only for storage; widen it with pto_tcvt")

#define PTO_SHMEM_COPY_(op, puts, blocking, w, rank, mode, dst, dst_layout, src, src_layout)       \
    PTO_CHECKED_CALL_(PTO_ASSERT_WRITABLE_MEMORY_(op, dst); PTO_ASSERT_TYPED_POINTER_(op, dst);    \
                      PTO_ASSERT_TYPED_POINTER_(op, src); pto_copy_window_(                        \
                          PTO_SITE_(op), w, rank, puts, blocking, mode,                            \
                          PTO_SIDE_OF_(dst, dst_layout), PTO_SIDE_OF_(src, src_layout)))

/* The source or the destination of a copy. */
typedef struct {
    char *data;
    const pto_layout *layout;
    int dtype;
} pto_side_;

#define PTO_SIDE_OF_(pointer, layout)                                                              \
    pto_make_side_(PTO_IN_GLOBAL_(pointer), layout, (int)PTO_DTYPE_AT_(, pointer))

PTO_INLINE_ pto_side_ pto_make_side_(void *data, const pto_layout *layout, int dtype)
{
    const pto_side_ side = {(char *)data, layout, dtype};
    return side;
}

PTO_INLINE_ bool pto_check_mode_(pto_site_ site, int mode)
{
    PTO_REQUIRE_(site, mode == PTO_SET || mode == PTO_ADD,
                 "that is no mode; pass PTO_SET or PTO_ADD");
    return true;
}

/* A transfer has as many elements on both sides, but a pair of 4-bit values converts to two. */
PTO_INLINE_ bool pto_check_copy_mode_(pto_site_ site, int mode, int to, int from)
{
    PTO_REQUIRE_(site, mode != PTO_ADD || !PTO_IS_STORAGE_ID_(to),
                 "the destination's dtype is only for storage, so PTO_ADD cannot add to it");
    PTO_REQUIRE_(
        site, to == from || !(PTO_IS_PAIR_ID_(to) || PTO_IS_PAIR_ID_(from)),
        "a copy does not convert 4-bit pairs; give both sides one dtype, and use pto_tcvt");
    PTO_REQUIRE_(site, to == from || (PTO_IS_CONVERTED_ID_(to) && PTO_IS_CONVERTED_ID_(from)),
                 "a dtype of this copy has no conversions; give both sides one dtype");
    return pto_check_mode_(site, mode);
}

/* Whether the strides of the destination put two elements in one place. */
PTO_INLINE_ bool pto_writes_twice_(const pto_transfer_ *t)
{
    int64_t strides[PTO_MAX_RANK];
    if (t->rank == 1)
        return t->dst_stride_bytes[0] == 0;
    for (int k = 0; k < t->rank; k++)
        strides[k] = t->dst_stride_bytes[k];
    return pto_repeats_elements_(t->rank, t->shape, strides);
}

/* `remote` is the pointer that the user gave. It decides which heap block the window must be in. */
PTO_INLINE_ bool pto_check_remote_transfer_(pto_site_ site, const pto_world *w, int rank, bool puts,
                                            const void *remote, const pto_transfer_ *t)
{
    if (!pto_check_remote_(site, w, remote, pto_side_range_(t, puts)))
        return false;
    PTO_REQUIRE_(site, !pto_writes_twice_(t),
                 "the destination overlaps itself: its strides put two elements in one place");
    PTO_REQUIRE_(site, rank != w->rank_ || !pto_transfer_overlaps_(t),
                 "the two sides overlap, on this rank");
    return true;
}

/* Adds the axes of two layouts to a transfer, and skips those of extent 1. Sets `*empty` if an
 * extent is 0. */
PTO_INLINE_ bool pto_pair_axes_(pto_site_ site, pto_transfer_ *t, const pto_layout *to,
                                const pto_layout *from, bool *empty)
{
    for (int k = 0; k < to->rank; k++)
        *empty |= to->shape[k] == 0;
    for (int a = 0, b = 0;; a++, b++) {
        while (a < to->rank && to->shape[a] == 1)
            a++;
        while (b < from->rank && from->shape[b] == 1)
            b++;
        const int64_t wanted = a < to->rank ? to->shape[a] : 1,
                      given = b < from->rank ? from->shape[b] : 1;
        PTO_REQUIRE_(
            site, wanted == given,
            "the shapes differ: the destination has an extent of %ld where the source has %ld",
            wanted, given);
        if (wanted == 1)
            return true;
        if (!*empty)
            pto_add_axis_(t, wanted, (ptrdiff_t)to->stride[a] * pto_size_of_(t->to),
                          (ptrdiff_t)from->stride[b] * pto_size_of_(t->from));
    }
}

PTO_INLINE_ bool pto_plan_copy_(pto_site_ site, pto_transfer_ *t, pto_side_ dst, pto_side_ src,
                                bool *empty)
{
    if (!pto_check_layout_(site, dst.layout) || !pto_check_layout_(site, src.layout) ||
        !pto_pair_axes_(site, t, dst.layout, src.layout, empty))
        return false;
    if (*empty)
        return true;
    PTO_REQUIRE_(site, dst.data && src.data, "a pointer is null, but there are elements to copy");
    t->dst += dst.layout->offset * pto_size_of_(dst.dtype);
    t->src += src.layout->offset * pto_size_of_(src.dtype);
    return true;
}

PTO_NOINLINE_ pto_status pto_copy_window_(pto_site_ site, pto_world *w, int rank, bool puts,
                                          bool blocking, int mode, pto_side_ dst, pto_side_ src)
{
    pto_transfer_ t;
    bool empty = false;
    pto_start_transfer_(&t, mode, dst.data, dst.dtype, src.data, src.dtype);
    if (!pto_check_peer_(site, w, rank, false) ||
        !pto_check_copy_mode_(site, mode, dst.dtype, src.dtype) ||
        !pto_plan_copy_(site, &t, dst, src, &empty) ||
        (!empty &&
         !pto_check_remote_transfer_(site, w, rank, puts, puts ? dst.data : src.data, &t)))
        return pto_bad_argument_(site, w);
    return empty ? w->failure_
                 : (puts ? w->transport_->put : w->transport_->get)(w, rank, &t, blocking);
}

/* A fill is a put from one element, with strides of 0. */
PTO_NOINLINE_ pto_status pto_fill_remote_(pto_site_ site, pto_world *w, int rank, pto_side_ dst,
                                          pto_scalar_ value)
{
    if (!pto_check_scalar_(site, value) || !pto_check_layout_(site, dst.layout))
        return pto_bad_argument_(site, w);
    const int unused_bits =
        __BYTE_ORDER__ == __ORDER_BIG_ENDIAN__ ? 64 - 8 * (int)pto_size_of_(dst.dtype) : 0;
    uint64_t element = pto_stored_scalar_(dst.dtype, value).bits << unused_bits;
    pto_layout everywhere = *dst.layout;
    memset(everywhere.stride, 0, sizeof everywhere.stride);
    everywhere.offset = 0;
    return pto_copy_window_(site, w, rank, true, true, PTO_SET, dst,
                            pto_make_side_(&element, &everywhere, dst.dtype));
}

/* Makes the transfer between a tile, or one panel of it, and the remote columns from `col` on. */
PTO_INLINE_ void pto_plan_panel_(pto_transfer_ *t, bool puts, int mode, pto_side_ remote,
                                 const pto_corner_ *corner, int64_t col, const pto_operand_ *tile,
                                 int dtype)
{
    char *there = remote.data + (corner->offset + col * corner->col_stride_bytes);
    pto_start_transfer_(t, mode, puts ? there : tile->data, puts ? remote.dtype : dtype,
                        puts ? tile->data : there, puts ? dtype : remote.dtype);
    pto_add_axis_(t, tile->rows, puts ? corner->row_stride_bytes : tile->row_stride_bytes,
                  puts ? tile->row_stride_bytes : corner->row_stride_bytes);
    pto_add_axis_(t, tile->cols, puts ? corner->col_stride_bytes : tile->col_stride_bytes,
                  puts ? tile->col_stride_bytes : corner->col_stride_bytes);
}

PTO_INLINE_ bool pto_check_tile_copy_(pto_site_ site, const pto_world *w, int rank, bool puts,
                                      pto_side_ remote, pto_operand_ *tile, int dtype,
                                      const pto_point_ *point, pto_corner_ *corner)
{
    pto_transfer_ whole;
    if (!pto_check_layout_(site, remote.layout) ||
        !pto_find_corner_(site, remote.layout, point, pto_size_of_(remote.dtype), corner) ||
        !(puts ? pto_read_region_(site, tile) : pto_read_dst_region_(site, tile)))
        return false;
    if (!puts && tile->kind & PTO_DYNAMIC)
        pto_clip_(tile, corner);
    if (pto_is_empty_(tile))
        return true;
    if (!pto_check_fits_(site, tile, remote.data, corner))
        return false;
    pto_plan_panel_(&whole, puts, PTO_SET, remote, corner, 0, tile, dtype);
    return pto_check_remote_transfer_(site, w, rank, puts, remote.data, &whole);
}

PTO_NOINLINE_ pto_status pto_copy_tile_(pto_site_ site, pto_world *w, int rank, bool puts, int mode,
                                        pto_side_ remote, pto_operand_ tile, int dtype,
                                        pto_point_ point)
{
    pto_corner_ corner = {0, 0, 0, 0, 0};
    if (!pto_check_peer_(site, w, rank, false) ||
        !pto_check_copy_mode_(site, mode, remote.dtype, dtype) ||
        !pto_check_tile_copy_(site, w, rank, puts, remote, &tile, dtype, &point, &corner))
        return pto_bad_argument_(site, w);
    const ptrdiff_t group = pto_k_group_(&tile);
    for (int64_t col = 0; pto_has_panel_(&tile, tile.kind, col); col += pto_panel_width_(&tile))
        for (ptrdiff_t row = 0; !w->failure_ && row < pto_min_(group, tile.rows); row++) {
            const pto_operand_ part = pto_every_nth_row_(
                pto_part_of_(tile, row, col, tile.rows - row, tile.cols - col), group);
            pto_corner_ there = corner;
            pto_transfer_ t;
            there.offset += row * corner.row_stride_bytes;
            there.row_stride_bytes *= group;
            pto_plan_panel_(&t, puts, mode, remote, &there, col, &part, dtype);
            (puts ? w->transport_->put : w->transport_->get)(w, rank, &t, true);
        }
    pto_finish_(&tile, !puts && !w->failure_);
    return w->failure_;
}

/* A signal or a barrier needs only release order. Here the caller may go on to read without any
 * acquire, so its stores must have left the CPU's store buffer. */
PTO_INLINE_ pto_status pto_quiet_(pto_site_ site, pto_world *w)
{
    if (!pto_check_world_(site, w))
        return pto_bad_argument_(site, w);
    const pto_status status = w->transport_->quiet(w, PTO_ALL_RANKS);
    pto_full_fence_();
    return status;
}

#endif
