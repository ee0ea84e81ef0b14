/* A seeded random graph that communicates, as text and as the values that it must give on each
 * rank. Its function takes a world, x, the symmetric inbox, two signals, the outputs and a
 * workspace.
 */
#ifndef TESTS_RANDOM_EXCHANGE_H
#define TESTS_RANDOM_EXCHANGE_H

#include <stdint.h>
#include <stdio.h>

enum { RANKS = 3, WIDTH = 4, INBOX_ROWS = 2, EXCHANGE_OUTPUTS = 3 };

/* A row on each rank. */
typedef struct {
    uint32_t at[RANKS][WIDTH];
} rank_rows;

typedef struct {
    rank_rows x, outputs[EXCHANGE_OUTPUTS], inbox[INBOX_ROWS];
} outcome;

outcome random_exchange(int seed, FILE *text);

#endif
