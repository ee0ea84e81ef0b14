/* Permutes, once per element width. */

/* One work-group permutes a tensor, plane by plane. */
PTO_NOINLINE_ void pto_width_(permute)(PTO_GLOBAL char *dst, PTO_GLOBAL const char *src,
                                       const pto_permutation_ *p)
{
    const int64_t piece = 1L << 30; /* cursors are 32 bits wide */
    const pto_axis_ *const across = &p->axis[0], *const down = &p->axis[1];
    pto_walk_ walk;
    pto_start_walk_(&walk, p->rank);
    do
        for (int64_t r = 0; r < down->extent; r += piece)
            for (int64_t c = 0; c < across->extent; c += piece)
                pto_width_(move_strided)(
                    dst + (walk.dst + r * down->dst + c * across->dst), down->dst, across->dst,
                    src + (walk.src + r * down->src + c * across->src), down->src, across->src,
                    (ptrdiff_t)pto_min_(piece, down->extent - r),
                    (ptrdiff_t)pto_min_(piece, across->extent - c));
    while (pto_walk_next_(&walk, p->rank, p->axis, 3));
}

/* The work-groups take blocks in turn. On CUDA one that is transposed goes through shared memory,
 * so that both its reads and its writes are coalesced. OpenCL lets only a kernel declare any. */
PTO_INLINE_ void pto_width_(permute_by_grid)(PTO_GLOBAL char *dst, PTO_GLOBAL const char *src,
                                             const pto_permutation_ *p)
{
    const pto_permute_blocks_ blocks = pto_cut_into_blocks_(p);
    const pto_axis_ across = p->axis[0], down = p->axis[blocks.down];
    for (int64_t k = pto_group(); k < blocks.count; k += pto_groups()) {
        const pto_permute_block_ block = pto_find_block_(p, &blocks, k);
#if PTO_CUDA_
        if (blocks.transposes) {
            __shared__ pto_width_(word) stage[2 * PTO_PERMUTE_AREA_];
            const ptrdiff_t size = PTO_ELEM_BYTES_, pitch = (block.cols | 1) * size;
            const pto_origin_ staged = {(char *)stage, pitch, size, PTO_CHUNK_BYTES_, 0, 0};
            pto_copy_runs_<pto_width_(word), PTO_LOADS_IN_FLIGHT_>(
                staged, {(char *)src + block.src, down.src, across.src, PTO_CHUNK_BYTES_, 0, 0},
                block.rows, block.cols, 1, true);
            pto_sync();
            pto_copy_runs_<pto_width_(word), 1>(
                {dst + block.dst, down.dst, across.dst, PTO_CHUNK_BYTES_, 0, 0}, staged, block.rows,
                block.cols, 1, false);
            pto_sync();
            continue;
        }
#endif
        pto_width_(move_along)(dst + block.dst, down.dst, across.dst, src + block.src, down.src,
                               across.src, block.rows, block.cols);
    }
}
