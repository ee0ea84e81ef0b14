/* A CPU permutes a tensor box by box, once per element width. */

/* Runs the tile kernels over the innermost axis of each side, under loops over the others. */
PTO_OUTLINE_ void pto_fn_(copy_box)(char *dst, const char *src, int rank, const pto_axis_ *axis,
                                    int source_axis)
{
    PTO_ASSUME_(rank >= 2 && source_axis < rank);
    const int other = source_axis ? source_axis : 1;
    pto_walk_ walk;
    pto_start_walk_(&walk, rank);
    do
        pto_fn_(move_strided)(dst + walk.dst, axis[other].dst, axis[0].dst, src + walk.src,
                              axis[other].src, axis[0].src, (ptrdiff_t)axis[other].extent,
                              (ptrdiff_t)axis[0].extent);
    while (pto_walk_on_(&walk, rank, axis, 1U | 1U << other));
}

PTO_OUTLINE_ void pto_fn_(copy_boxes)(char *dst, const char *src, const pto_permutation_ *p,
                                      const pto_boxes_ *boxes, int64_t first, int64_t end)
{
    pto_axis_ axis[PTO_MAX_RANK];
    PTO_ASSUME_(p->rank >= 2);
    pto_box_ box;
    for (int64_t number = first; number < end; number++) {
        pto_find_box_(p, boxes, number, &box);
        for (int k = 0; k < p->rank; k++) {
            axis[k].extent = box.side[k];
            axis[k].dst = p->axis[k].dst;
            axis[k].src = p->axis[k].src;
        }
        pto_fn_(copy_box)(dst + box.dst, src + box.src, p->rank, axis, boxes->by_src[0]);
    }
}

#if PTO_STREAMS_
PTO_OUTLINE_ void pto_fn_(stream_boxes)(char *dst, const char *src, const pto_permutation_ *p,
                                        const pto_boxes_ *boxes, int64_t first, int64_t end)
{
    char buffer[PTO_BUFFER_BYTES_] __attribute__((aligned(PTO_LINE_BYTES_)));
    pto_source_lines_ lines;
    pto_axis_ in[PTO_MAX_RANK], out[PTO_MAX_RANK];
    pto_box_ box;
    const pto_slicing_ slicing = pto_slice_boxes_(p, boxes);
    pto_list_source_lines_(p, boxes, (uintptr_t)src, &lines);
    for (int64_t number = first; number < end; number++) {
        pto_find_box_(p, boxes, number + 1, &box);
        lines.corner = (uintptr_t)(src + box.src);
        lines.fetched = 0;
        pto_find_box_(p, boxes, number, &box);
        for (int64_t left = box.side[slicing.axis]; left > 0; left -= slicing.thickness) {
            const ptrdiff_t done = (ptrdiff_t)(box.side[slicing.axis] - left);
            char *const to = dst + (box.dst + done * p->axis[slicing.axis].dst);
            ptrdiff_t packed = PTO_WIDTH_;
            for (int k = 0; k < p->rank; k++) {
                in[k].extent = out[k].extent =
                    k == slicing.axis ? pto_min_(left, slicing.thickness) : box.side[k];
                in[k].src = p->axis[k].src;
                in[k].dst = out[k].src = packed;
                out[k].dst = p->axis[k].dst;
                packed *= (ptrdiff_t)in[k].extent;
            }
            pto_fetch_edges_(to, p->rank, out);
            pto_fn_(copy_box)(buffer, src + (box.src + done * p->axis[slicing.axis].src), p->rank,
                              in, boxes->by_src[0]);
            pto_flush_slice_(to, buffer, p->rank, out, &lines);
        }
        while (lines.fetched < lines.count)
            pto_fetch_line_(&lines, lines.fetched++);
    }
    pto_finish_streaming_();
}
#endif

PTO_INLINE_ void pto_fn_(permute_boxes)(char *dst, const char *src, const pto_permutation_ *p,
                                        const pto_boxes_ *boxes, int64_t first, int64_t end)
{
#if PTO_STREAMS_
    if (pto_streams_(p)) {
        pto_fn_(stream_boxes)(dst, src, p, boxes, first, end);
        return;
    }
#endif
    pto_fn_(copy_boxes)(dst, src, p, boxes, first, end);
}

PTO_OUTLINE_ void pto_fn_(permute)(char *dst, const char *src, const pto_permutation_ *p)
{
    pto_boxes_ boxes;
    pto_cut_boxes_(p, (uintptr_t)dst, (uintptr_t)src, &boxes);
#ifdef _OPENMP
    if (boxes.count >= 2 * PTO_BOXES_PER_TASK_) {
#pragma omp parallel for schedule(guided)
        for (int64_t first = 0; first < boxes.count; first += PTO_BOXES_PER_TASK_)
            pto_fn_(permute_boxes)(dst, src, p, &boxes, first,
                                   pto_min_(first + PTO_BOXES_PER_TASK_, boxes.count));
        return;
    }
#endif
    pto_fn_(permute_boxes)(dst, src, p, &boxes, 0, boxes.count);
}
