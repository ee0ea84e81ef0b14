/* Tiles of indices, and what becomes of an index that is out of range. */
#ifndef PTO_KERNEL_INDEX_INDICES_H_
#define PTO_KERNEL_INDEX_INDICES_H_

#include "../../core/modes.h"
#include "../../core/operand.h"

typedef struct {
    pto_operand_ tile;
    int dtype, range;
} pto_index_tile_;

PTO_WARNINGS_OFF_

PTO_INLINE_ pto_index_tile_ pto_make_index_tile_(pto_operand_ tile, int dtype, int range)
{
    const pto_index_tile_ x = {tile, dtype, range};
    return x;
}

PTO_INLINE_ void pto_write_index_(const pto_operand_ *x, ptrdiff_t row, ptrdiff_t col,
                                  ptrdiff_t index)
{
    *(PTO_LOCAL pto_word_32_ *)pto_address_(x, row, col) = (uint32_t)index;
}

PTO_INLINE_ int64_t pto_index_at_(const pto_index_tile_ *x, ptrdiff_t row, ptrdiff_t col)
{
    PTO_LOCAL const char *p = pto_address_(&x->tile, row, col);
    if (x->dtype == pto_id_i64_)
        return (int64_t) * (PTO_LOCAL const pto_word_64_ *)p;
    const uint32_t index = *(PTO_LOCAL const pto_word_32_ *)p;
    return x->dtype == pto_id_i32_ ? (int64_t)(int32_t)index : (int64_t)index;
}

PTO_WARNINGS_ON_

/* Whether an index may name nothing. */
PTO_INLINE_ bool pto_may_miss_(const pto_index_tile_ *x)
{
    return x->range >= PTO_RANGE_ZERO;
}

/* The index after clamping or wrapping, if the mode does that and there is anything to index. */
PTO_INLINE_ int64_t pto_ranged_index_(const pto_index_tile_ *x, ptrdiff_t row, ptrdiff_t col,
                                      int64_t limit)
{
    const int64_t index = pto_index_at_(x, row, col);
    if (x->range == PTO_RANGE_CLAMP && limit > 0)
        return pto_clamp_(0, index, limit - 1);
    if (x->range == PTO_RANGE_WRAP && limit > 0 && (uint64_t)index >= (uint64_t)limit)
        return index % limit + (index % limit < 0 ? limit : 0);
    return index;
}

#endif
