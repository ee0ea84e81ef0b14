/* Large permutations go slice by slice through a buffer, and from there past the caches.
 *
 * Whole destination lines then need not be read first. The next block's source is prefetched
 * between the stores, which keeps reads and writes in flight together.
 */
#ifndef PTO_KERNEL_CPU_TRANSPOSE_STREAMING_H_
#define PTO_KERNEL_CPU_TRANSPOSE_STREAMING_H_

#include "../../../simd/stream.h"
#include "../copy/rows.h"
#include "blocking.h"

#if PTO_STREAMS_

#define PTO_MAX_PREFETCHES_ (PTO_BLOCK_BYTES_ / 32)
#define PTO_SLICE_BYTES_ 2048                    /* at least, where the block allows */
#define PTO_BUFFER_BYTES_ (PTO_BLOCK_BYTES_ / 2) /* any block splits in two */

/* A block's source lines, as offsets from its corner. */
typedef struct {
    ptrdiff_t offset[PTO_MAX_PREFETCHES_];
    int count, fetched;
    uintptr_t corner; /* of the block that is being fetched */
} pto_source_lines_;

PTO_NOINLINE_ void pto_list_source_lines_(const pto_permutation_ *p, const pto_blocking_ *blocks,
                                          uintptr_t src, pto_source_lines_ *lines)
{
    pto_axis_ axis[PTO_MAX_RANK];
    ptrdiff_t run = p->size;
    unsigned held = 0;
    for (int n = 0; n < p->rank; n++) {
        const int k = blocks->by_src[n];
        axis[n].extent = blocks->side[k];
        src -= (uintptr_t)blocks->shift[k] * (uintptr_t)p->axis[k].src;
        axis[n].dst = 0;
        axis[n].src = p->axis[k].src;
        if (axis[n].src >= 0 && axis[n].src < run + PTO_LINE_BYTES_) {
            run += (ptrdiff_t)(axis[n].extent - 1) * axis[n].src;
            held |= 1U << n;
        }
    }
    pto_walk_ walk;
    pto_start_walk_(&walk, p->rank);
    lines->count = 0;
    do {
        const ptrdiff_t before = (ptrdiff_t)((src + (uintptr_t)walk.src) % PTO_LINE_BYTES_);
        for (ptrdiff_t at = -before; at < run && lines->count < PTO_MAX_PREFETCHES_;
             at += PTO_LINE_BYTES_)
            lines->offset[lines->count++] = walk.src + at;
    } while (pto_walk_next_(&walk, p->rank, axis, held));
}

/* An edge block has fewer lines than the list, so this works on numbers: a prefetch never faults.
 */
PTO_INLINE_ void pto_fetch_line_(const pto_source_lines_ *lines, int line)
{
    // NOLINTNEXTLINE(performance-no-int-to-ptr)
    __builtin_prefetch((const void *)(lines->corner + (uintptr_t)lines->offset[line]), 0, 2);
}

/* The length of the destination's contiguous runs, and in `held` the axes that they span. */
PTO_INLINE_ ptrdiff_t pto_destination_run_(int rank, const pto_axis_ *axis, unsigned *held)
{
    ptrdiff_t run = axis[0].dst;
    *held = 0;
    for (int k = 0; k < rank && axis[k].dst == run; k++) {
        run *= (ptrdiff_t)axis[k].extent;
        *held |= 1U << k;
    }
    return run;
}

/* A line that a run covers in part must be read. Unfetched, it would hold up later stores. */
PTO_NOINLINE_ void pto_fetch_edges_(char *dst, int rank, const pto_axis_ *axis)
{
    unsigned held = 0;
    const ptrdiff_t run = pto_destination_run_(rank, axis, &held);
    uintptr_t ragged = (uintptr_t)dst | (uintptr_t)run;
    for (int k = 0; k < rank; k++)
        ragged |= held >> k & 1 ? 0 : (uintptr_t)axis[k].dst;
    if (ragged % PTO_LINE_BYTES_ == 0)
        return;
    pto_walk_ walk;
    pto_start_walk_(&walk, rank);
    do {
        __builtin_prefetch(dst + walk.dst, 1);
        __builtin_prefetch(dst + walk.dst + run - 1, 1);
    } while (pto_walk_next_(&walk, rank, axis, held));
}

/* Copies a slice from the buffer (the axes' source) to the destination. */
PTO_NOINLINE_ void pto_flush_slice_(char *dst, const char *buffer, int rank, const pto_axis_ *axis,
                                    pto_source_lines_ *lines)
{
    unsigned held = 0;
    const ptrdiff_t run = pto_destination_run_(rank, axis, &held);
    int fetched = lines->fetched;
    pto_walk_ walk;
    pto_start_walk_(&walk, rank);
    do {
        char *const to = dst + walk.dst;
        const char *const from = buffer + walk.src;
        ptrdiff_t at = (ptrdiff_t)pto_min_(run, (int64_t)(-(uintptr_t)to % PTO_LINE_BYTES_));
        if (at > 0)
            pto_sweep_copy_(to, 0, from, 0, 1, at);
        for (; at + PTO_LINE_BYTES_ <= run; at += PTO_LINE_BYTES_) {
            if (fetched < lines->count)
                pto_fetch_line_(lines, fetched++);
            pto_stream_line_(to + at, from + at);
        }
        if (at < run)
            pto_sweep_copy_(to + at, 0, from + at, 0, 1, (run - at) % PTO_LINE_BYTES_);
    } while (pto_walk_next_(&walk, rank, axis, held));
    lines->fetched = fetched;
}

typedef struct {
    int axis;
    int64_t thickness;
} pto_slicing_;

/* Thin slices let the stores of one drain while the next is transposed. They cut an axis that
 * neither the tile kernels nor the destination's runs go along, if the block has one. */
PTO_INLINE_ pto_slicing_ pto_slice_blocks_(const pto_permutation_ *p, const pto_blocking_ *blocks)
{
    pto_slicing_ slicing = {blocks->by_src[0] ? blocks->by_src[0] : 1, 1};
    int64_t layer_bytes = p->size, run = p->size;
    for (int k = 0; k < p->rank; k++)
        if (p->axis[k].dst == run)
            run *= blocks->side[k];
        else if (blocks->side[k] > 1 && k != blocks->by_src[0])
            slicing.axis = k;
    for (int k = 0; k < p->rank && blocks->side[slicing.axis] == 1; k++)
        slicing.axis = k;
    for (int k = 0; k < p->rank; k++)
        layer_bytes *= k == slicing.axis ? 1 : blocks->side[k];
    if (slicing.axis == blocks->by_src[0])
        slicing.thickness = PTO_LINE_BYTES_ / p->size;
    while (slicing.thickness * layer_bytes < PTO_SLICE_BYTES_)
        slicing.thickness *= 2;
    slicing.thickness = pto_min_(slicing.thickness, PTO_BUFFER_BYTES_ / layer_bytes);
    return slicing;
}

/* Streaming pays only where the destination has runs of several whole lines. */
PTO_INLINE_ bool pto_streams_(const pto_permutation_ *p)
{
    unsigned held = 0;
    return p->count * p->size >= PTO_STREAM_BYTES && p->axis[0].dst == p->size &&
           pto_destination_run_(p->rank, p->axis, &held) >= (ptrdiff_t)2 * PTO_LINE_BYTES_;
}

#endif

#endif
