/* The better of two elements at each place, with its index. A run of up to 64 places is compared
 * first, into a bit each, as the values and the indices may differ in width. */
#ifndef PTO_KERNEL_SORT_CHOOSE_H_
#define PTO_KERNEL_SORT_CHOOSE_H_

#include "../../core/operand.h"
#include "../backend.h"
#include "order.h"

/* A result and its two sources. */
typedef struct {
    pto_operand_ dst, a, b;
} pto_choice_;

PTO_WARNINGS_OFF_
#define PTO_BODY_ "../../kernel/sort/choose.inc"
#include "../../core/instantiate/each_width.h"
PTO_WARNINGS_ON_

PTO_INLINE_ void pto_take_chosen_(const pto_choice_ *t, uint64_t from_b, ptrdiff_t row,
                                  ptrdiff_t col, ptrdiff_t count)
{
    PTO_BY_SIZE_(pto_select_by_bits_, t->dst.size,
                 (pto_address_(&t->dst, row, col), pto_address_(&t->a, row, col),
                  pto_address_(&t->b, row, col), from_b, count));
}

PTO_INLINE_ void pto_choose_run_(pto_order_ order, const pto_choice_ *values,
                                 const pto_choice_ *indices, ptrdiff_t row, ptrdiff_t col,
                                 ptrdiff_t count)
{
    const uint64_t from_b = PTO_BY_SIZE_(
        pto_comes_first_, values->dst.size,
        (order, pto_address_(&values->b, row, col), pto_address_(&values->a, row, col), count));
    pto_take_chosen_(values, from_b, row, col, count);
    pto_take_chosen_(indices, from_b, row, col, count);
}

/* Ties go to a. */
PTO_INLINE_ void pto_choose_better_(pto_order_ order, const pto_choice_ *values,
                                    const pto_choice_ *indices, int64_t rows, int64_t cols)
{
    PTO_VISIT_(rows, cols, PTO_SIMT_ ? 1 : 64, pto_choose_run_, order, values, indices);
}

#endif
