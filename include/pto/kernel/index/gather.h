/* Gather and scatter between tiles. An index counts elements over a tile's capacity, row by row. */
#ifndef PTO_KERNEL_INDEX_GATHER_H_
#define PTO_KERNEL_INDEX_GATHER_H_

#include "../backend.h"
#include "gather_flat.h"

PTO_INLINE_ bool pto_is_valid_index_(const pto_operand_ *t, int64_t index)
{
    return (uint64_t)index < (uint64_t)(t->rows * t->max_cols) &&
           (t->cols == t->max_cols || index % t->max_cols < t->cols);
}

/* The element that an index names; null if it is out of range and the mode allows that. */
PTO_INLINE_ PTO_LOCAL char *pto_indexed_address_(const pto_operand_ *t, const pto_index_tile_ *x,
                                                 ptrdiff_t row, ptrdiff_t col)
{
    const int64_t index = pto_ranged_index_(x, row, col, t->max_rows * t->max_cols);
    if (pto_may_miss_(x) && !pto_is_valid_index_(t, index))
        return 0;
    if (!(t->kind & PTO_VIEW_KIND_))
        return t->data + index * t->size;
    return pto_address_(t, (ptrdiff_t)((uint64_t)index / (uint64_t)t->max_cols),
                        (ptrdiff_t)((uint64_t)index % (uint64_t)t->max_cols));
}

/* Gathers by vectors if src's rows are adjacent. Zeros need a region that one limit describes, and
 * the scalar loop is the faster for a tile of bytes with no range mode. */
PTO_INLINE_ bool pto_gather_by_vectors_(const pto_operand_ *dst, const pto_operand_ *src,
                                        const pto_index_tile_ *x)
{
    if (src->size == 1 && x->range == PTO_RANGE_CHECK && !(src->kind & PTO_VIEW_KIND_))
        return false;
    return src->row_stride_bytes == src->max_cols * src->size && !pto_is_empty_(src) &&
           (!pto_may_miss_(x) || src->cols == src->max_cols) &&
           pto_gather_flat_(dst, src->data,
                            (pto_may_miss_(x) ? src->rows : src->max_rows) * src->max_cols, x);
}

PTO_WARNINGS_OFF_
#define PTO_BODY_ "../../kernel/index/gather.inc"
#include "../../core/instantiate/each_width.h"
PTO_WARNINGS_ON_

#endif
