/* MoE dispatch and combine for two ranks, written for speed in plain MPI. A token travels once, and
 * own tokens not at all. Nearly every token has an expert on the other rank, so all are sent from
 * where they lie, with no packing. */
#ifndef BENCH_MOE_BY_MPI_H
#define BENCH_MOE_BY_MPI_H

#include "bare.h"
#include "pair.h"

#include <pto/moe.h>

enum { TOP_K = 8, MOST_EXPERTS = 256 };

/* A slot is token * TOP_K + k. The arrays of two are by the rank whose tokens they describe. */
typedef struct {
    int tokens, experts_per_rank, row_bytes;
    const char *rows[2];
    const int32_t *ids[2];
    int32_t *row_of_slot[2]; /* in this rank's batch, or -1 */
    const char **places;     /* of the batch's rows */
    char *arrived, *packed, *returned;
    int32_t *arrived_ids;
} mpi_layer;

static mpi_layer make_mpi_layer(const pto_moe_config *c, const pto_moe_tokens *t)
{
    const size_t row_bytes = (size_t)c->hidden * sizeof(pto_bf16), slots = (size_t)t->count * TOP_K;
    mpi_layer l = {
        .tokens = (int)t->count,
        .experts_per_rank = c->experts / 2,
        .row_bytes = (int)row_bytes,
        .row_of_slot = {bench_alloc(slots * sizeof(int32_t)), bench_alloc(slots * sizeof(int32_t))},
        .places = (const char **)bench_alloc(2 * slots * sizeof(char *)),
        .arrived = bench_alloc((size_t)t->count * row_bytes),
        .packed = bench_alloc(slots * row_bytes),
        .returned = bench_alloc(slots * row_bytes),
        .arrived_ids = bench_alloc(slots * sizeof(int32_t))};
    l.rows[my_rank] = t->rows;
    l.ids[my_rank] = t->ids;
    l.rows[1 - my_rank] = l.arrived;
    l.ids[1 - my_rank] = l.arrived_ids;
    return l;
}

/* Sends the tokens, and finds each row's place, its info and the counts. */
static void mpi_find_places(const mpi_layer *l, pto_moe_batch *batch)
{
    const int slots = l->tokens * TOP_K, each = l->experts_per_rank, peer = 1 - my_rank;
    int32_t cursors[MOST_EXPERTS] = {0};
    MPI_Request requests[4];
    MPI_Irecv(l->arrived_ids, slots, MPI_INT32_T, peer, 0, MPI_COMM_WORLD, &requests[0]);
    MPI_Irecv(l->arrived, l->tokens * l->row_bytes, MPI_BYTE, peer, 1, MPI_COMM_WORLD,
              &requests[1]);
    MPI_Isend(l->ids[my_rank], slots, MPI_INT32_T, peer, 0, MPI_COMM_WORLD, &requests[2]);
    MPI_Isend(l->rows[my_rank], l->tokens * l->row_bytes, MPI_BYTE, peer, 1, MPI_COMM_WORLD,
              &requests[3]);
    MPI_Waitall(4, requests, MPI_STATUSES_IGNORE);
    for (int slot = 0; slot < slots; slot++) {
        cursors[l->ids[0][slot]]++;
        cursors[l->ids[1][slot]]++;
    }
    batch->total = 0;
    for (int expert = 0; expert < each; batch->total += batch->counts[expert++]) {
        batch->counts[expert] = cursors[my_rank * each + expert];
        cursors[expert] = (int32_t)batch->total;
    }
    for (int source = 0; source < 2; source++)
        for (int slot = 0; slot < slots; slot++) {
            const int expert = l->ids[source][slot] - my_rank * each;
            const int32_t row = expert >= 0 && expert < each ? cursors[expert]++ : -1;
            l->row_of_slot[source][slot] = row;
            if (row < 0)
                continue;
            const int32_t info[] = {source, slot / TOP_K, slot % TOP_K};
            memcpy(batch->info + (ptrdiff_t)3 * row, info, sizeof info);
            l->places[row] = l->rows[source] + (ptrdiff_t)(slot / TOP_K) * l->row_bytes;
        }
}

/* A token is copied to all its rows in turn, while it is in the cache. */
static void mpi_dispatch(const mpi_layer *l, pto_moe_batch *batch)
{
    mpi_find_places(l, batch);
    for (int source = 0; source < 2; source++)
        for (int slot = 0; slot < l->tokens * TOP_K; slot++) {
            const ptrdiff_t row = l->row_of_slot[source][slot];
            if (row >= 0)
                memcpy((char *)batch->rows + row * l->row_bytes, l->places[row],
                       (size_t)l->row_bytes);
        }
}

/* In one pass with the sums in registers. Rows are whole vectors here. */
static void weigh(char *out, const char *const *rows, const float *weights, int bytes)
{
    typedef float floats __attribute__((vector_size(BARE_BYTES)));
    typedef uint32_t pairs __attribute__((vector_size(BARE_BYTES), may_alias));
    for (int at = 0; at < bytes; at += BARE_BYTES) {
        floats low = {0}, high = {0};
        _Pragma("GCC unroll 8") for (int k = 0; k < TOP_K; k++)
        {
            const pairs v = *(const pairs *)(rows[k] + at);
            low += (floats)(v << 16) * weights[k];
            high += (floats)(v & 0xffff0000) * weights[k];
        }
        *(pairs *)(out + at) = ((pairs)low + 0x7fff + ((pairs)low >> 16 & 1)) >> 16 |
                               (((pairs)high + 0x7fff + ((pairs)high >> 16 & 1)) & 0xffff0000);
    }
}

/* The peer's rows go back in the order of their slots, and own rows are read in the batch. */
static void mpi_combine(const mpi_layer *l, char *out, const char *batch, const float *weights)
{
    const int slots = l->tokens * TOP_K, peer = 1 - my_rank;
    const ptrdiff_t bytes = l->row_bytes;
    char *next = l->packed;
    for (int slot = 0; slot < slots; slot++)
        if (l->row_of_slot[peer][slot] >= 0) {
            memcpy(next, batch + l->row_of_slot[peer][slot] * bytes, (size_t)bytes);
            next += bytes;
        }
    MPI_Sendrecv(l->packed, (int)(next - l->packed), MPI_BYTE, peer, 2, l->returned,
                 slots * l->row_bytes, MPI_BYTE, peer, 2, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    for (ptrdiff_t token = 0, used = 0; token < l->tokens; token++) {
        const char *rows[TOP_K];
        for (int k = 0; k < TOP_K; k++) {
            const int32_t row = l->row_of_slot[my_rank][token * TOP_K + k];
            rows[k] = row >= 0 ? batch + row * bytes : l->returned + used++ * bytes;
        }
        weigh(out + token * bytes, rows, weights + token * TOP_K, l->row_bytes);
    }
}

#endif
