/* What bench/sort.c is measured against: the C++ library's sorts, and Philox on scalars. */
#ifndef BENCH_SORT_PEERS_H
#define BENCH_SORT_PEERS_H

#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct {
    float value;
    uint32_t index;
} record;

/* All put the largest value first, and of equal ones the lower index. There must be no NaN. */
void std_sort(record *records, size_t count);
void std_partial_sort(record *records, size_t k, size_t count);
void std_merge(record *out, const record *a, size_t a_count, const record *b, size_t b_count);

/* Sorts 32 records with a network on 64-bit integers, which has no branch. */
void network_sort(record *records);

/* The same search as std_partial_sort, but on the values where they lie, so it builds no records
 * beforehand. */
void std_partial_sort_copy(record *top, size_t k, const float *values, size_t count);

/* Philox4x32-10, from a counter whose upper three words are 0. The compiler may vectorise the
 * plain one, but not the scalar one. */
void scalar_philox(uint32_t *words, uint32_t blocks, const uint32_t key[2], uint32_t counter);
void plain_philox(uint32_t *words, uint32_t blocks, const uint32_t key[2], uint32_t counter);

#ifdef __cplusplus
}
#endif

#endif
