/* Sorting and merging on a CPU, by rank: a record's place is the number of those that come before
 * it. Comparing a register with each key in turn counts that with no shuffle and no branch. */
#ifndef PTO_KERNEL_CPU_SORT_H_
#define PTO_KERNEL_CPU_SORT_H_

#include "../sort/records.h"

#if PTO_ONE_LANE_
#include "../scalar/sort.h"
#else

enum { PTO_BLOCK_REGISTERS_ = PTO_SORTED_BLOCK_ / pto_lanes_i32_ };

/* Lanes without an element get keys from here up, which are below that of minus infinity. */
#define PTO_MISSING_KEY_ (-0x7fffffff)

typedef union {
    pto_reg_i32_ reg[PTO_BLOCK_REGISTERS_];
    int32_t lane[PTO_SORTED_BLOCK_];
} pto_sort_block_;

typedef union {
    pto_reg_i32_ reg;
    int32_t lane[pto_lanes_i32_];
} pto_merge_window_;

PTO_WARNINGS_OFF_

/* Adds 1 in the lanes where the key is the larger. A comparison gives -1 where it holds. */
PTO_INLINE_ pto_reg_i32_ pto_count_larger_(pto_reg_i32_ count, int32_t key, pto_reg_i32_ own)
{
#ifdef PTO_NATIVE_COUNT_GREATER_
    PTO_NATIVE_COUNT_GREATER_(count, pto_splat_i32_(key), own);
    return count;
#else
    return count - (pto_splat_i32_(key) > own);
#endif
}

/* The number of larger keys, for each key. */
PTO_NOINLINE_ void pto_rank_block_(pto_sort_block_ *ranks, const pto_sort_block_ *keys)
{
    pto_reg_i32_ larger[PTO_BLOCK_REGISTERS_];
    PTO_UNROLL_ALL_
    for (int k = 0; k < PTO_BLOCK_REGISTERS_; k++)
        larger[k] = pto_splat_i32_(0);
    PTO_UNROLL_SOME_
    for (int other = 0; other < PTO_SORTED_BLOCK_; other++) {
        PTO_UNROLL_ALL_
        for (int k = 0; k < PTO_BLOCK_REGISTERS_; k++)
            larger[k] = pto_count_larger_(larger[k], keys->lane[other], keys->reg[k]);
    }
    PTO_UNROLL_ALL_
    for (int k = 0; k < PTO_BLOCK_REGISTERS_; k++)
        ranks->reg[k] = larger[k];
}

/* Equal keys share a rank, and leave the next one unused. */
PTO_INLINE_ bool pto_has_ties_(const pto_sort_block_ *ranks)
{
    pto_reg_u32_ sum = pto_splat_u32_(0);
    PTO_UNROLL_ALL_
    for (int k = 0; k < PTO_BLOCK_REGISTERS_; k++)
        sum += (pto_reg_u32_)ranks->reg[k];
    PTO_UNROLL_ALL_
    for (int level = 0; level < 4; level++)
        if (1 << level < pto_lanes_u32_)
            sum = pto_unzip_fast_32_(level, false, sum, sum) +
                  pto_unzip_fast_32_(level, true, sum, sum);
    return sum[0] != PTO_SORTED_BLOCK_ * (PTO_SORTED_BLOCK_ - 1) / 2;
}

/* Ranks again, by the value's rank, then the index's, and then the position. */
PTO_INLINE_ void pto_break_ties_(pto_sort_block_ *ranks, const pto_sort_block_ *indices)
{
    pto_sort_block_ keys, by_index;
    for (int k = 0; k < PTO_BLOCK_REGISTERS_; k++)
        keys.reg[k] = indices->reg[k] ^ 0x7fffffff; /* the lowest unsigned is the largest key */
    pto_rank_block_(&by_index, &keys);
    for (int k = 0; k < PTO_BLOCK_REGISTERS_; k++)
        keys.reg[k] = ~(ranks->reg[k] << 10 | by_index.reg[k] << 5 |
                        ((pto_reg_i32_)pto_lane_numbers_32_() + k * pto_lanes_i32_));
    pto_rank_block_(ranks, &keys);
}

PTO_INLINE_ void pto_move_record_(char *dst, ptrdiff_t to, const char *src, ptrdiff_t from)
{
    PTO_WRITE_UNALIGNED_(pto_eight_bytes_, dst + to * PTO_RECORD_BYTES_) =
        PTO_READ_UNALIGNED_(pto_eight_bytes_, src + from * PTO_RECORD_BYTES_);
}

PTO_INLINE_ void pto_sort_block_of_(pto_record_format_ format, char *dst, const char *src,
                                    const char *x, ptrdiff_t length)
{
    pto_sort_block_ keys, indices, ranks;
    pto_reg_u32_ records[PTO_BLOCK_REGISTERS_][2];
    PTO_UNROLL_ALL_
    for (ptrdiff_t k = 0; k < PTO_BLOCK_REGISTERS_; k++) {
        const ptrdiff_t at = k * pto_lanes_i32_,
                        count = (ptrdiff_t)pto_clamp_(0, length - at, pto_lanes_i32_);
        pto_reg_u32_ value = pto_splat_u32_(0), index = value;
        if (count) {
            value = pto_load_shifted_(format, src + at * (format.shift ? 2 : 4), count);
            index = pto_load_u32_(x + at * 4, count);
        }
        keys.reg[k] = pto_select_i32_(
            pto_first_lanes_32_(count), pto_keys_of_shifted_(format, value),
            (pto_reg_i32_)pto_lane_numbers_32_() + (int32_t)(PTO_MISSING_KEY_ + at));
        indices.reg[k] = (pto_reg_i32_)index;
        value = value >> (PTO_LOW_PART_IS_ODD_ ? 0 : format.shift);
        records[k][0] = pto_zip_32_(false, value, index);
        records[k][1] = pto_zip_32_(true, value, index);
    }
    pto_rank_block_(&ranks, &keys);
    if (pto_has_ties_(&ranks))
        pto_break_ties_(&ranks, &indices);
    PTO_UNROLL_SOME_
    for (ptrdiff_t k = 0; k < length; k++)
        pto_move_record_(dst, ranks.lane[k], (const char *)records, k);
}

PTO_NOINLINE_ void pto_sort_row_(pto_record_format_ format, char *dst, const char *src,
                                 const char *x, ptrdiff_t cols)
{
    for (; cols >= PTO_SORTED_BLOCK_; cols -= PTO_SORTED_BLOCK_) {
        pto_sort_block_of_(format, dst, src, x, PTO_SORTED_BLOCK_);
        dst += (ptrdiff_t)PTO_SORTED_BLOCK_ * PTO_RECORD_BYTES_;
        src += (ptrdiff_t)PTO_SORTED_BLOCK_ * (format.shift ? 2 : 4);
        x += (ptrdiff_t)PTO_SORTED_BLOCK_ * 4;
    }
    if (cols)
        pto_sort_block_of_(format, dst, src, x, cols);
}

PTO_INLINE_ void pto_sort_blocks_(pto_record_format_ format, const pto_operand_ *dst,
                                  const pto_operand_ *src, const pto_operand_ *x)
{
    for (ptrdiff_t row = 0; src->cols > 0 && row < src->rows; row++)
        pto_sort_row_(format, pto_address_(dst, row, 0), pto_address_(src, row, 0),
                      pto_address_(x, row, 0), (ptrdiff_t)src->cols);
}

/* The keys of the next register of records of a list that is not empty. */
PTO_INLINE_ pto_reg_i32_ pto_window_keys_(pto_record_format_ format, const char *list,
                                          ptrdiff_t length)
{
    if (length >= pto_lanes_i32_)
        return pto_record_keys_(format, list, 0, pto_lanes_i32_);
    return pto_select_i32_(pto_first_lanes_32_(length), pto_record_keys_(format, list, 0, length),
                           pto_splat_i32_(PTO_MISSING_KEY_));
}

/* The places of window k's records among all the windows'. An earlier list wins a tie. */
PTO_INLINE_ pto_reg_i32_ pto_rank_window_(const pto_merge_window_ *keys, int count, int k)
{
    pto_reg_i32_ ranks = (pto_reg_i32_)pto_lane_numbers_32_();
    for (int other = 0; other < count; other++) {
        if (other == k)
            continue;
        const pto_reg_i32_ own = keys[k].reg - (other < k);
        pto_reg_i32_ before = pto_splat_i32_(0);
        PTO_UNROLL_ALL_
        for (int lane = 0; lane < pto_lanes_i32_; lane++)
            before = pto_count_larger_(before, keys[other].lane[lane], own);
        ranks += before;
    }
    return ranks;
}

/* Merges a window of each list, and advances the lists. Only the records up to the first end of a
 * window are sure of their places. The others are written too, and then again by a later step. */
PTO_INLINE_ ptrdiff_t pto_merge_step_(pto_record_format_ format, char *dst, pto_lists_ *lists)
{
    pto_merge_window_ keys[PTO_MAX_LISTS_], ranks[PTO_MAX_LISTS_];
    int64_t last_sure = (int64_t)PTO_MAX_LISTS_ * pto_lanes_i32_;
    ptrdiff_t taken = 0;
    for (int k = 0; k < lists->count; k++)
        keys[k].reg = pto_window_keys_(format, lists->data[k], lists->length[k]);
    for (int k = 0; k < lists->count; k++) {
        ranks[k].reg = pto_rank_window_(keys, lists->count, k);
        if (lists->length[k] > pto_lanes_i32_)
            last_sure = pto_min_(last_sure, ranks[k].lane[pto_lanes_i32_ - 1]);
    }
    for (int k = 0; k < lists->count; k++) {
        const ptrdiff_t count = (ptrdiff_t)pto_min_(pto_lanes_i32_, lists->length[k]);
        const ptrdiff_t sure = __builtin_ctzll(
            pto_mask_bits_32_(ranks[k].reg > (int32_t)last_sure) | (uint64_t)1 << count);
        PTO_UNROLL_SOME_
        for (ptrdiff_t lane = 0; lane < count; lane++)
            pto_move_record_(dst, ranks[k].lane[lane], lists->data[k], lane);
        lists->data[k] += sure * PTO_RECORD_BYTES_;
        lists->length[k] -= sure;
        taken += sure;
    }
    return taken;
}

PTO_INLINE_ void pto_keep_unfinished_(pto_lists_ *kept, const pto_lists_ *lists)
{
    int count = 0;
    for (int k = 0; k < lists->count; k++)
        if (lists->length[k] > 0) {
            kept->data[count] = lists->data[k];
            kept->length[count++] = lists->length[k];
        }
    kept->count = count;
}

PTO_NOINLINE_ void pto_merge_lists_(pto_record_format_ format, char *dst, const pto_lists_ *lists)
{
    pto_lists_ rest;
    for (pto_keep_unfinished_(&rest, lists); rest.count > 0; pto_keep_unfinished_(&rest, &rest))
        dst += pto_merge_step_(format, dst, &rest) * PTO_RECORD_BYTES_;
}

PTO_WARNINGS_ON_

#endif
#endif
