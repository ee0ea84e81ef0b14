/* Runs any collective on made-up data, and checks its result. */
#ifndef TESTS_SHMEM_COLLECTIVES_H
#define TESTS_SHMEM_COLLECTIVES_H

#include "scenario.h"

typedef enum {
    BROADCAST,
    GATHER,
    SCATTER,
    ALLGATHER,
    ALLTOALL,
    REDUCE,
    REDUCE_SCATTER,
    ALLREDUCE,
    ONE_SHOT,
    TWO_SHOT,
    COLLECTIVE_KINDS
} collective_kind;

typedef struct {
    collective_kind kind;
    int root, combine;
    int64_t count;
    int round; /* changes the data; in an odd one, some kinds work in place */
} collective;

void check_collective(pto_world *w, collective c);

/* Sums that depend on their order must have the bits of the sum in the order of the ranks. */
void check_bits_of_sums(pto_world *w, float *wide, pto_bf16 *narrow, int count);

#endif
