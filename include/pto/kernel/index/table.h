/* A tensor that is read or written by index, as rows or as elements. */
#ifndef PTO_KERNEL_INDEX_TABLE_H_
#define PTO_KERNEL_INDEX_TABLE_H_

#include "../../core/layout.h"
#include "indices.h"

typedef struct {
    PTO_GLOBAL char *data; /* the element whose coordinates are 0 */
    const pto_layout *layout;
    int64_t count, width; /* of what an index chooses: rows, or elements of width 1 */
    ptrdiff_t stride_bytes, col_stride_bytes;
    bool regular; /* whether an index is at data + index * stride_bytes */
} pto_table_;

/* The address that an index names; null if it is out of range and the mode allows that. */
PTO_INLINE_ PTO_GLOBAL char *pto_table_address_(const pto_table_ *table, const pto_index_tile_ *x,
                                                ptrdiff_t row, ptrdiff_t col)
{
    int64_t index = pto_ranged_index_(x, row, col, table->count), offset = 0;
    if (pto_may_miss_(x) && (uint64_t)index >= (uint64_t)table->count)
        return 0;
    if (table->regular)
        return table->data + index * table->stride_bytes;
    for (int k = table->layout->rank - 1; k >= 0; k--) {
        offset += index % table->layout->shape[k] * table->layout->stride[k];
        index /= table->layout->shape[k];
    }
    return table->data + offset * table->stride_bytes;
}

#endif
