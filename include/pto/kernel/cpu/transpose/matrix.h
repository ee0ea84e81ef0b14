/* A slice as a matrix to transpose into the buffer.
 *
 * Its columns are the axes that are contiguous in the source, laid end to end, and its rows are all
 * the others. Rows come in groups that are contiguous in the buffer. Both have lists of offsets, so
 * short axes fill vectors together. If the innermost axis is the same on both sides, a whole run of
 * it is one element.
 */
#ifndef PTO_KERNEL_CPU_TRANSPOSE_MATRIX_H_
#define PTO_KERNEL_CPU_TRANSPOSE_MATRIX_H_

#include "interleave.h"
#include "slicing.h"

#define PTO_MAX_ROWS_ 768
#define PTO_MAX_COLUMNS_ 1024
#define PTO_GROUPS_AHEAD_ 2 /* which the widest kernel prefetches */

typedef struct {
    ptrdiff_t element_bytes;
    ptrdiff_t height; /* of a group. If 1, elements are copied one by one. */
    ptrdiff_t columns, groups, overhanging_groups;
    ptrdiff_t row[PTO_MAX_ROWS_ + PTO_GROUPS_AHEAD_ * PTO_MODEST_BYTES_]; /* in the source */
    uint16_t group[PTO_MAX_ROWS_], column[PTO_MAX_COLUMNS_];              /* in the buffer */

    /* Or else each group is a plain matrix of pixels and their channels. */
    bool of_pixels;
    pto_axis_ down, across;
} pto_matrix_;

/* Some of a slice's axes, innermost first. Their destination is the buffer. */
typedef struct {
    int rank;
    pto_axis_ axis[PTO_MAX_RANK];
    ptrdiff_t count;
} pto_axes_;

PTO_INLINE_ pto_axis_ pto_axis_of_slice_(const pto_permutation_ *p, const pto_slicing_ *s, int k)
{
    const pto_axis_ axis = {s->side[k], s->in_buffer[k], p->axis[k].src};
    return axis;
}

PTO_NOINLINE_ pto_axis_ pto_offsets_at_(const pto_axes_ *axes, ptrdiff_t index)
{
    pto_axis_ at = {0, 0, 0};
    for (int k = 0; k < axes->rank && index > 0; index /= (ptrdiff_t)axes->axis[k++].extent) {
        at.dst += index % (ptrdiff_t)axes->axis[k].extent * axes->axis[k].dst;
        at.src += index % (ptrdiff_t)axes->axis[k].extent * axes->axis[k].src;
    }
    return at;
}

/* An axis that could continue both the rows and the columns goes to the shorter. */
PTO_INLINE_ void pto_share_axes_(const pto_permutation_ *p, const pto_slicing_ *s,
                                 const pto_matrix_ *m, pto_axes_ *rows, pto_axes_ *columns,
                                 pto_axes_ *others)
{
    const int in_element = s->by_src[0] == 0;
    unsigned taken = m->of_pixels ? 1U | 1U << s->by_src[0] : (unsigned)in_element;
    rows->rank = columns->rank = others->rank = 0;
    rows->count = columns->count = others->count = 1;
    for (int rest = 0; rest < p->rank;) {
        const int down = in_element + rows->rank, next = in_element + columns->rank;
        const int across = s->by_src[next % p->rank];
        const bool taller = down < s->run_axes && !(taken >> down & 1);
        const bool wider =
            !(taken >> across & 1) && p->axis[across].src == columns->count * m->element_bytes;
        const bool rows_first = !in_element && rows->count < columns->count;
        pto_axes_ *const axes = wider && !(taller && rows_first) ? columns : taller ? rows : others;
        const int k = axes == columns ? across : axes == rows ? down : s->by_src[rest++];
        if (taken >> k & 1)
            continue;
        taken |= 1U << k;
        axes->axis[axes->rank++] = pto_axis_of_slice_(p, s, k);
        axes->count *= (ptrdiff_t)s->side[k];
    }
}

/* The kernels move pieces of 8 bytes or more each way. */
PTO_INLINE_ ptrdiff_t pto_group_height_(ptrdiff_t rows, ptrdiff_t columns, ptrdiff_t size)
{
    ptrdiff_t bytes = columns * size < 16 ? 16 : PTO_MODEST_BYTES_;
    while (bytes > rows * size)
        bytes /= 2;
    return columns < 2 || columns * size < 8 || bytes < 8 ? 1 : bytes / size;
}

/* The first rows of the next slice along the runs, a cache line of them. */
PTO_INLINE_ void pto_list_overhang_(const pto_permutation_ *p, const pto_slicing_ *s,
                                    pto_matrix_ *m)
{
    const ptrdiff_t next = (ptrdiff_t)s->side[s->run_axes - 1] * p->axis[s->run_axes - 1].src;
    const ptrdiff_t rows = m->groups * m->height, extra = m->overhanging_groups * m->height;
    for (ptrdiff_t k = 0; k < extra + PTO_GROUPS_AHEAD_ * m->height; k++)
        m->row[rows + k] = k < extra ? m->row[k] + next : m->row[0];
    for (ptrdiff_t k = 0; k < m->overhanging_groups; k++)
        m->group[m->groups + k] = (uint16_t)(s->run_bytes + k * m->height * m->element_bytes);
}

/* Returns false if a list is too long. Only slices whose runs are just the rows keep their
 * overhang. */
PTO_NOINLINE_ bool pto_list_matrix_(const pto_permutation_ *p, pto_slicing_ *s, pto_matrix_ *m)
{
    const pto_axis_ down = pto_axis_of_slice_(p, s, 0),
                    across = pto_axis_of_slice_(p, s, s->by_src[0]);
    pto_axes_ rows, columns, others;
    m->down = down;
    m->across = across;
    m->of_pixels = s->by_src[0] != 0 && pto_has_pixels_(down, across, p->size);
    m->element_bytes = p->size * (s->by_src[0] == 0 ? (ptrdiff_t)down.extent : 1);
    pto_share_axes_(p, s, m, &rows, &columns, &others);

    const ptrdiff_t height =
        s->by_src[0] == 0 ? 1 : pto_group_height_(rows.count, columns.count, p->size);
    const ptrdiff_t groups = (ptrdiff_t)pto_parts_of_(rows.count, height);
    s->overhangs = s->overhangs && others.count == 1 && m->element_bytes <= PTO_LINE_BYTES_ &&
                   rows.count * m->element_bytes == s->run_bytes && s->run_bytes >= PTO_LINE_BYTES_;
    m->overhanging_groups =
        s->overhangs ? (ptrdiff_t)pto_parts_of_(PTO_LINE_BYTES_, height * m->element_bytes) : 0;
    m->height = height;
    m->columns = columns.count;
    m->groups = groups * others.count;
    if (m->columns > PTO_MAX_COLUMNS_ ||
        (m->groups + m->overhanging_groups) * height > PTO_MAX_ROWS_)
        return false;

    for (ptrdiff_t k = 0; k < m->columns; k++)
        m->column[k] = (uint16_t)pto_offsets_at_(&columns, k).dst;
    for (ptrdiff_t group = 0; group < m->groups; group++) {
        const pto_axis_ corner = pto_offsets_at_(&others, group / groups);
        const ptrdiff_t first = (ptrdiff_t)pto_min_(group % groups * height, rows.count - height);
        m->group[group] = (uint16_t)(corner.dst + first * m->element_bytes);
        for (ptrdiff_t k = 0; k < height; k++)
            m->row[group * height + k] = corner.src + pto_offsets_at_(&rows, first + k).src;
    }
    pto_list_overhang_(p, s, m);
    return true;
}

#endif
