/* Sorting and merging with one lane. Each record finds its own place, so workers share the records
 * out and need no barrier. */
#ifndef PTO_KERNEL_SCALAR_SORT_H_
#define PTO_KERNEL_SCALAR_SORT_H_

#include "../sort/records.h"

PTO_WARNINGS_OFF_

/* In units of an element, as nothing wider need be aligned. */
PTO_INLINE_ void pto_copy_record_part_(pto_record_format_ format, PTO_LOCAL char *dst,
                                       PTO_LOCAL const char *src, int bytes)
{
    for (int at = 0; at < bytes; at += format.shift ? 2 : 4)
        if (format.shift)
            pto_store_u16_(dst + at, pto_load_u16_(src + at, 1), 1);
        else
            pto_store_u32_(dst + at, pto_load_u32_(src + at, 1), 1);
}

PTO_INLINE_ int32_t pto_key_at_(pto_record_format_ format, const pto_operand_ *src, ptrdiff_t row,
                                ptrdiff_t col)
{
    return pto_keys_of_shifted_(format, pto_load_shifted_(format, pto_address_(src, row, col), 1));
}

/* An element's place is the number of those in its block that come before it. */
PTO_INLINE_ void pto_place_in_block_(pto_record_format_ format, const pto_operand_ *dst,
                                     const pto_operand_ *src, const pto_operand_ *x, ptrdiff_t row,
                                     ptrdiff_t col, ptrdiff_t count)
{
    const int32_t key = pto_key_at_(format, src, row, col);
    const uint32_t index = pto_load_u32_(pto_address_(x, row, col), count);
    const ptrdiff_t start = col - col % PTO_SORTED_BLOCK_;
    ptrdiff_t place = start;
    for (ptrdiff_t other = start; other < src->cols && other - start < PTO_SORTED_BLOCK_; other++) {
        const int32_t other_key = pto_key_at_(format, src, row, other);
        const uint32_t other_index = pto_load_u32_(pto_address_(x, row, other), 1);
        place += other_key != key       ? other_key > key
                 : other_index != index ? other_index < index
                                        : other < col;
    }
    PTO_LOCAL char *record = pto_address_(dst, row, 0) + place * PTO_RECORD_BYTES_;
    pto_copy_record_part_(format, record, pto_address_(src, row, col), (int)src->size);
    if (format.shift)
        pto_store_u16_(record + 2, 0, 1);
    pto_copy_record_part_(format, record + 4, pto_address_(x, row, col), 4);
}

PTO_INLINE_ void pto_sort_blocks_(pto_record_format_ format, const pto_operand_ *dst,
                                  const pto_operand_ *src, const pto_operand_ *x)
{
    PTO_VISIT_(src->rows, src->cols, 1, pto_place_in_block_, format, dst, src, x);
}

/* A record's place is the number of those in each list that come before it. */
PTO_NOINLINE_ON_CPU_ void pto_merge_lists_(pto_record_format_ format, PTO_LOCAL char *dst,
                                           const pto_lists_ *lists)
{
    for (int k = 0; k < lists->count; k++)
        for (ptrdiff_t at = pto_worker(); at < lists->length[k]; at += pto_workers()) {
            const int32_t key = pto_record_key_(format, lists->data[k], at);
            ptrdiff_t place = at;
            for (int other = 0; other < lists->count; other++)
                if (other != k)
                    place += pto_count_above_(format, lists->data[other], lists->length[other],
                                              key - (other < k));
            pto_copy_record_part_(format, dst + place * PTO_RECORD_BYTES_,
                                  lists->data[k] + at * PTO_RECORD_BYTES_, PTO_RECORD_BYTES_);
        }
}

PTO_WARNINGS_ON_

#endif
