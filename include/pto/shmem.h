/* Copies, signals and collectives between ranks. docs/shmem.md has the memory model.
 *
 * It needs a hosted POSIX system, and -pthread. Only <pto/shmem/mpi.h> needs MPI. */
#ifndef PTO_SHMEM_H_
#define PTO_SHMEM_H_

#include "core.h"
#include "shmem/api.h"

#endif
