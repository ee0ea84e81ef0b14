#include "collectives.h"

#include "../support/support.h"

#include <math.h>

enum { LONGEST = 700, MOST_RANKS = 8 };

static int32_t value_of(int rank, int part, int64_t k, int round)
{
    return (int32_t)(1000003 * rank + 10007 * part + 3 * k + round) * (k % 3 == rank % 3 ? -1 : 1);
}

static int32_t combined(const pto_world *w, int combine, int part, int64_t k, int round)
{
    int32_t result = value_of(0, part, k, round);
    for (int rank = 1; rank < pto_ranks(w); rank++) {
        const int32_t next = value_of(rank, part, k, round);
        result = combine == PTO_ADD                        ? result + next
                 : (combine == PTO_MAX) == (next > result) ? next
                                                           : result;
    }
    return result;
}

static pto_status run_collective(pto_world *w, collective c, int32_t *dst, int32_t *src)
{
    const bool is_root = pto_rank(w) == c.root;
    switch (c.kind) {
    case BROADCAST:
        return pto_shmem_broadcast(
            w, c.root, (int32_t *)memmove(dst, src, sizeof *src * (size_t)c.count), c.count);
    case GATHER: return pto_shmem_gather(w, c.root, is_root ? dst : NULL, src, c.count);
    case SCATTER: return pto_shmem_scatter(w, c.root, dst, is_root ? src : NULL, c.count);
    case ALLGATHER: return pto_shmem_allgather(w, dst, src, c.count);
    case ALLTOALL: return pto_shmem_alltoall(w, dst, src, c.count);
    case REDUCE: return pto_shmem_reduce(w, c.root, c.combine, dst, src, c.count);
    case REDUCE_SCATTER: return pto_shmem_reduce_scatter(w, c.combine, dst, src, c.count);
    default:
        return pto_shmem_allreduce_with(PTO_ALLREDUCE_DEFAULT + (int)c.kind - ALLREDUCE, w,
                                        c.combine, dst, src, c.count);
    }
}

static int32_t expected_of(const pto_world *w, collective c, int64_t k)
{
    const int self = pto_rank(w);
    if (c.kind >= REDUCE)
        return combined(w, c.combine, c.kind == REDUCE_SCATTER ? self : 0, k, c.round);
    return value_of(c.kind == BROADCAST || c.kind == SCATTER ? c.root : (int)(k / c.count),
                    c.kind == SCATTER || c.kind == ALLTOALL ? self : 0, k % c.count, c.round);
}

void check_collective(pto_world *w, collective c)
{
    const int self = pto_rank(w), ranks = pto_ranks(w);
    const int parts = (c.kind == GATHER || c.kind == REDUCE) && self != c.root        ? 0
                      : c.kind == GATHER || c.kind == ALLGATHER || c.kind == ALLTOALL ? ranks
                                                                                      : 1;
    int32_t *src = calloc(2 * (size_t)(ranks * c.count) + 1, sizeof *src);
    CHECK(src);
    int32_t *apart = src + ranks * c.count;
    int32_t *dst = c.round % 2 && (c.kind == ALLTOALL || c.kind == REDUCE || c.kind >= ALLREDUCE)
                       ? src
                       : apart;
    for (int64_t k = 0; k < ranks * c.count; k++)
        src[k] = value_of(self, (int)(k / c.count), k % c.count, c.round);
    apart[parts * c.count] = 12345;
    MUST(run_collective(w, c, dst, src));
    CHECK(apart[parts * c.count] == 12345);
    for (int64_t k = 0; k < parts * c.count; k++)
        CHECK(dst[k] == expected_of(w, c, k));
    free(src);
}

/* Collectives of every kind follow one another with no barrier, while the ranks drift apart. */
SCENARIO(collectives_run_back_to_back, ANY_RANKS, 256)
{
    for (int round = 0; round < 200; round++) {
        collective c = {.round = round};
        c.kind = (collective_kind)agreed_between(0, COLLECTIVE_KINDS - 1);
        c.root = (int)agreed_between(0, pto_ranks(w) - 1);
        c.combine = PTO_ADD + (int)agreed_between(0, 2);
        c.count = agreed_between(0, round % 4 ? 70 : LONGEST);
        sleep_ms(round % 50 == pto_rank(w));
        check_collective(w, c);
    }
}

SCENARIO(gathers_in_place, ANY_RANKS, USUAL_STAGING)
{
    double all[MOST_RANKS] = {0};
    all[pto_rank(w)] = pto_rank(w) + 0.5;
    MUST(pto_shmem_allgather(w, all, all + pto_rank(w), 1));
    for (int rank = 0; rank < pto_ranks(w); rank++)
        CHECK(all[rank] == rank + 0.5);
}

static float uneven(int rank, int k)
{
    return ldexpf((float)((k * 37 + rank * 101) % 255 - 127), (k + 5 * rank) % 23 - 11);
}

void check_bits_of_sums(pto_world *w, float *wide, pto_bf16 *narrow, int count)
{
    for (int variant = PTO_ALLREDUCE_ONE_SHOT; variant <= PTO_ALLREDUCE_TWO_SHOT; variant++) {
        for (int k = 0; k < count; k++)
            narrow[k].bits = encode_half(wide[k] = uneven(pto_rank(w), k), 7);
        MUST(pto_shmem_allreduce_with(variant, w, PTO_ADD, wide, wide, count));
        MUST(pto_shmem_allreduce_with(variant, w, PTO_ADD, narrow, narrow, count));
        for (int k = 0; k < count; k++) {
            float sum = 0;
            for (int rank = 0; rank < pto_ranks(w); rank++)
                sum += uneven(rank, k);
            CHECK(wide[k] == sum && narrow[k].bits == encode_half(sum, 7));
        }
    }
}

SCENARIO(every_rank_and_variant_gives_the_same_bits, ANY_RANKS, USUAL_STAGING)
{
    enum { COUNT = 50001 };
    /* One is in the heap, at an offset of each rank's own; the other is there only on rank 0. */
    float *wide = (float *)shared_block(w, sizeof(float[COUNT + 128])) + (ptrdiff_t)8 * pto_rank(w);
    pto_bf16 *narrow = shared_block(w, sizeof(pto_bf16[COUNT]));
    narrow = pto_rank(w) ? private_block(sizeof(pto_bf16[COUNT])) : narrow;
    check_bits_of_sums(w, wide, narrow, COUNT);
}

SCENARIO(a_barrier_holds_every_rank, ANY_RANKS, USUAL_STAGING)
{
    int32_t *arrivals = shared_block(w, sizeof(int32_t[2]));
    const pto_layout one = pto_dense(1);
    const int32_t step = 1;
    for (int round = 0; round < 200; round++) {
        for (int rank = 0; rank < pto_ranks(w); rank++)
            MUST(pto_shmem_put(w, rank, PTO_ADD, arrivals + round % 2, &one, &step, &one));
        MUST(pto_shmem_barrier(w));
        CHECK(arrivals[round % 2] == (round / 2 + 1) * pto_ranks(w));
    }
}
