/* What only the MPI transport can suffer, on two ranks of one host. A rank is kept out of shmem
 * calls by a wait in MPI itself, so no result depends on how long anything takes.
 *
 * With the argument "serialized", MPI is started at that thread level. */
#define _DEFAULT_SOURCE

#include "scenario.h"

#include <malloc.h>
#include <pto/moe.h>
#include <pto/shmem/mpi.h>
#include <signal.h>
#include <sys/mman.h>

enum { SMALL = 1024, LARGE = 4 << 20 };

static int rank;
static volatile sig_atomic_t woken;

static void wake_up(int number)
{
    woken = number;
}

static void await_wake_up(void)
{
    while (!woken)
        sleep_ms(1);
}

static void outlast_a_stopped_rank(pto_world *w)
{
    const pto_layout all = pto_dense(LARGE);
    int32_t pids[2] = {0, 0};
    MUST(pto_world_from_mpi(w, MPI_COMM_WORLD, HEAP_BYTES));
    uint8_t *heap = shared_block(w, LARGE);
    pids[rank] = (int32_t)getpid();
    MUST(pto_shmem_allgather(w, pids, pids + rank, 1));
    MPI_Barrier(MPI_COMM_WORLD);
    if (rank == 1) {
        MPI_Barrier(MPI_COMM_WORLD);
        FAILS(PTO_ABORTED, "rank 0 timed out", pto_shmem_barrier(w));
    } else {
        kill(pids[1], SIGSTOP);
        pto_world_set_timeout(w, 0.1);
        FAILS(PTO_TIMED_OUT, "rank 1 is late",
              pto_shmem_get(w, 1, PTO_SET, heap, &all, heap, &all));
        pto_world_set_timeout(w, 30);
        kill(pids[1], SIGCONT);
        MPI_Barrier(MPI_COMM_WORLD);
    }
    pto_world_close(w);
}

typedef enum {
    GET,
    PUT,
    GETS_THEN_QUIET,
    PUTS_THEN_QUIET,
    GETS_THEN_CLOSE,
    PUTS_THEN_CLOSE
} copy_form;

static void copy_in_vain(pto_world *w, copy_form form, uint8_t *heap, uint8_t *own, int bytes)
{
    const pto_layout all = pto_dense(bytes), half = pto_dense(bytes / 2);
    const bool puts = form == PUT || form == PUTS_THEN_QUIET || form == PUTS_THEN_CLOSE;
    if (form == GET || form == PUT) {
        FAILS(PTO_TIMED_OUT, "rank 1 is late",
              puts ? pto_shmem_put(w, 1, PTO_SET, heap, &all, own, &all)
                   : pto_shmem_get(w, 1, PTO_SET, own, &all, heap, &all));
        return;
    }
    for (int at = 0; at < bytes; at += bytes / 2)
        MUST(puts ? pto_shmem_put_nbi(w, 1, PTO_SET, heap + at, &half, own + at, &half)
                  : pto_shmem_get_nbi(w, 1, PTO_SET, own + at, &half, heap + at, &half));
    if (form == GETS_THEN_QUIET || form == PUTS_THEN_QUIET)
        FAILS(PTO_TIMED_OUT, "rank 1 is late", pto_shmem_quiet(w));
}

static uint8_t *mapped_sevens(void)
{
    return memset(mmap(NULL, LARGE, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0), 7,
                  LARGE);
}

/* Rank 1 turns up only after rank 0's copy has failed, or after its close if `closes_first`. By
 * then rank 0's buffer has no access rights, so any use of it by MPI crashes. */
static void let_go_of_the_buffer(pto_world *w, copy_form form, int bytes, bool closes_first)
{
    MUST(pto_world_from_mpi(w, MPI_COMM_WORLD, HEAP_BYTES));
    uint8_t *heap = shared_block(w, LARGE), *own = mapped_sevens();
    MPI_Barrier(MPI_COMM_WORLD);
    if (rank == 0) {
        pto_world_set_timeout(w, 0.02);
        copy_in_vain(w, form, heap, own, bytes);
        if (closes_first)
            pto_world_close(w);
        pto_world_set_timeout(w, 30);
        CHECK(mprotect(own, LARGE, PROT_NONE) == 0);
    }
    MPI_Barrier(MPI_COMM_WORLD);
    if (rank == 1) {
        const bool failed = form != GETS_THEN_CLOSE && form != PUTS_THEN_CLOSE;
        FAILS(failed ? PTO_ABORTED : PTO_PEER_DIED, failed ? "rank 0 timed out" : "rank 0 has left",
              pto_shmem_barrier(w));
        CHECK(heap[0] == 0 && heap[bytes - 1] == 0);
    }
    pto_world_close(w);
    MPI_Barrier(MPI_COMM_WORLD);
    munmap(own, LARGE);
}

/* Rank 0 starts a put, and rank 1 gets ready for it. Returns the buffer. */
static uint8_t *begin_a_put(pto_world *w, uint8_t *heap, const pto_signal *never)
{
    const pto_layout all = pto_dense(LARGE);
    uint8_t *own = mapped_sevens();
    bool holds = false;
    MPI_Barrier(MPI_COMM_WORLD);
    if (rank == 0)
        MUST(pto_shmem_put_nbi(w, 1, PTO_SET, heap, &all, own, &all));
    while (rank == 1 && !pto_mpi_of_(w)->peers[0].receiving_bulk)
        MUST(pto_shmem_test(w, never, PTO_NE, 0, &holds));
    MPI_Barrier(MPI_COMM_WORLD);
    return own;
}

/* Rank 1 stays out of MPI for a while, so rank 0's close times out in mid-transfer. */
static void finish_a_begun_put(pto_world *w)
{
    MUST(pto_world_from_mpi(w, MPI_COMM_WORLD, HEAP_BYTES));
    uint8_t *heap = shared_block(w, LARGE);
    pto_signal *never = shared_block(w, sizeof *never);
    uint8_t *own = begin_a_put(w, heap, never);
    if (rank == 0) {
        pto_world_set_timeout(w, 0.05);
        pto_world_close(w);
        CHECK(mprotect(own, LARGE, PROT_NONE) == 0);
    } else {
        sleep_ms(200);
        FAILS(PTO_PEER_DIED, "rank 0 has left", pto_shmem_wait_consume(w, never, 1));
        CHECK(heap[0] ==
              heap[LARGE - 1]); /* all of it, or none if rank 0 never saw the readiness */
        pto_world_close(w);
    }
    MPI_Barrier(MPI_COMM_WORLD);
    munmap(own, LARGE);
}

/* Rank 1 calls MPI again only once rank 0's close has returned, which a POSIX signal tells it. */
static void give_up_on_a_begun_put(pto_world *w)
{
    int32_t pids[2] = {0, 0};
    bool holds = false;
    MUST(pto_world_from_mpi(w, MPI_COMM_WORLD, HEAP_BYTES));
    uint8_t *heap = shared_block(w, LARGE);
    pto_signal *never = shared_block(w, sizeof *never);
    pids[rank] = (int32_t)getpid();
    MUST(pto_shmem_allgather(w, pids, pids + rank, 1));
    uint8_t *own = begin_a_put(w, heap, never);
    if (rank == 0) {
        await_wake_up();
        while (pto_mpi_of_(w)->peers[1].bulk[0].state == PTO_AWAITING_READY_)
            MUST(pto_shmem_test(w, never, PTO_NE, 0, &holds));
        pto_world_set_timeout(w, pto_mpi_of_(w)->first_timeout = 0.05);
        pto_world_close(w);
        CHECK(strstr(refusal, "pto_world_close: timed out waiting for rank 1 to finish a copy"));
        FAILS(PTO_TIMED_OUT, "MPI still holds its 4194304 bytes", pto_world_status(w));
        kill(pids[1], SIGUSR1);
    } else {
        kill(pids[0], SIGUSR1);
        await_wake_up();
        FAILS(PTO_PEER_DIED, "rank 0 has left", pto_shmem_wait_consume(w, never, 1));
        CHECK(heap[0] == 7 && heap[LARGE - 1] == 7);
        pto_world_close(w);
    }
    MPI_Barrier(MPI_COMM_WORLD);
    munmap(own, LARGE);
}

/* Rank 1 gets ready for rank 0's routes, and then stays out of MPI until rank 0 has failed and
 * freed its plan. They must arrive unharmed, though free overwrites what it is given. */
static void free_a_plan_in_mid_transfer(pto_world *w)
{
    enum { TOKENS = 20000 };
    static float rows[TOKENS];
    static int32_t ids[TOKENS];
    const pto_moe_config config = {2, 1, 1, PTO_DTYPE_ID(f32), TOKENS, 0};
    const pto_moe_tokens tokens = {rows, ids, TOKENS, NULL};
    pto_moe plan;
    bool holds = false;
    MUST(pto_world_from_mpi(w, MPI_COMM_WORLD, HEAP_BYTES));
    pto_signal *never = shared_block(w, sizeof *never);
    MUST(pto_moe_init(&plan, w, &config));
    MPI_Barrier(MPI_COMM_WORLD);
    if (rank == 0) {
        pto_world_set_timeout(w, 0.1);
        CHECK(mallopt(M_PERTURB, 0x5a));
        const pto_status sent = pto_moe_dispatch_send(&plan, &tokens);
        CHECK(pto_world_abort(w, sent, "giving up") && pto_moe_free(&plan) != PTO_OK);
        CHECK(mallopt(M_PERTURB, 0));
    }
    while (rank == 1 && !pto_mpi_of_(w)->peers[0].receiving_bulk &&
           pto_shmem_test(w, never, PTO_NE, 0, &holds) == PTO_OK) {
    }
    if (rank == 1) {
        sleep_ms(300);
        FAILS(PTO_ABORTED, "rank 0 ended the world", pto_shmem_wait_consume(w, never, 1));
        CHECK(pto_moe_routes_from_(&plan, 1, 0)[TOKENS / 2] == 0); /* sent or not */
        CHECK(pto_moe_free(&plan) == PTO_ABORTED);
    }
    pto_world_close(w);
    MPI_Barrier(MPI_COMM_WORLD);
}

/* Rank 0 gives up twice before rank 1 makes its first call. */
static void start_after_a_timed_out_start(pto_world *w)
{
    MPI_Comm comm = MPI_COMM_NULL;
    int32_t sum = 1 + rank;
    MPI_Comm_dup(MPI_COMM_WORLD, &comm);
    chosen_timeout = 0.02;
    for (int attempt = 0; rank == 0 && attempt < 2; attempt++)
        FAILS(PTO_TIMED_OUT, "the others to call pto_world_from_mpi",
              pto_world_from_mpi(w, comm, 64));
    chosen_timeout = 30;
    MPI_Barrier(MPI_COMM_WORLD);
    for (int again = 0; again < 2; again++) {
        MUST(pto_world_from_mpi(w, comm, 128));
        MUST(pto_shmem_allreduce(w, PTO_ADD, &sum, &sum, 1));
        pto_world_close(w);
    }
    CHECK(sum == 6);

    /* With no time at all, rank 0 gives up at every step of the start. */
    pto_status status = PTO_TIMED_OUT;
    chosen_timeout = rank ? 30 : 0;
    while (status == PTO_TIMED_OUT)
        status = pto_world_from_mpi(w, comm, 128);
    MUST(status);
    pto_world_set_timeout(w, chosen_timeout = 30);
    MUST(pto_shmem_barrier(w));
    pto_world_close(w);
    MPI_Comm_free(&comm);
}

static void *use_a_second_thread(void *world)
{
    pto_world *w = world, another;
    int level = MPI_THREAD_SINGLE;
    MPI_Query_thread(&level);
    if (level < MPI_THREAD_SERIALIZED) {
        REFUSED("pto_shmem_barrier: only the thread that started MPI", pto_shmem_barrier(w));
        REFUSED("MPI_THREAD_SERIALIZED", pto_world_from_mpi(&another, MPI_COMM_WORLD, 0));
    } else {
        MUST(pto_shmem_barrier(w));
        MUST(pto_world_from_mpi(&another, MPI_COMM_WORLD, 0));
        pto_world_close(&another);
    }
    return NULL;
}

static void keep_to_the_thread_level(pto_world *w)
{
    pthread_t second;
    MUST(pto_world_from_mpi(w, MPI_COMM_WORLD, 0));
    CHECK(pthread_create(&second, NULL, use_a_second_thread, w) == 0 &&
          pthread_join(second, NULL) == 0);
    MUST(pto_shmem_barrier(w));
    pto_world_close(w);
}

int main(int argc, char **argv)
{
    pto_world world;
    int level = 0;
    const bool serialized = argc > 1;
    MPI_Init_thread(&argc, &argv, serialized ? MPI_THREAD_SERIALIZED : MPI_THREAD_FUNNELED, &level);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    (void)signal(SIGUSR1, wake_up);
    keep_to_the_thread_level(&world);
    if (!serialized) {
        start_after_a_timed_out_start(&world);
        outlast_a_stopped_rank(&world);
        finish_a_begun_put(&world);
        give_up_on_a_begun_put(&world);
        free_a_plan_in_mid_transfer(&world);
        for (int closes_first = 0; closes_first < 2; closes_first++) {
            let_go_of_the_buffer(&world, GET, SMALL, closes_first);
            for (copy_form form = GET; form <= (closes_first ? PUTS_THEN_CLOSE : PUTS_THEN_QUIET);
                 form++)
                let_go_of_the_buffer(&world, form, LARGE, closes_first);
        }
    }
    return MPI_Finalize() != MPI_SUCCESS;
}
