/* Gathers from one run of elements, a register at a time. Vectors clamp, wrap or test the indices,
 * and each lane is then loaded on its own: on Zen 3 that is faster than vpgatherdd. */
#ifndef PTO_KERNEL_INDEX_GATHER_FLAT_H_
#define PTO_KERNEL_INDEX_GATHER_FLAT_H_

#include "../../simd/cross_lane.h"
#include "bytes.h"

#if PTO_ONE_LANE_
#define pto_gather_flat_(dst, data, limit, x) ((void)(dst), false)
#else

enum { PTO_GATHER_CHUNK_ = 64 }; /* indices, so that one word has a bit for each */

/* Elements to gather from, and what becomes of an index that is out of range. */
typedef struct {
    const char *data;
    uint32_t last; /* index, below 2^31 */
    int range;
    bool is_signed;
} pto_flat_table_;

PTO_WARNINGS_OFF_

/* Makes a chunk of indices that are safe to load, from `count` that may not be. Returns a bit for
 * each that is to give 0. */
PTO_NOINLINE_ uint64_t pto_range_indices_(uint32_t *safe, const pto_flat_table_ *table,
                                          const char *indices, ptrdiff_t count)
{
    const pto_reg_u32_ last = pto_splat_u32_(table->last);
    const bool wraps = table->range == PTO_RANGE_WRAP, zeroes = table->range == PTO_RANGE_ZERO;
    const pto_reg_u32_ kept = wraps ? last : pto_splat_u32_(~0U);
    const pto_reg_i32_ least = pto_splat_i32_(table->is_signed && !wraps ? 0 : -0x7fffffff - 1);
    uint64_t misses = 0;
    if (count < PTO_GATHER_CHUNK_) {
        pto_copy_run_((char *)safe, 0, (int64_t)4 * PTO_GATHER_CHUNK_);
        pto_copy_run_((char *)safe, indices, 4 * count);
        indices = (const char *)safe;
    }
    PTO_UNROLL_ALL_
    for (ptrdiff_t at = 0; at < PTO_GATHER_CHUNK_; at += pto_lanes_u32_) {
        const pto_reg_u32_ v = pto_load_u32_(indices + 4 * at, pto_lanes_u32_) & kept;
        const pto_reg_u32_ raised = (pto_reg_u32_)pto_minmax_i32_(true, (pto_reg_i32_)v, least);
        if (zeroes)
            misses |= pto_mask_bits_32_(v > last) << at;
        pto_store_u32_((char *)(safe + at), pto_minmax_u32_(false, raised, last), pto_lanes_u32_);
    }
    return misses;
}

#define PTO_INDEXED_LANE_(lane, indices) elements[(indices)[lane]]
#define PTO_BODY_ "../../kernel/index/gather_flat.inc"
#include "../../core/instantiate/each_width.h"

PTO_WARNINGS_ON_

/* Gathers from `limit` adjacent elements, or returns false if the scalar loop is to do it. */
PTO_INLINE_ bool pto_gather_flat_(const pto_operand_ *dst, const char *data, int64_t limit,
                                  const pto_index_tile_ *x)
{
    const bool join = dst->row_stride_bytes == dst->cols * dst->size &&
                      x->tile.row_stride_bytes == dst->cols * x->tile.size;
    const int64_t cols = join ? dst->rows * dst->cols : dst->cols;
    if (x->dtype == pto_id_i64_ || limit < 1 || limit > 0x7fffffff || cols < PTO_GATHER_CHUNK_ ||
        (x->range == PTO_RANGE_WRAP && (limit & (limit - 1))))
        return false;
    const pto_flat_table_ table = {data, (uint32_t)limit - 1, x->range, x->dtype == pto_id_i32_};
    for (ptrdiff_t row = 0; row < (join ? 1 : dst->rows); row++)
        PTO_BY_SIZE_(
            pto_gather_row_, dst->size,
            (pto_address_(dst, row, 0), &table, pto_address_(&x->tile, row, 0), (ptrdiff_t)cols));
    return true;
}

#endif
#endif
