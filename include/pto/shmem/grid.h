/* Signal grids: a signal for each source rank and each tile of a tensor.
 *
 * A window is two arrays of int64_t, `start` and `shape`, in elements of the tensor; both NULL
 * means all of it. An op acts on each tile that the window touches. */
#ifndef PTO_SHMEM_GRID_H_
#define PTO_SHMEM_GRID_H_

#include "signals.h"

/** Its members are private. */
typedef struct pto_signal_grid {
    pto_signal *signals_;
    int rank_;
    int64_t shape_[PTO_MAX_RANK], tile_[PTO_MAX_RANK], tiles_;
} pto_signal_grid;

/** pto_shmem_grid_alloc(w, &grid, &layout, tile): collective. Only the layout's shape counts, and
 *  `tile` has an int64_t extent for each axis. It takes 64 bytes per rank and tile. */
#define pto_shmem_grid_alloc(...)                                                                  \
    pto_must_use_(pto_grid_alloc_(PTO_SITE_("pto_shmem_grid_alloc"), __VA_ARGS__))
#define pto_shmem_grid_free(w, grid)                                                               \
    pto_must_use_(pto_free_(PTO_SITE_("pto_shmem_grid_free"), w, (grid)->signals_))

/** pto_shmem_grid_signal(w, rank, mode, &grid, start, shape, value): on `rank`, or PTO_ALL_RANKS,
 *  the signals whose source is the caller. */
#define pto_shmem_grid_signal(...)                                                                 \
    pto_must_use_(pto_grid_signal_(PTO_SITE_("pto_shmem_grid_signal"), __VA_ARGS__))

/** These three act on this rank's signals from `source`, or from each of PTO_ALL_RANKS, itself too.
 *
 *  pto_shmem_grid_wait_until(w, source, &grid, start, shape, comparison, value)
 *  pto_shmem_grid_wait_consume(w, source, &grid, start, shape, count)
 *  pto_shmem_grid_clear(w, source, &grid, start, shape)
 */
#define pto_shmem_grid_wait_until(...)                                                             \
    pto_must_use_(pto_grid_wait_(PTO_SITE_("pto_shmem_grid_wait_until"), false, __VA_ARGS__))
#define pto_shmem_grid_wait_consume(...)                                                           \
    pto_must_use_(pto_grid_consume_(PTO_SITE_("pto_shmem_grid_wait_consume"), __VA_ARGS__))
#define pto_shmem_grid_clear(...)                                                                  \
    pto_must_use_(pto_grid_clear_(PTO_SITE_("pto_shmem_grid_clear"), __VA_ARGS__))

/* The signals that a call acts on: those of the tiles that a window touches, for each of a run
 * of source ranks. `first` and `extent` are in tiles, and `count` is tiles times sources. */
typedef struct {
    const pto_signal_grid *grid;
    int64_t first[PTO_MAX_RANK], extent[PTO_MAX_RANK], tiles, count;
    int first_source;
} pto_grid_range_;

PTO_INLINE_ int64_t pto_tiles_along_(int64_t extent, int64_t tile)
{
    return extent / tile + (extent % tile != 0);
}

PTO_INLINE_ bool pto_plan_grid_(pto_site_ site, pto_signal_grid *grid, const pto_layout *layout,
                                const int64_t *tile)
{
    PTO_REQUIRE_(site, grid && tile, "the grid or the tile's shape is a null pointer");
    memset(grid, 0, sizeof *grid);
    if (!pto_check_layout_(site, layout))
        return false;
    grid->rank_ = layout->rank;
    grid->tiles_ = 1;
    for (int k = 0; k < layout->rank; k++) {
        PTO_REQUIRE_(site, tile[k] > 0, "the tile has the extent %ld on axis %ld", tile[k],
                     (int64_t)k);
        grid->shape_[k] = layout->shape[k];
        grid->tile_[k] = tile[k];
        grid->tiles_ = (int64_t)pto_span_product_(
            (uint64_t)grid->tiles_, (uint64_t)pto_tiles_along_(layout->shape[k], tile[k]));
    }
    return true;
}

/* Ranks compare this hash, as grids of one size can still differ in shape. */
PTO_INLINE_ int32_t pto_hash_shapes_(const pto_signal_grid *grid)
{
    const uint64_t odd = 0x9e3779b97f4a7c15U;
    uint64_t hash = 0;
    for (int k = 0; k < grid->rank_; k++)
        hash = ((hash + (uint64_t)grid->shape_[k]) * odd + (uint64_t)grid->tile_[k]) * odd;
    return (int32_t)(hash >> 33);
}

PTO_NOINLINE_ pto_status pto_grid_alloc_(pto_site_ site, pto_world *w, pto_signal_grid *grid,
                                         const pto_layout *layout, const int64_t *tile)
{
    if (!pto_check_world_(site, w) || !pto_plan_grid_(site, grid, layout, tile))
        return pto_bad_argument_(site, w);
    const uint64_t bytes =
        pto_span_product_((uint64_t)grid->tiles_, (uint64_t)w->ranks_ * sizeof(pto_signal));
    pto_call_ call = pto_make_call_(
        pto_call_grid_alloc_, 0, (size_t)bytes == bytes ? bytes : SIZE_MAX, PTO_ALL_RANKS, PTO_SET);
    call.variant = pto_hash_shapes_(grid);
    grid->signals_ = (pto_signal *)pto_alloc_as_(w, call);
    return grid->signals_ ? PTO_OK : w->failure_ ? w->failure_ : PTO_OVER_CAPACITY;
}

PTO_NOINLINE_ bool pto_find_grid_range_(pto_site_ site, const pto_world *w, pto_grid_range_ *range,
                                        int source, const pto_signal_grid *grid,
                                        const int64_t *start, const int64_t *shape)
{
    PTO_REQUIRE_(site, grid && grid->signals_,
                 "the grid is a null pointer, or has not been allocated");
    PTO_REQUIRE_(site, !start == !shape, "only one of start and shape is a null pointer");
    range->grid = grid;
    range->tiles = 1;
    for (int k = 0; k < grid->rank_; k++) {
        const int64_t from = start ? start[k] : 0, extent = shape ? shape[k] : grid->shape_[k];
        PTO_REQUIRE_(site, from >= 0 && extent >= 0 && from <= grid->shape_[k] - extent,
                     "on axis %ld, %ld elements from %ld are not inside the grid's %ld", (int64_t)k,
                     extent, from, grid->shape_[k]);
        range->first[k] = from / grid->tile_[k];
        range->extent[k] =
            extent ? pto_tiles_along_(from + extent, grid->tile_[k]) - range->first[k] : 0;
        range->tiles *= range->extent[k];
    }
    range->first_source = source == PTO_ALL_RANKS ? 0 : source;
    range->count = range->tiles * (source == PTO_ALL_RANKS ? w->ranks_ : 1);
    return range->count == 0 ||
           pto_check_signal_(site, w, grid->signals_ + (grid->tiles_ * w->ranks_ - 1));
}

PTO_INLINE_ int pto_source_of_(const pto_grid_range_ *range, int64_t which)
{
    return range->first_source + (int)(which / range->tiles);
}

/* Returns signal number `which` of a range, and writes the coordinates of its tile to `tile`. */
PTO_INLINE_ pto_signal *pto_signal_in_range_(const pto_grid_range_ *range, int64_t which,
                                             int64_t *tile)
{
    const pto_signal_grid *grid = range->grid;
    int64_t slot = pto_source_of_(range, which) * grid->tiles_, stride = 1;
    for (int k = grid->rank_ - 1; k >= 0; which /= range->extent[k--]) {
        tile[k] = range->first[k] + which % range->extent[k];
        slot += tile[k] * stride;
        stride *= pto_tiles_along_(grid->shape_[k], grid->tile_[k]);
    }
    return grid->signals_ + slot;
}

PTO_NOINLINE_ pto_status pto_grid_signal_(pto_site_ site, pto_world *w, int rank, int mode,
                                          const pto_signal_grid *grid, const int64_t *start,
                                          const int64_t *shape, int32_t value)
{
    pto_grid_range_ range;
    int64_t tile[PTO_MAX_RANK];
    if (!pto_check_peer_(site, w, rank, true) || !pto_check_mode_(site, mode) ||
        !pto_find_grid_range_(site, w, &range, w->rank_, grid, start, shape))
        return pto_bad_argument_(site, w);
    pto_order_puts_before_signal_(w, rank);
    for (int64_t which = 0; which < range.count && !w->failure_; which++)
        pto_send_signal_(w, rank, mode, pto_signal_in_range_(&range, which, tile), value);
    return w->transport_->flush(w);
}

PTO_INLINE_ void pto_name_tile_(char *name, size_t room, int rank, const int64_t *tile)
{
    size_t used = 0;
    for (int k = 0; k < rank && used < room; k++)
        used += (size_t)snprintf(name + used, room - used, "%s%lld%s",
                                 k ? ", " : "the signal of tile (", (long long)tile[k],
                                 k + 1 < rank ? "" : ")");
}

/* Consumes only after every signal has come, so that a wait that timed out can be tried again. */
PTO_NOINLINE_ pto_status pto_grid_wait_(pto_site_ site, bool consume, pto_world *w, int source,
                                        const pto_signal_grid *grid, const int64_t *start,
                                        const int64_t *shape, int comparison, int32_t value)
{
    const pto_condition_ c = {comparison, value};
    pto_waiter_ waiter = pto_wait_for_(source);
    pto_grid_range_ range;
    int64_t tile[PTO_MAX_RANK];
    if (!pto_check_peer_(site, w, source, true) || !pto_check_comparison_(site, comparison) ||
        !pto_find_grid_range_(site, w, &range, source, grid, start, shape))
        return pto_bad_argument_(site, w);
    for (int64_t which = 0; which < range.count; which++) {
        const pto_signal *signal = pto_signal_in_range_(&range, which, tile);
        waiter.peer = pto_source_of_(&range, which);
        waiter.peer_left = false;
        const pto_status status = pto_await_signal_(w, &waiter, signal, c);
        if (status) {
            char name[128] = "";
            pto_name_tile_(name, sizeof name, grid->rank_, tile);
            return pto_set_signal_error_(w, status, waiter.peer, name, signal, c);
        }
    }
    for (int64_t which = 0; consume && which < range.count; which++)
        __atomic_fetch_sub(&pto_signal_in_range_(&range, which, tile)->value_, value,
                           __ATOMIC_RELAXED);
    return w->failure_;
}

PTO_INLINE_ pto_status pto_grid_consume_(pto_site_ site, pto_world *w, int source,
                                         const pto_signal_grid *grid, const int64_t *start,
                                         const int64_t *shape, int32_t count)
{
    return pto_grid_wait_(site, true, w, source, grid, start, shape, PTO_GE, count);
}

PTO_NOINLINE_ pto_status pto_grid_clear_(pto_site_ site, pto_world *w, int source,
                                         const pto_signal_grid *grid, const int64_t *start,
                                         const int64_t *shape)
{
    pto_grid_range_ range;
    int64_t tile[PTO_MAX_RANK];
    if (!pto_check_peer_(site, w, source, true) ||
        !pto_find_grid_range_(site, w, &range, source, grid, start, shape))
        return pto_bad_argument_(site, w);
    for (int64_t which = 0; which < range.count; which++)
        __atomic_store_n(&pto_signal_in_range_(&range, which, tile)->value_, 0, __ATOMIC_RELAXED);
    return w->failure_;
}

#endif
