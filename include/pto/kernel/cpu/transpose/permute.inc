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
PTO_NOINLINE_ void pto_width_(stream_blocks)(char *dst, const char *src, const pto_permutation_ *p,
                                             const pto_blocking_ *blocks, int64_t first,
                                             int64_t end)
{
    char buffer[PTO_BUFFER_BYTES_] __attribute__((aligned(PTO_LINE_BYTES_)));
    pto_source_lines_ lines;
    pto_axis_ in[PTO_MAX_RANK], out[PTO_MAX_RANK];
    pto_cache_block_ block;
    const pto_slicing_ slicing = pto_slice_blocks_(p, blocks);
    pto_list_source_lines_(p, blocks, (uintptr_t)src, &lines);
    for (int64_t number = first; number < end; number++) {
        pto_find_block_(p, blocks, number + 1, &block);
        lines.corner = (uintptr_t)(src + block.src);
        lines.fetched = 0;
        pto_find_block_(p, blocks, number, &block);
        for (int64_t left = block.side[slicing.axis]; left > 0; left -= slicing.thickness) {
            const ptrdiff_t done = (ptrdiff_t)(block.side[slicing.axis] - left);
            char *const to = dst + (block.dst + done * p->axis[slicing.axis].dst);
            ptrdiff_t packed = PTO_ELEM_BYTES_;
            for (int k = 0; k < p->rank; k++) {
                in[k].extent = out[k].extent =
                    k == slicing.axis ? pto_min_(left, slicing.thickness) : block.side[k];
                in[k].src = p->axis[k].src;
                in[k].dst = out[k].src = packed;
                out[k].dst = p->axis[k].dst;
                packed *= (ptrdiff_t)in[k].extent;
            }
            pto_fetch_edges_(to, p->rank, out);
            pto_width_(copy_block)(buffer, src + (block.src + done * p->axis[slicing.axis].src),
                                   p->rank, in, blocks->by_src[0]);
            pto_flush_slice_(to, buffer, p->rank, out, &lines);
        }
        while (lines.fetched < lines.count)
            pto_fetch_line_(&lines, lines.fetched++);
    }
    pto_finish_streaming_();
}
#endif

PTO_INLINE_ void pto_width_(permute_blocks)(char *dst, const char *src, const pto_permutation_ *p,
                                            const pto_blocking_ *blocks, int64_t first, int64_t end)
{
#if PTO_STREAMS_
    if (pto_streams_(p)) {
        pto_width_(stream_blocks)(dst, src, p, blocks, first, end);
        return;
    }
#endif
    pto_width_(copy_blocks)(dst, src, p, blocks, first, end);
}

PTO_NOINLINE_ void pto_width_(permute)(char *dst, const char *src, const pto_permutation_ *p)
{
    pto_blocking_ blocks;
    pto_choose_blocking_(p, (uintptr_t)dst, (uintptr_t)src, &blocks);
#ifdef _OPENMP
    if (blocks.count >= 2 * PTO_BLOCKS_PER_TASK_) {
#pragma omp parallel for schedule(guided)
        for (int64_t first = 0; first < blocks.count; first += PTO_BLOCKS_PER_TASK_)
            pto_width_(permute_blocks)(dst, src, p, &blocks, first,
                                       pto_min_(first + PTO_BLOCKS_PER_TASK_, blocks.count));
        return;
    }
#endif
    pto_width_(permute_blocks)(dst, src, p, &blocks, 0, blocks.count);
}
