/* Gather and scatter between tiles. An index counts elements over a tile's capacity, row by row. */
#ifndef PTO_KERNEL_INDEX_GATHER_H_
#define PTO_KERNEL_INDEX_GATHER_H_

#include "../backend.h"
#include "indices.h"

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

PTO_WARNINGS_OFF_
#define PTO_BODY_ "../../kernel/index/gather.inc"
#include "../../core/instantiate/each_width.h"
PTO_WARNINGS_ON_

#endif
