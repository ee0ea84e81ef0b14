/* A world of the ranks of an MPI communicator, on any number of hosts with one kind of CPU.
 * It also gives all that <pto/shmem.h> does. */
#ifndef PTO_SHMEM_MPI_H_
#define PTO_SHMEM_MPI_H_

#include "api.h"
#include "transport/mpi_start.h"

/** pto_world_from_mpi(&w, comm, heap_bytes): collective, between MPI_Init and MPI_Finalize. It
 * works on a duplicate of comm. After an error w is closed, and pto_world_error(&w) says why.
 *  Below MPI_THREAD_SERIALIZED, only the thread that started MPI may make or use the world.
 */
#define pto_world_from_mpi(w, comm, heap_bytes)                                                    \
    pto_must_use_(                                                                                 \
        pto_world_from_mpi_(PTO_SITE_("pto_world_from_mpi"), w, comm, PTO_SETTINGS_(heap_bytes)))

#endif
