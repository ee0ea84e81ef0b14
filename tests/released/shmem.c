/* Worlds of threads and of processes, their settings and their errors. */
#define _POSIX_C_SOURCE 200809L

static int own_staging_bytes = 64;
static double own_timeout = 120;
#define PTO_SHMEM_STAGING_BYTES own_staging_bytes
#define PTO_SHMEM_TIMEOUT own_timeout

#include "ranks.h"

#include <sys/wait.h>
#include <unistd.h>

static pto_status recover_and_abort(pto_world *w, void *argument)
{
    pto_signal *never = pto_shmem_alloc(w, sizeof *never);
    CHECK(never && !pto_shmem_alloc(w, 2 * HEAP_BYTES));
    pto_world_set_timeout(w, 0.01);
    CHECK(pto_shmem_wait_until(w, never, PTO_GE, 1) == PTO_TIMED_OUT);
    CHECK(pto_world_error(w)[0] && pto_world_status(w) == PTO_OK);
    return pto_world_abort(w, PTO_ABORTED, "gave up at step %d", *(const int *)argument);
}

static void attach(const char *name, int rank)
{
    pto_world w;
    SUCCEEDS(pto_world_attach(&w, name, rank, RANKS, HEAP_BYTES));
    SUCCEEDS(communicate(&w, NULL));
    pto_world_close(&w);
}

int main(void)
{
    char name[64];
    int status = 0, step = 7;
    (void)snprintf(name, sizeof name, "released-%ld", (long)getpid());
    for (int rank = 1; rank < RANKS; rank++)
        if (fork() == 0) {
            attach(name, rank);
            return 0;
        }
    attach(name, 0);
    for (int rank = 1; rank < RANKS; rank++)
        CHECK(wait(&status) > 0 && status == 0);

    SUCCEEDS(pto_world_run(RANKS, HEAP_BYTES, communicate, NULL));
    CHECK(pto_world_run(1, HEAP_BYTES, recover_and_abort, &step) == PTO_ABORTED);
    CHECK(strstr(pto_world_error(NULL), "gave up at step 7") != NULL);
    return 0;
}
