/* The boxed layout: panels of columns, one after another. The last may be narrower.
 *
 * A panel is row-major and 64 bytes wide. On a CPU, a tile of bf16 or i8 is also in k-groups, as
 * dot-product instructions take them: two or four rows are interleaved, so that each four bytes
 * are neighbours in a column. The layout is the same on every CPU.
 *
 * pto_part_of_ is the interface: it gives the address and strides of any part of any tile.
 */
#ifndef PTO_CORE_PANEL_H_
#define PTO_CORE_PANEL_H_

#include "operand.h"

#if PTO_CUDA_ /* which has a layout of its own, and uses only pto_part_of_ of what is here */
#include "swizzle.h"
#endif

#define PTO_PANEL_BYTES_ 64

/* How many rows are interleaved. */
PTO_INLINE_ ptrdiff_t pto_k_group_(const pto_operand_ *t)
{
    return !PTO_SIMT_ && t->kind & PTO_IN_K_GROUPS_ ? 4 / t->size : 1;
}

PTO_INLINE_ int64_t pto_panel_width_(const pto_operand_ *t)
{
    return PTO_PANEL_BYTES_ / (pto_k_group_(t) > 1 ? 4 : t->size);
}

/* A transfer goes panel by panel if `kinds`, the union of its operands' kinds, has PTO_BOXED.
 * Otherwise the whole region is its one panel. */
PTO_INLINE_ bool pto_has_panel_(const pto_operand_ *t, int kinds, int64_t col)
{
    return (kinds & PTO_BOXED ? col < t->cols : col == 0) && !pto_is_empty_(t);
}

/* In k-groups, the row stride holds only between rows that are a multiple of the group apart. */
PTO_INLINE_ pto_operand_ pto_panel_(pto_operand_ t, int kinds, int64_t col)
{
    if (!(kinds & PTO_BOXED))
        return t;
    if (t.kind & PTO_BOXED) {
        t.row_stride_bytes = (ptrdiff_t)pto_min_(pto_panel_width_(&t), t.max_cols - col) * t.size;
        t.col_stride_bytes = pto_k_group_(&t) * t.size;
        t.data += col * t.size * t.max_rows;
    } else {
        t.data += col * t.col_stride_bytes;
    }
    t.max_cols = pto_panel_width_(&t);
    t.cols = pto_min_(t.max_cols, t.cols - col);
    return t;
}

/* The rows x cols elements from (row, col), or as many columns as that panel has left. */
PTO_INLINE_ pto_operand_ pto_part_of_(pto_operand_ t, int64_t row, int64_t col, int64_t rows,
                                      int64_t cols)
{
#if PTO_CUDA_
    if (t.kind & PTO_BOXED) { /* strides hold only within one chunk */
        t.data = pto_swizzled_address_(&t, (uint32_t)row, (uint32_t)col);
        t.rows = pto_min_(rows, 1);
        t.cols = pto_min_(cols, PTO_CHUNK_BYTES_ / t.size - col % (PTO_CHUNK_BYTES_ / t.size));
        return t;
    }
#endif
    const ptrdiff_t in_group = (ptrdiff_t)row & (pto_k_group_(&t) - 1);
    if (t.kind & PTO_BOXED) {
        const int64_t within = col % pto_panel_width_(&t);
        t = pto_panel_(t, PTO_BOXED, col - within);
        cols = pto_min_(cols, t.max_cols - within);
        col = within;
    }
    t.data = pto_address_(&t, (ptrdiff_t)row - in_group, (ptrdiff_t)col) + in_group * t.size;
    t.rows = rows;
    t.cols = cols;
    return t;
}

/* The first row of a part and every nth after it. If n is the k-group, its strides hold for all. */
PTO_INLINE_ pto_operand_ pto_every_nth_row_(pto_operand_ part, ptrdiff_t n)
{
    part.rows = (part.rows + n - 1) / n;
    part.row_stride_bytes *= n;
    return part;
}

#endif
