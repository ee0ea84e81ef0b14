/* Tiles of indices, and what becomes of an index that is out of range. */
#ifndef PTO_KERNEL_INDEX_INDICES_H_
#define PTO_KERNEL_INDEX_INDICES_H_

#include "../../core/check/static.h"
#include "../../core/modes.h"
#include "../../core/operand.h"

#define PTO_HOLDS_32_BITS_(x)                                                                      \
    ((int)PTO_DTYPE_(x) == pto_id_i32_ || (int)PTO_DTYPE_(x) == pto_id_u32_)
#define PTO_ASSERT_INDEX_RESULT_(op, x)                                                            \
    PTO_ASSERT_WRITABLE_(op, x);                                                                   \
    PTO_ASSERT_(PTO_HOLDS_32_BITS_(x), op ": " #x " cannot take indices; declare it i32 or u32");  \
    PTO_ASSERT_VECTOR1_(op, x)
#define PTO_ASSERT_INDEX_SOURCE_(op, x)                                                            \
    PTO_ASSERT_POINTER_(op, x);                                                                    \
    PTO_ASSERT_(PTO_HOLDS_32_BITS_(x) || (int)PTO_DTYPE_(x) == pto_id_i64_,                        \
                op ": " #x " holds no indices; declare it i32, u32 or i64");                       \
    PTO_ASSERT_VECTOR1_(op, x)

typedef struct {
    pto_operand_ tile;
    int dtype, range;
} pto_index_tile_;

#define PTO_INDEX_TILE_(x, range)                                                                  \
    pto_make_index_tile_(PTO_OPERAND_(x), (int)PTO_DTYPE_(x), (int)(range))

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

/* `lenient` is PTO_RANGE_ZERO for a gather, and PTO_RANGE_SKIP for a scatter. */
PTO_INLINE_ bool pto_read_indices_(pto_site_ site, pto_index_tile_ *x, int lenient)
{
    PTO_REQUIRE_(site,
                 (x->range >= PTO_RANGE_CHECK && x->range <= PTO_RANGE_WRAP) || x->range == lenient,
                 "that is no range mode here; pass PTO_RANGE_CHECK, _CLAMP or _WRAP, or _ZERO to a "
                 "gather and _SKIP to a scatter");
    return pto_read_region_(site, &x->tile);
}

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
