/* The checks of a tensor that is read or written by index. */
#ifndef PTO_OPS_TABLE_H_
#define PTO_OPS_TABLE_H_

#include "../core/check/footprint.h"
#include "../kernel/index/table.h"
#include "indices.h"

#define PTO_ASSERT_TABLE_(op, by_rows, t, memory, x, range)                                        \
    PTO_ASSERT_INDEX_SOURCE_(op, x);                                                               \
    PTO_ASSERT_POINTS_AT_DTYPE_(op, PTO_GLOBAL, memory, t);                                        \
    PTO_ASSERT_VECTOR1_(op, t);                                                                    \
    PTO_ASSERT_INTEGER_ARGUMENT_(op, "range mode", range);                                         \
    PTO_ASSERT_SAME_SHAPE_(op, #t " and " #x, (by_rows) || PTO_SHAPES_MATCH_(t, x));               \
    PTO_ASSERT_(!(by_rows) ||                                                                      \
                    (PTO_CAN_HAVE_(x, cols_, 1) && PTO_CAN_MATCH_(t, rows_, x, rows_)) ||          \
                    (PTO_CAN_HAVE_(x, rows_, 1) && PTO_CAN_MATCH_(t, rows_, x, cols_)),            \
                op ": " #x " does not have an index for each row of " #t                           \
                   "; make it one column or one row of as many")

PTO_INLINE_ void pto_count_elements_(pto_table_ *table, ptrdiff_t size)
{
    const pto_layout *layout = table->layout;
    table->count = table->width = 1;
    table->stride_bytes = table->col_stride_bytes = size;
    for (int k = layout->rank - 1; k >= 0; k--) {
        table->regular &= layout->shape[k] == 1 || layout->stride[k] == table->count;
        table->count =
            (int64_t)pto_span_product_((uint64_t)table->count, (uint64_t)layout->shape[k]);
    }
}

PTO_INLINE_ bool pto_open_table_(pto_site_ site, pto_table_ *table, bool by_rows,
                                 PTO_GLOBAL void *memory, const pto_layout *layout, ptrdiff_t size)
{
    if (!pto_check_layout_(site, layout))
        return false;
    PTO_REQUIRE_(site, !by_rows || layout->rank <= 2,
                 "rows are chosen from a layout of rank 1 or 2, not %ld", (int64_t)layout->rank);
    table->layout = layout;
    table->regular = true;
    if (by_rows) {
        table->count = layout->rank == 2 ? layout->shape[0] : 1;
        table->width = layout->shape[layout->rank - 1];
        table->stride_bytes = (ptrdiff_t)pto_advance_(0, layout->stride[0], size);
        table->col_stride_bytes =
            (ptrdiff_t)pto_advance_(0, layout->stride[layout->rank - 1], size);
    } else {
        pto_count_elements_(table, size);
    }
    const bool empty = table->count == 0 || table->width == 0;
    PTO_REQUIRE_(site, memory || empty, "the tensor is a null pointer, but has elements");
    table->data =
        empty ? (PTO_GLOBAL char *)memory : (PTO_GLOBAL char *)memory + layout->offset * size;
    return true;
}

/* Makes a row of indices a column. */
PTO_INLINE_ bool pto_indices_as_column_(pto_site_ site, pto_operand_ *x)
{
    PTO_REQUIRE_(site, x->rows == 1 || x->cols == 1 || pto_is_empty_(x),
                 "the indices of rows are %ldx%ld, not one column or one row", x->rows, x->cols);
    x->rows *= x->cols;
    x->row_stride_bytes = x->cols == 1 ? x->row_stride_bytes : x->size;
    x->cols = 1;
    return true;
}

/* Whether any element of a non-empty tensor is in a non-empty tile. */
PTO_NOINLINE_ bool pto_tensor_overlaps_(uintptr_t address, const pto_layout *layout, ptrdiff_t size,
                                        const pto_footprint_ *footprint)
{
    const pto_footprint_ tile = *footprint;
    pto_range_ range = pto_element_range_(address, size);
    for (int k = 0; k < layout->rank; k++)
        range = pto_widen_range_(range, (ptrdiff_t)pto_advance_(0, layout->stride[k], size),
                                 layout->shape[k]);
    if (!pto_ranges_overlap_(range, pto_range_of_(tile)))
        return false;
    pto_terms_ terms;
    terms.count = 0;
    pto_add_term_(&terms, 1, (uint64_t)(size + tile.cols * tile.size - 2));
    pto_add_term_(&terms, pto_magnitude_(tile.row_stride_bytes), (uint64_t)tile.rows - 1);
    for (int k = 0; k < layout->rank; k++)
        pto_add_term_(&terms, pto_magnitude_(layout->stride[k]) * (uint64_t)size,
                      (uint64_t)layout->shape[k] - 1);
    return pto_terms_reach_(&terms, pto_range_of_(tile).last - range.first);
}

PTO_INLINE_ bool pto_check_outside_(pto_site_ site, const pto_table_ *table, ptrdiff_t size,
                                    const pto_operand_ *t)
{
    const pto_footprint_ footprint = pto_footprint_of_(t);
    PTO_REQUIRE_(site,
                 !pto_same_space_(table->data, t->data) || pto_is_empty_(t) || !table->count ||
                     !table->width ||
                     !pto_tensor_overlaps_((uintptr_t)table->data, table->layout, size, &footprint),
                 "the %ldx%ld tile overlaps the tensor", t->rows, t->cols);
    return true;
}

PTO_INLINE_ bool pto_check_width_(pto_site_ site, const pto_table_ *table, const pto_operand_ *t)
{
    PTO_REQUIRE_(site, t->cols <= table->width || t->rows == 0,
                 "the %ldx%ld tile overhangs the tensor, which has %ld columns", t->rows, t->cols,
                 table->width);
    return true;
}

#endif
