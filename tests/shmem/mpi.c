/* The scenarios that suit the number of ranks that mpirun started, and a world that cannot be
 * made. */
#include "scenario.h"

#include <pto/shmem/mpi.h>

static int run_scenarios(pto_world *w, int rank, int ranks)
{
    int runs = 0;
    for (const scenario *s = scenarios; s; s = s->next) {
        if (s->ranks == MANY_RANKS ? ranks < 4 : s->ranks != ANY_RANKS && s->ranks != ranks)
            continue;
        chosen_staging = s->staging;
        MUST(pto_world_from_mpi(w, MPI_COMM_WORLD, HEAP_BYTES));
        run_scenario(s, w);
        pto_world_close(w);
        CHECK(!strstr(pto_world_error(w), "to close"));
        runs++;
    }
    if (ranks > 1)
        FAILS(PTO_MISMATCH, "heaps of 64 to 128 bytes",
              pto_world_from_mpi(w, MPI_COMM_WORLD, rank ? 64 : 128));
    CHECK(pto_world_from_mpi(w, MPI_COMM_WORLD, rank ? 64 : SIZE_MAX) == PTO_OVER_CAPACITY);
    return runs;
}

int main(int argc, char **argv)
{
    pto_world world, *w = &world;
    int rank = 0, ranks = 0;
    REFUSED("call MPI_Init first", pto_world_from_mpi(w, MPI_COMM_WORLD, 0));
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &ranks);
    const int runs = run_scenarios(w, rank, ranks);
    MPI_Finalize();
    if (rank == 0)
        printf("%d passed on %d ranks\n", runs, ranks);
    return 0;
}
