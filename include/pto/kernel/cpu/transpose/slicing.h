/* Cuts a large permutation into slices, which are boxes of one shape that fit a buffer.
 *
 * A slice is a few cache lines long in the source's order, and spends the rest of its room on long
 * runs of the destination. Slices are numbered in the source's order, so several in a row have long
 * runs there too. The last one along an axis steps back to stay whole, and writes only what is new.
 * So every offset within a slice can be listed once.
 */
#ifndef PTO_KERNEL_CPU_TRANSPOSE_SLICING_H_
#define PTO_KERNEL_CPU_TRANSPOSE_SLICING_H_

#include "blocking.h"

#define PTO_PAGE_BYTES_ 4096
#define PTO_SLICE_BYTES_ 16384L /* or more, to take in a whole axis */
#define PTO_BUFFER_BYTES_ 34816
#define PTO_MAX_RUNS_ 128

typedef struct {
    int by_src[PTO_MAX_RANK]; /* the axes, ascending by source stride */
    int64_t side[PTO_MAX_RANK];
    int64_t shift[PTO_MAX_RANK];       /* by how much the second slice overlaps the first */
    int64_t along[PTO_MAX_RANK];       /* how many slices */
    ptrdiff_t in_buffer[PTO_MAX_RANK]; /* strides */
    int64_t count;

    /* The destination's runs span its first `run_axes` axes. */
    int run_axes, runs;
    ptrdiff_t run_bytes, run_pitch, run[PTO_MAX_RUNS_];

    /* A line that is written in part must be read first. So where runs end within lines, a slice
     * may overhang the next one along them, and finish each last line itself. */
    bool overhangs;
} pto_slicing_;

typedef struct {
    ptrdiff_t dst, src;            /* bytes from the permutation's start */
    ptrdiff_t old_bytes, old_runs; /* what others write, at the start of each run and of the list */
    bool overhangs, is_overhung;
} pto_slice_;

PTO_INLINE_ int64_t pto_parts_of_(int64_t whole, int64_t part)
{
    return (whole + part - 1) / part;
}

/* A side of about `most` that leaves the last slice little to step back by. It is whole cache
 * lines, unless that is too coarse. */
PTO_NOINLINE_ int64_t pto_even_side_(int64_t extent, int64_t most, int64_t stride_bytes)
{
    int64_t step = 1;
    while (step * stride_bytes % PTO_LINE_BYTES_)
        step *= 2;
    if (step > most || (PTO_LINE_BYTES_ % stride_bytes && step > most / 8))
        step = 1;
    most = most < 1 ? 1 : most / step * step;
    if (extent <= most + most / 2)
        return extent;
    const int64_t parts = pto_parts_of_(extent, most);
    const int64_t side = pto_parts_of_(extent, parts * step) * step;
    const int64_t longer = pto_parts_of_(extent, (parts - 1) * step) * step;
    const bool saves = (parts - 1) * longer < parts * side - extent / 16;
    return saves && longer <= most + most / 2 ? longer : side;
}

/* Repeats a list of `count` offsets along an axis. Returns the new count, or 0 if it has no room.
 */
PTO_NOINLINE_ int pto_extend_list_(ptrdiff_t *list, int count, int room, int64_t side,
                                   ptrdiff_t stride_bytes)
{
    if (side * count > room)
        return 0;
    for (int k = count; k < side * count; k++)
        list[k] = list[k - count] + stride_bytes;
    return (int)side * count;
}

/* About how many bytes a slice takes in the source's order. Rows that are whole pages apart share
 * cache sets, so a line seldom lasts from one slice to the next, and they are read for longer. */
PTO_INLINE_ int64_t pto_slice_width_(const pto_permutation_ *p, const pto_slicing_ *s)
{
    if (s->by_src[0] == 0) /* several of the runs that both sides share */
        return pto_min_(PTO_LINE_BYTES_ + 8 * p->size * p->axis[0].extent, PTO_LONG_RUN_ / 4);
    if (p->size == 1)
        return PTO_LINE_BYTES_;
    return p->axis[0].src % PTO_PAGE_BYTES_ == 0 ? 2 * PTO_LINE_BYTES_ : 3 * PTO_LINE_BYTES_ / 2;
}

/* At most two axes end up cut: the last of the destination's runs, and the last that lists them. */
PTO_INLINE_ void pto_choose_sides_(const pto_permutation_ *p, int64_t room, pto_slicing_ *s)
{
    const int64_t width = pto_slice_width_(p, s);
    int64_t bytes = p->size;
    bool whole = true;
    for (int n = 0; n < p->rank; n++) {
        const int k = s->by_src[n];
        s->side[k] = whole ? pto_even_side_(p->axis[k].extent, width / bytes, bytes) : 1;
        whole = whole && s->side[k] == p->axis[k].extent;
        bytes *= s->side[k];
    }
    s->run_bytes = p->size;
    s->run_axes = 0;
    for (int k = 0; k < p->rank && p->axis[k].dst == s->run_bytes; k++) {
        bytes /= s->side[k];
        const int64_t side = pto_even_side_(p->axis[k].extent, room / bytes, s->run_bytes);
        s->side[k] = side > s->side[k] ? side : s->side[k];
        bytes *= s->side[k];
        s->run_bytes *= (ptrdiff_t)s->side[k];
        s->run_axes++;
        if (s->side[k] < p->axis[k].extent)
            break;
    }
}

/* What starts the later slices along an axis on a cache line, if it is long enough to pay for one
 * more of them. */
PTO_INLINE_ int64_t pto_shift_of_(int64_t extent, int64_t side, uintptr_t address,
                                  ptrdiff_t stride_bytes)
{
    if (extent < 8 * side || side * stride_bytes % PTO_LINE_BYTES_)
        return 0;
    for (int64_t shift = 0; shift < pto_min_(side, PTO_LINE_BYTES_); shift++)
        if ((address - (uintptr_t)(shift * stride_bytes)) % PTO_LINE_BYTES_ == 0)
            return shift;
    return 0;
}

/* Needs by_src. Returns false if the runs are too many for the list, or for the buffer. */
PTO_NOINLINE_ bool pto_choose_slicing_(const pto_permutation_ *p, uintptr_t dst, uintptr_t src,
                                       int64_t room, pto_slicing_ *s)
{
    pto_choose_sides_(p, room, s);
    /* Room for an overhang, and an odd number of lines, so that the runs do not share cache sets.
     */
    const int64_t lines =
        pto_parts_of_(s->run_bytes, PTO_LINE_BYTES_) + (s->by_src[0] == 0 ? 2 : 1);
    s->run_pitch = (ptrdiff_t)(lines | 1) * PTO_LINE_BYTES_;
    s->count = s->runs = 1;
    s->run[0] = 0;
    uintptr_t edges = (uintptr_t)s->run_bytes;
    for (int n = 0; n < p->rank; n++) {
        const int k = s->by_src[n];
        const pto_axis_ *const axis = &p->axis[k];
        if (k < s->run_axes) {
            s->shift[k] = pto_shift_of_(axis->extent, s->side[k], dst, axis->dst);
            s->in_buffer[k] = axis->dst;
            edges |= k == s->run_axes - 1 && !s->shift[k] ? dst : 0;
        } else {
            s->shift[k] = pto_shift_of_(axis->extent, s->side[k], src, axis->src);
            s->in_buffer[k] = s->runs * s->run_pitch;
            s->runs = pto_extend_list_(s->run, s->runs, PTO_MAX_RUNS_, s->side[k], axis->dst);
            edges |= (uintptr_t)axis->dst;
        }
        s->along[k] = pto_parts_of_(axis->extent + s->shift[k], s->side[k]);
        s->count *= s->along[k];
    }
    s->overhangs = edges % PTO_LINE_BYTES_ && s->runs > 1 && s->along[s->run_axes - 1] > 1;
    return s->runs > 0 && s->runs * s->run_pitch <= PTO_BUFFER_BYTES_;
}

/* Numbers past the last wrap around. */
PTO_NOINLINE_ pto_slice_ pto_find_slice_(const pto_permutation_ *p, const pto_slicing_ *s,
                                         int64_t number)
{
    pto_slice_ slice = {0, 0, 0, 0, false, false};
    for (int n = 0; n < p->rank; n++) {
        const int k = s->by_src[n];
        const pto_axis_ *const axis = &p->axis[k];
        const int64_t index = number % s->along[k], side = s->side[k];
        const int64_t aligned = index ? index * side - s->shift[k] : 0;
        const int64_t start = pto_min_(aligned, axis->extent - side);
        const int64_t first_new = index == 1 ? side : aligned;
        const ptrdiff_t old = (ptrdiff_t)(first_new - start) * s->in_buffer[k];
        number /= s->along[k];
        slice.dst += (ptrdiff_t)start * axis->dst;
        slice.src += (ptrdiff_t)start * axis->src;
        if (k < s->run_axes)
            slice.old_bytes += old;
        else
            slice.old_runs += old / s->run_pitch;
        if (s->overhangs && k == s->run_axes - 1) {
            slice.overhangs = (axis->extent - start - side) * axis->dst >= PTO_LINE_BYTES_;
            slice.is_overhung = index && (axis->extent - first_new) * axis->dst >= PTO_LINE_BYTES_;
        }
    }
    return slice;
}

#endif
