/* Checking indices before a gather or a scatter writes anything. */
#ifndef PTO_OPS_INDICES_H_
#define PTO_OPS_INDICES_H_

#include "../kernel/index/indices.h"
#include "../simd/cross_lane.h"

PTO_INLINE_ void pto_max_of_indices_(pto_reg_u32_ *highest, const pto_operand_ *x, ptrdiff_t row,
                                     ptrdiff_t col, ptrdiff_t count)
{
    *highest = pto_minmax_u32_(true, *highest, pto_load_u32_(pto_address_(x, row, col), count));
}

/* A quick test for the usual case. False only means that each index needs a look. */
PTO_INLINE_ bool pto_all_below_(const pto_index_tile_ *x, int64_t limit)
{
    pto_reg_u32_ highest = pto_splat_u32_(0);
    const bool quick = pto_lanes_u32_ > 1 && x->dtype != pto_id_i64_;
    if (quick)
        PTO_VISIT_(x->tile.rows, x->tile.cols, pto_lanes_u32_, pto_max_of_indices_, &highest,
                   &x->tile);
    return quick &&
           pto_mask_bits_32_(highest >= pto_splat_u32_((uint32_t)pto_min_(limit, 0x7fffffff))) == 0;
}

/* Each worker checks every index, so that all reach one verdict. */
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
