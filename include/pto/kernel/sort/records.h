/* The records that pto_tsort32 makes and pto_tmrgsort merges. Each is 8 bytes: a value, padded with
 * zeros to 4, and a 32-bit index. A tile of halves may align them to only 2 bytes. */
#ifndef PTO_KERNEL_SORT_RECORDS_H_
#define PTO_KERNEL_SORT_RECORDS_H_

#include "../../core/operand.h"
#include "../../simd/resize.h"
#include "../index/interleave.h"
#include "order.h"

enum { PTO_RECORD_BYTES_ = 8, PTO_SORTED_BLOCK_ = 32, PTO_MAX_LISTS_ = 4 };

/* Keys are made in 32-bit lanes, from values that are shifted to the top. */
typedef struct {
    uint32_t infinity;
    int shift; /* 16 for f16 and bf16, and 0 for f32 */
} pto_record_format_;

/* Sorted lists of records, to be merged. */
typedef struct {
    int count;
    PTO_LOCAL const char *data[PTO_MAX_LISTS_];
    ptrdiff_t length[PTO_MAX_LISTS_];
} pto_lists_;

PTO_INLINE_ pto_record_format_ pto_record_format_of_(int dtype)
{
    const int shift = PTO_IS_HALF_ID_(dtype) ? 16 : 0;
    const pto_record_format_ format = {(uint32_t)pto_order_of_(dtype, true).infinity << shift,
                                       shift};
    return format;
}

PTO_INLINE_ pto_reg_i32_ pto_keys_of_shifted_(pto_record_format_ format, pto_reg_u32_ shifted)
{
    const pto_order_ order = {0, format.infinity};
    PTO_ASSUME_(format.infinity != 0);
    return pto_order_keys_32_(order, shifted);
}

PTO_INLINE_ pto_reg_u32_ pto_load_shifted_(pto_record_format_ format, PTO_LOCAL const char *p,
                                           ptrdiff_t count)
{
    return format.shift ? pto_load_extended_(p, count, 2, false) << 16 : pto_load_u32_(p, count);
}

PTO_WARNINGS_OFF_

/* The keys of `count` records of a list, from record `at`. Other lanes have the key of zero. */
PTO_INLINE_ pto_reg_i32_ pto_record_keys_(pto_record_format_ format, PTO_LOCAL const char *list,
                                          ptrdiff_t at, ptrdiff_t count)
{
    PTO_LOCAL const char *p = list + at * PTO_RECORD_BYTES_;
#if PTO_ONE_LANE_
    return pto_keys_of_shifted_(format, pto_load_shifted_(format, p, count));
#else
    const pto_reg_u32_ words = pto_unzip_32_(false, pto_load_of_pair_32_(false, p, 2 * count),
                                             pto_load_of_pair_32_(true, p, 2 * count));
    return pto_keys_of_shifted_(format, words << (PTO_LOW_PART_IS_ODD_ ? 0 : format.shift));
#endif
}

PTO_INLINE_ int32_t pto_record_key_(pto_record_format_ format, PTO_LOCAL const char *list,
                                    ptrdiff_t at)
{
    const union {
        pto_reg_i32_ all;
        int32_t first;
    } keys = {pto_record_keys_(format, list, at, 1)};
    return keys.first;
}

/* How many records of a sorted list have a larger key than `key`, by binary search. */
PTO_INLINE_ ptrdiff_t pto_count_above_(pto_record_format_ format, PTO_LOCAL const char *list,
                                       ptrdiff_t length, int32_t key)
{
    ptrdiff_t low = 0, high = length;
    while (low < high) {
        const ptrdiff_t middle = low + (high - low) / 2;
        if (pto_record_key_(format, list, middle) > key)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

/* The first record of a list that has a larger key than the one before it, or 0 if none has. */
PTO_NOINLINE_ON_CPU_ ptrdiff_t pto_first_unsorted_(pto_record_format_ format,
                                                   PTO_LOCAL const char *list, ptrdiff_t length)
{
    for (ptrdiff_t at = 1; at < length; at += pto_lanes_u32_) {
        const ptrdiff_t count = (ptrdiff_t)pto_min_(pto_lanes_u32_, length - at);
        const uint64_t rises = pto_mask_bits_32_(pto_record_keys_(format, list, at, count) >
                                                 pto_record_keys_(format, list, at - 1, count));
        if (rises)
            return at + pto_first_set_(rises);
    }
    return 0;
}

/* Shortens the lists to what a merge has taken of each when the first of them ends. */
PTO_NOINLINE_ON_CPU_ void pto_stop_at_first_end_(pto_record_format_ format, pto_lists_ *lists)
{
    int first = 0;
    int32_t last_key = 0;
    for (int k = 0; k < lists->count; k++) {
        /* An empty list ends before any record. */
        const int32_t key = lists->length[k]
                                ? pto_record_key_(format, lists->data[k], lists->length[k] - 1)
                                : 0x7fffffff;
        if (k == 0 || key > last_key) {
            first = k;
            last_key = key;
        }
    }
    for (int k = 0; k < lists->count; k++)
        if (k != first)
            lists->length[k] =
                pto_count_above_(format, lists->data[k], lists->length[k], last_key - (k < first));
}

PTO_WARNINGS_ON_

#endif
