/* Seeded shapes and orders for large permutes, so that none is chosen for how it runs. */
#ifndef BENCH_SPREAD_H
#define BENCH_SPREAD_H

#include <math.h>
#include <stdbool.h>
#include <stdint.h>

typedef struct {
    const char *dtype;
    int size, rank;
    int64_t shape[8];
    int perm[8];
    int misalignment; /* malloc gives large blocks 16 */
} spec;

/* From 0 up to 1, by SplitMix64. */
static inline double next_fraction(uint64_t *state)
{
    uint64_t z = *state += 0x9e3779b97f4a7c15U;
    z = (z ^ z >> 30) * 0xbf58476d1ce4e5b9U;
    z = (z ^ z >> 27) * 0x94d049bb133111ebU;
    return (double)((z ^ z >> 31) >> 11) * 0x1p-53;
}

/* About 2^24 elements. Each axis gets one bit of that and a random share of the rest. */
static inline void draw_shape(spec *s, bool powers_of_two, uint64_t *state)
{
    double share[8], shares = 0, bits = 24 - s->rank;
    for (int k = 0; k < s->rank; k++)
        shares += share[k] = next_fraction(state);
    for (int k = 0; k < s->rank; k++) {
        const double wanted = 1 + bits * share[k] / shares;
        s->shape[k] = (int64_t)fmax(2, powers_of_two ? exp2(round(wanted)) : round(exp2(wanted)));
        bits -= log2((double)s->shape[k]) - 1;
        shares -= share[k];
    }
}

/* An order in which no two axes stay neighbours, as those would merge into a lower rank. */
static inline void draw_order(spec *s, uint64_t *state)
{
    for (bool merges = true; merges;) {
        for (int k = 0; k < s->rank; k++) {
            const int other = (int)(next_fraction(state) * (k + 1));
            s->perm[k] = s->perm[other];
            s->perm[other] = k;
        }
        merges = false;
        for (int k = 1; k < s->rank; k++)
            merges = merges || s->perm[k] == s->perm[k - 1] + 1;
    }
}

/* Each 60 in a row have every mix of rank 2 to 6, powers of two or not, aligned or as malloc
 * leaves it, and one reversal to two random orders. */
static inline spec spread_case(int number)
{
    uint64_t state = (uint64_t)number << 32;
    spec s = {"f32", 4, 2 + number % 5, {0}, {0}, number / 10 % 2 * 16};
    draw_shape(&s, number % 2, &state);
    draw_order(&s, &state);
    for (int k = 0; k < s.rank && number % 3 == 0; k++)
        s.perm[k] = s.rank - 1 - k;
    return s;
}

#endif
