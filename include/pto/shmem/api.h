/* All that <pto/shmem.h> and <pto/shmem/mpi.h> both give, which includes all of <pto/core.h>.
 * Only those two include it. */
#ifndef PTO_SHMEM_API_H_
#define PTO_SHMEM_API_H_

#include "../core/api.h"
#include "../simd/select.h"
#include "collective/collectives.h"
#include "copy.h"
#include "grid.h"
#include "heap.h"
#include "signals.h"
#include "transport/processes.h"
#include "transport/threads.h"

#endif
