/* A vector pass over a tile of indices, which spares the check a look at each. */
#ifndef PTO_KERNEL_INDEX_BOUNDS_H_
#define PTO_KERNEL_INDEX_BOUNDS_H_

#include "../../simd/cross_lane.h"
#include "../backend.h"
#include "indices.h"

PTO_INLINE_ void pto_max_of_indices_(pto_reg_u32_ *highest, const pto_operand_ *x, ptrdiff_t row,
                                     ptrdiff_t col, ptrdiff_t count)
{
    *highest = pto_minmax_u32_(true, *highest, pto_load_u32_(pto_address_(x, row, col), count));
}

#if PTO_CUDA_
PTO_INLINE_ void pto_note_if_below_(bool *below, const pto_index_tile_ *x, int64_t limit,
                                    ptrdiff_t row, ptrdiff_t col, ptrdiff_t count)
{
    (void)count;
    *below &= (uint64_t)pto_index_at_(x, row, col) < (uint64_t)limit;
}
#endif

/* A quick test for the usual case. False only means that each index needs a look. */
PTO_INLINE_ bool pto_all_below_(const pto_index_tile_ *x, int64_t limit)
{
#if PTO_CUDA_ /* The workers share the indices out, and vote. */
    bool below = true;
    PTO_VISIT_(x->tile.rows, x->tile.cols, 1, pto_note_if_below_, &below, x, limit);
    return __syncthreads_and(below);
#else
    pto_reg_u32_ highest = pto_splat_u32_(0);
    const bool quick = pto_lanes_u32_ > 1 && x->dtype != pto_id_i64_;
    if (quick)
        PTO_VISIT_(x->tile.rows, x->tile.cols, pto_lanes_u32_, pto_max_of_indices_, &highest,
                   &x->tile);
    return quick &&
           pto_mask_bits_32_(highest >= pto_splat_u32_((uint32_t)pto_min_(limit, 0x7fffffff))) == 0;
#endif
}

#endif
