/* Carries out a transfer between two addresses of this process, with the tile kernels. Every
 * transport ends here. */
#ifndef PTO_SHMEM_TRANSPORT_APPLY_H_
#define PTO_SHMEM_TRANSPORT_APPLY_H_

#include "../../kernel/cpu/copy.h"
#include "../../ops/mscatter.h"
#include "../wait.h"
#include "convert.h"

/* Adds are made atomic by striped locks: a region is cut into stripes of this size, which share
 * its PTO_LOCKS_ locks in turn. An add holds one lock at a time. */
#define PTO_STRIPE_BYTES_ 16384

/* One side of a transfer of one or two axes. */
typedef struct {
    char *data;
    ptrdiff_t row_stride_bytes, col_stride_bytes;
} pto_plane_;

PTO_INLINE_ pto_plane_ pto_plane_of_(const pto_transfer_ *t, bool of_dst)
{
    const ptrdiff_t *strides = of_dst ? t->dst_stride_bytes : t->src_stride_bytes;
    const pto_plane_ plane = {of_dst ? t->dst : (char *)PTO_IN_GLOBAL_(t->src), strides[0],
                              strides[t->rank - 1]};
    return plane;
}

PTO_INLINE_ pto_plane_ pto_packed_plane_(char *data, int dtype, ptrdiff_t cols)
{
    const pto_plane_ plane = {data, cols * pto_size_of_(dtype), pto_size_of_(dtype)};
    return plane;
}

PTO_NOINLINE_ void pto_move_plane_(pto_plane_ to, pto_plane_ from, ptrdiff_t size, ptrdiff_t rows,
                                   ptrdiff_t cols)
{
    if (from.col_stride_bytes == 0 && from.row_stride_bytes == 0 &&
        to.col_stride_bytes == size) { /* a fill: double the first row, then repeat it */
        memcpy(to.data, from.data, (size_t)size);
        for (ptrdiff_t done = size; done < cols * size; done *= 2)
            memcpy(to.data + done, to.data, (size_t)pto_min_(done, cols * size - done));
        if (rows > 1)
            pto_copy_any_width_(to.data + to.row_stride_bytes, to.row_stride_bytes, to.data, 0,
                                rows - 1, cols * size);
        return;
    }
    (size == 1   ? pto_move_strided_8_
     : size == 2 ? pto_move_strided_16_
     : size == 4 ? pto_move_strided_32_
                 : pto_move_strided_64_)(to.data, to.row_stride_bytes, to.col_stride_bytes,
                                         from.data, from.row_stride_bytes, from.col_stride_bytes,
                                         rows, cols);
}

#define PTO_ADD_ROW_CASE_(arguments, dt, id, ...)                                                  \
    case id: pto_scatter_reduce_row_##dt##_ arguments; break;

PTO_NOINLINE_ void pto_add_row_(int dtype, char *to, ptrdiff_t stride_bytes, const char *from,
                                ptrdiff_t count)
{
    switch (dtype) {
        PTO_ARITHMETIC_TABLE_(PTO_ADD_ROW_CASE_, (PTO_ADD, 0, to, stride_bytes, from, count))
    default: break;
    }
}

/* A lock holds 0 when it is free, and otherwise its owner's rank plus 1. */
PTO_INLINE_ pto_status pto_lock_(pto_world *w, int32_t *lock)
{
    pto_waiter_ waiter = pto_wait_for_(w->rank_);
    for (;;) {
        int32_t owner = __atomic_load_n(lock, __ATOMIC_RELAXED);
        if (owner == 0 && __atomic_compare_exchange_n(lock, &owner, w->rank_ + 1, false,
                                                      __ATOMIC_ACQUIRE, __ATOMIC_RELAXED))
            return PTO_OK;
        const pto_status status = pto_back_off_(w, &waiter);
        if (status)
            return pto_abort_wait_(w, status, owner - 1, "the lock of an add");
    }
}

PTO_INLINE_ void pto_unlock_(int32_t *lock)
{
    if (lock)
        __atomic_store_n(lock, 0, __ATOMIC_RELEASE);
}

/* Adds `from`, whose columns are adjacent, to `to`. If other ranks can add to `to` meanwhile,
 * `region` is the region that it is in and whose locks guard it; otherwise it is null. */
PTO_NOINLINE_ pto_status pto_add_plane_(pto_world *w, char *region, int dtype, pto_plane_ to,
                                        pto_plane_ from, ptrdiff_t rows, ptrdiff_t cols)
{
    int32_t *held = NULL;
    for (ptrdiff_t row = 0; row < rows; row++)
        for (ptrdiff_t col = 0, count = cols; col < cols; col += count) {
            char *place = to.data + (row * to.row_stride_bytes + col * to.col_stride_bytes);
            if (region) {
                const size_t offset = (size_t)(place - region), within = offset % PTO_STRIPE_BYTES_;
                const size_t room =
                    to.col_stride_bytes < 0 ? within : PTO_STRIPE_BYTES_ - 1 - within;
                int32_t *lock = (int32_t *)(void *)(region + offset / PTO_STRIPE_BYTES_ %
                                                                 PTO_LOCKS_ * PTO_LINE_);
                count = cols - col;
                if ((uint64_t)(count - 1) * pto_magnitude_(to.col_stride_bytes) > room)
                    count = (ptrdiff_t)(room / pto_magnitude_(to.col_stride_bytes)) + 1;
                if (lock != held) {
                    pto_unlock_(held);
                    if (pto_lock_(w, held = lock))
                        return w->failure_;
                }
            }
            pto_add_row_(dtype, place, to.col_stride_bytes,
                         from.data + (row * from.row_stride_bytes + col * from.col_stride_bytes),
                         count);
        }
    pto_unlock_(held);
    return PTO_OK;
}

/* Carries out a chunk of one or two axes: gathers a strided source into the first half of the
 * staging buffer, converts into the second half, and then sets or adds. Steps that are not
 * needed are skipped. Unless the chunk is a plain copy, it must fit in each half. */
PTO_INLINE_ pto_status pto_apply_chunk_(pto_world *w, char *region, const pto_transfer_ *t)
{
    const ptrdiff_t rows = t->rank == 2 ? (ptrdiff_t)t->shape[0] : 1,
                    cols = (ptrdiff_t)t->shape[t->rank - 1];
    const pto_plane_ to = pto_plane_of_(t, true);
    pto_plane_ from = pto_plane_of_(t, false);
    if ((t->mode == PTO_ADD || t->to != t->from) &&
        from.col_stride_bytes != pto_size_of_(t->from)) {
        const pto_plane_ gathered = pto_packed_plane_(w->staging_, t->from, cols);
        pto_move_plane_(gathered, from, gathered.col_stride_bytes, rows, cols);
        from = gathered;
    }
    if (t->to != t->from) {
        const bool directly = t->mode == PTO_SET && to.col_stride_bytes == pto_size_of_(t->to);
        const pto_plane_ converted =
            directly
                ? to
                : pto_packed_plane_(w->staging_ + w->settings_.staging_bytes / 16 * 8, t->to, cols);
        pto_convert_plane_(t->to, t->from, converted.data, converted.row_stride_bytes, from.data,
                           from.row_stride_bytes, rows, cols);
        if (directly)
            return PTO_OK;
        from = converted;
    }
    if (t->mode == PTO_ADD)
        return pto_add_plane_(w, region, t->to, to, from, rows, cols);
    pto_move_plane_(to, from, pto_size_of_(t->to), rows, cols);
    return PTO_OK;
}

/* Carries out a whole transfer. `region` is as for pto_add_plane_. */
PTO_NOINLINE_ pto_status pto_apply_(pto_world *w, char *region, const pto_transfer_ *t)
{
    const size_t contiguous = pto_contiguous_bytes_(t);
    if (contiguous) {
        memcpy(t->dst, t->src, contiguous);
        return PTO_OK;
    }
    const int64_t count = pto_count_of_(t),
                  widest =
                      pto_size_of_(pto_size_of_(t->to) > pto_size_of_(t->from) ? t->to : t->from);
    const int64_t most = t->mode == PTO_SET && t->to == t->from
                             ? count
                             : (int64_t)w->settings_.staging_bytes / 16 * 8 / widest;
    pto_status status = PTO_OK;
    pto_transfer_ chunk;
    for (int64_t done = 0; done < count && !status;) {
        done += pto_next_chunk_(&chunk, t, done, most, 2);
        status = pto_apply_chunk_(w, region, &chunk);
    }
    return status;
}

PTO_INLINE_ void pto_apply_signal_(int mode, int32_t *signal, int32_t value)
{
    if (mode == PTO_ADD)
        __atomic_fetch_add(signal, value, __ATOMIC_RELEASE);
    else
        __atomic_store_n(signal, value, __ATOMIC_RELEASE);
}

#endif
