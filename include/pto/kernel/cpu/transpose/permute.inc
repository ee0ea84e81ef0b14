/* A CPU permutes a tensor block by block, once per element width. */

/* Runs the tile kernels over the innermost axis of each side, under loops over the others. */
PTO_NOINLINE_ void pto_width_(copy_block)(char *dst, const char *src, int rank,
                                          const pto_axis_ *axis, int source_axis)
{
    PTO_ASSUME_(rank >= 2 && source_axis < rank);
    const int other = source_axis ? source_axis : 1;
    pto_walk_ walk;
    pto_start_walk_(&walk, rank);
    do
        pto_width_(move_strided)(dst + walk.dst, axis[other].dst, axis[0].dst, src + walk.src,
                                 axis[other].src, axis[0].src, (ptrdiff_t)axis[other].extent,
                                 (ptrdiff_t)axis[0].extent);
    while (pto_walk_next_(&walk, rank, axis, 1U | 1U << other));
}

PTO_NOINLINE_ void pto_width_(copy_blocks)(char *dst, const char *src, const pto_permutation_ *p,
                                           const pto_blocking_ *blocks, int64_t first, int64_t end)
{
    pto_axis_ axis[PTO_MAX_RANK];
    PTO_ASSUME_(p->rank >= 2);
    pto_cache_block_ block;
    for (int64_t number = first; number < end; number++) {
        pto_find_block_(p, blocks, number, &block);
        for (int k = 0; k < p->rank; k++) {
            axis[k].extent = block.side[k];
            axis[k].dst = p->axis[k].dst;
            axis[k].src = p->axis[k].src;
        }
        pto_width_(copy_block)(dst + block.dst, src + block.src, p->rank, axis, blocks->by_src[0]);
    }
}

#if PTO_STREAMS_
#include "matrix.inc"

PTO_NOINLINE_ void pto_width_(stream_slices)(char *dst, const char *src, const pto_permutation_ *p,
                                             const pto_stream_plan_ *plan, int64_t first,
                                             int64_t end)
{
    char buffer[PTO_BUFFER_BYTES_] __attribute__((aligned(PTO_LINE_BYTES_)));
    const pto_slicing_ *const s = &plan->slicing;
    const pto_batching_ *const b = &plan->batching;
    for (int64_t number = first; number < end;) {
        const int64_t next_batch = pto_min_(pto_end_of_batch_(b, number), end);
        pto_fetcher_ f =
            pto_start_fetching_(b, (uintptr_t)(src + pto_find_slice_(p, s, next_batch).src));
        for (ptrdiff_t lines = b->runs * b->run_lines; number < next_batch; number++) {
            const pto_slice_ slice = pto_find_slice_(p, s, number);
            f.due = lines / (ptrdiff_t)(next_batch - number);
            lines -= f.due;
            pto_touch_pages_((uintptr_t)dst, s, &slice, &f);
            pto_width_(fill_buffer)(buffer, src + slice.src, &plan->matrix, slice.overhangs, &f);
            pto_flush_slice_(dst, buffer, s, &slice, &f);
        }
    }
    pto_finish_streaming_();
}

/* Returns false, with nothing written, if the layouts do not suit it. */
PTO_NOINLINE_ bool pto_width_(stream)(char *dst, const char *src, const pto_permutation_ *p)
{
    pto_stream_plan_ plan;
    if (!pto_plan_streaming_(p, (uintptr_t)dst, (uintptr_t)src, &plan))
        return false;
    const int64_t count = plan.slicing.count;
#ifdef _OPENMP
    const int64_t task = PTO_BLOCKS_PER_TASK_ * plan.batching.slices;
#pragma omp parallel for schedule(guided)
    for (int64_t first = 0; first < count; first += task)
        pto_width_(stream_slices)(dst, src, p, &plan, first, pto_min_(first + task, count));
#else
    pto_width_(stream_slices)(dst, src, p, &plan, 0, count);
#endif
    return true;
}
#endif

PTO_NOINLINE_ void pto_width_(permute)(char *dst, const char *src, const pto_permutation_ *p)
{
#if PTO_STREAMS_
    if (p->count * p->size >= PTO_STREAM_BYTES && pto_width_(stream)(dst, src, p))
        return;
#endif
    pto_blocking_ blocks;
    pto_choose_blocking_(p, (uintptr_t)dst, (uintptr_t)src, &blocks);
#ifdef _OPENMP
    if (blocks.count >= 2 * PTO_BLOCKS_PER_TASK_) {
#pragma omp parallel for schedule(guided)
        for (int64_t first = 0; first < blocks.count; first += PTO_BLOCKS_PER_TASK_)
            pto_width_(copy_blocks)(dst, src, p, &blocks, first,
                                    pto_min_(first + PTO_BLOCKS_PER_TASK_, blocks.count));
        return;
    }
#endif
    pto_width_(copy_blocks)(dst, src, p, &blocks, 0, blocks.count);
}
