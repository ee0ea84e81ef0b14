/* A world of three MPI processes. */
#include <pto/shmem/mpi.h>

#include "ranks.h"

int main(int argc, char **argv)
{
    pto_world w;
    CHECK(MPI_Init(&argc, &argv) == MPI_SUCCESS);
    SUCCEEDS(pto_world_from_mpi(&w, MPI_COMM_WORLD, HEAP_BYTES));
    SUCCEEDS(communicate(&w, NULL));
    pto_world_close(&w);
    return MPI_Finalize() != MPI_SUCCESS;
}
