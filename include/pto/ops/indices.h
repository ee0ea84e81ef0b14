/* The checks of a tile of indices, made before a gather or a scatter writes anything. */
#ifndef PTO_OPS_INDICES_H_
#define PTO_OPS_INDICES_H_

#include "../core/check/static.h"
#include "../kernel/index/bounds.h"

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

#define PTO_INDEX_TILE_(x, range)                                                                  \
    pto_make_index_tile_(PTO_OPERAND_(x), (int)PTO_DTYPE_(x), (int)(range))

/* `lenient` is PTO_RANGE_ZERO for a gather, and PTO_RANGE_SKIP for a scatter. */
PTO_INLINE_ bool pto_read_indices_(pto_site_ site, pto_index_tile_ *x, int lenient)
{
    PTO_REQUIRE_(site,
                 (x->range >= PTO_RANGE_CHECK && x->range <= PTO_RANGE_WRAP) || x->range == lenient,
                 "that is no range mode here; pass PTO_RANGE_CHECK, _CLAMP or _WRAP, or _ZERO to a "
                 "gather and _SKIP to a scatter");
    return pto_read_region_(site, &x->tile);
}

/* Unless the quick test passes, each worker checks every index, so that all reach one verdict. */
PTO_INLINE_ bool pto_check_indices_(pto_site_ site, const pto_index_tile_ *x, int64_t limit)
{
    if (!PTO_CHECKED_ || pto_may_miss_(x) || (x->range != PTO_RANGE_CHECK && limit > 0) ||
        pto_all_below_(x, limit))
        return true;
    for (ptrdiff_t row = 0; row < x->tile.rows; row++)
        for (ptrdiff_t col = 0; col < x->tile.cols; col++)
            PTO_REQUIRE_(
                site, (uint64_t)pto_index_at_(x, row, col) < (uint64_t)limit,
                "the index %ld at (%ld, %ld) is out of range: there are %ld to choose from",
                pto_index_at_(x, row, col), (int64_t)row, (int64_t)col, limit);
    return true;
}

#endif
