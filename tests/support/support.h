/* Test data and guarded memory. Nothing here uses pto. */
#ifndef TESTS_SUPPORT_H
#define TESTS_SUPPORT_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum { CANARY = 0xa5 };

/* One seeded stream. Criterion gives each test a process, so each starts at the same place. */
uint64_t random_bits(void);
int64_t random_between(int64_t low, int64_t high); /* inclusive */
double random_fraction(void);                      /* in [0, 1), with 53 random bits */
void fill_random(void *memory, size_t bytes);

/* Word n of the stream of Philox4x32 that starts at a counter. */
uint32_t philox_word(const uint32_t key[2], const uint32_t counter[4], int rounds, int64_t n);

bool is_canary(const void *memory, size_t bytes);

/* Rows of random bytes, each on a page of its own and flush against an unreadable page, so that an
 * access past any row's end (or before its start) faults. Canaries lie on the other side. */
typedef struct {
    char *data;
    int64_t step, rows, row_bytes;
    bool at_end;
} fenced;

enum { FENCE_SLOTS = 5, FENCE_ROWS = 160 };

/* Reuses the memory of the last call with this slot. */
fenced fence(int slot, int64_t rows, int64_t row_bytes, bool at_end);
bool canaries_hold(const fenced *f);

static inline char *fenced_row(const fenced *f, int64_t row)
{
    return f->data + row * f->step;
}

/* Whether a row-major tile holds only canaries outside its first rows x cols elements. */
bool canary_outside(const void *data, size_t size, int64_t max_rows, int64_t max_cols, int64_t rows,
                    int64_t cols);

/* Address space that takes memory only where it is touched. */
void *map_sparse(size_t bytes);

/* Binary floats of 16 bits with `mantissa_bits` (10 for f16, 7 for bf16), by libm. */
double decode_half(uint16_t bits, int mantissa_bits);
uint16_t encode_half(double value, int mantissa_bits);

#endif
