/* One work-group permutes a tensor, plane by plane, once per element width. */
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
