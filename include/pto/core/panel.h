/* The boxed layout: row-major panels of columns, one after another. The last may be narrower.
 *
 * A transfer goes panel by panel if `kinds`, the union of its operands' kinds, has PTO_BOXED.
 * Otherwise the whole region is its one panel.
 */
#ifndef PTO_CORE_PANEL_H_
#define PTO_CORE_PANEL_H_

#include "operand.h"

#define PTO_PANEL_BYTES_ 64

PTO_INLINE_ int64_t pto_panel_width_(const pto_operand_ *t)
{
    return PTO_PANEL_BYTES_ / t->size;
}

PTO_INLINE_ bool pto_has_panel_(const pto_operand_ *t, int kinds, int64_t col)
{
    return (kinds & PTO_BOXED ? col < t->cols : col == 0) && !pto_is_empty_(t);
}

PTO_INLINE_ pto_operand_ pto_panel_(pto_operand_ t, int kinds, int64_t col)
{
    if (!(kinds & PTO_BOXED))
        return t;
    if (t.kind & PTO_BOXED) {
        t.row_stride_bytes = (ptrdiff_t)pto_min_(PTO_PANEL_BYTES_, (t.max_cols - col) * t.size);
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
    if (t.kind & PTO_BOXED) {
        const int64_t within = col % pto_panel_width_(&t);
        t = pto_panel_(t, PTO_BOXED, col - within);
        cols = pto_min_(cols, t.max_cols - within);
        col = within;
    }
    t.data = pto_address_(&t, (ptrdiff_t)row, (ptrdiff_t)col);
    t.rows = rows;
    t.cols = cols;
    return t;
}

#endif
