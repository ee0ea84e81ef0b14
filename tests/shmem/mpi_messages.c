/* Counts the MPI messages of the barrier and of small collectives, in worlds from the number of
 * processes down to 2, and prints the most that any rank sends in one call. With the argument "all"
 * it takes every size. */
#include "collectives.h"

#include <pto/shmem/mpi.h>

enum { CALLS = 3, COUNT = 23, BARRIER = COLLECTIVE_KINDS };

static int messages;

/* MPI's profiling interface lets a program wrap a call. What a stalled rank asks its peers is left
 * out, as that depends on how busy the machine is. */
int MPI_Isend(const void *buf, int count, MPI_Datatype datatype, int dest, int tag, MPI_Comm comm,
              MPI_Request *request)
{
    const int kind = tag == PTO_RECORDS_TAG_ ? ((const pto_record_ *)buf)->kind : -1;
    messages += kind != PTO_QUERY_RECORD_ && kind != PTO_ACTIVITY_RECORD_;
    return PMPI_Isend(buf, count, datatype, dest, tag, comm, request);
}

/* A poll sends the credits that a rank still holds back. */
static int count_messages(pto_world *w, const pto_signal *signal, int kind)
{
    bool holds = false;
    MUST(pto_shmem_test(w, signal, PTO_EQ, 0, &holds));
    messages = 0;
    for (int call = 0; call < CALLS; call++)
        if (kind == BARRIER)
            MUST(pto_shmem_barrier(w));
        else
            check_collective(
                w, (collective){(collective_kind)kind, 2 * pto_ranks(w) / 3, PTO_ADD, COUNT, call});
    MUST(pto_shmem_test(w, signal, PTO_EQ, 0, &holds));
    return messages;
}

/* Each round has one message of data and one of credit. Two shots take twice the rounds. */
static void count_in_world(pto_world *w, MPI_Comm comm)
{
    static const char *const names[] = {"broadcast", "gather",    "scatter",        "allgather",
                                        "alltoall",  "reduce",    "reduce_scatter", "allreduce",
                                        "one shot",  "two shots", "barrier"};
    int32_t most[BARRIER + 1];
    float wide[5];
    pto_bf16 narrow[5];
    int rounds = 0;
    MUST(pto_world_from_mpi(w, comm, sizeof(pto_signal)));
    const pto_signal *signal = shared_block(w, sizeof *signal);
    while (1 << rounds < pto_ranks(w))
        rounds++;
    for (int kind = 0; kind <= BARRIER; kind++) {
        most[kind] = count_messages(w, signal, kind);
        CHECK(most[kind] > 0);
        CHECK(most[kind] <= CALLS * rounds * (kind == TWO_SHOT ? 4 : 2));
    }
    check_bits_of_sums(w, wide, narrow, 5);
    MUST(pto_shmem_allreduce(w, PTO_MAX, most, most, BARRIER + 1));
    if (pto_rank(w) == 0) {
        printf("%d ranks:", pto_ranks(w));
        for (int kind = 0; kind <= BARRIER; kind++)
            printf(" %s %d%s", names[kind], (most[kind] + CALLS - 1) / CALLS,
                   kind == BARRIER ? "\n" : ",");
    }
    pto_world_close(w);
}

/* Sizes up to 9, and those on each side of a step in the number of rounds. */
static int next_size(int ranks, bool all)
{
    int next = ranks - 1;
    while (!all && next > 9 && (next & (next - 1)) && ((next - 1) & (next - 2)))
        next--;
    return next;
}

/* The largest world goes first, so that a process can end as soon as it is left out. */
int main(int argc, char **argv)
{
    pto_world world;
    MPI_Comm comm = MPI_COMM_NULL;
    int rank = 0, ranks = 0;
    chosen_timeout = 300;
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &ranks);
    MPI_Comm_dup(MPI_COMM_WORLD, &comm);
    while (comm != MPI_COMM_NULL) {
        MPI_Comm larger = comm;
        count_in_world(&world, larger);
        ranks = next_size(ranks, argc > 1);
        MPI_Comm_split(larger, ranks > 1 && rank < ranks ? 0 : MPI_UNDEFINED, rank, &comm);
        MPI_Comm_free(&larger);
    }
    return MPI_Finalize() != MPI_SUCCESS;
}
