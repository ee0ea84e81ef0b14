/* The scenarios on processes, and what only that transport has. */
#define _DEFAULT_SOURCE

#include "scenario.h"

#include <criterion/criterion.h>
#include <signal.h>
#include <sys/resource.h>
#include <sys/statvfs.h>
#include <sys/wait.h>

static char name[64], path[96];

__attribute__((constructor)) static void choose_name(void)
{
    (void)snprintf(name, sizeof name, "test-%d", (int)getpid());
    (void)snprintf(path, sizeof path, "/dev/shm/pto-%s", name);
}

static bool segment_exists(void)
{
    return access(path, F_OK) == 0;
}

/* Runs the statements in a child, in which `w` points at a world of its own. */
#define CHILD(pid, w, ...)                                                                         \
    if (((pid) = fork()) == 0) {                                                                   \
        pto_world child_world, *w = &child_world;                                                  \
        __VA_ARGS__;                                                                               \
        pto_world_close(w);                                                                        \
        _Exit(0);                                                                                  \
    }

static bool succeeds(pid_t child)
{
    int status = 0;
    return waitpid(child, &status, 0) == child && WIFEXITED(status) && WEXITSTATUS(status) == 0;
}

Test(processes, run_every_scenario_and_leave_nothing_behind)
{
    EACH_RUN (s, ranks) {
        pid_t children[MANY_RANKS];
        for (int rank = 0; rank < ranks; rank++)
            CHILD(children[rank], w,
                  const pto_status status = pto_world_attach(w, name, rank, ranks, HEAP_BYTES);
                  MUST(status); run_scenario(s, w))
        for (int rank = 0; rank < ranks; rank++)
            cr_assert(succeeds(children[rank]), "%s on %d ranks", s->name, ranks);
        cr_assert(!segment_exists());
    }
}

Test(processes, see_a_killed_rank_though_it_is_a_zombie)
{
    pid_t victim = 0, watcher = 0;
    CHILD(victim, w, MUST(pto_world_attach(w, name, 1, 2, 64)); (void)raise(SIGKILL))
    CHILD(watcher, w, MUST(pto_world_attach(w, name, 0, 2, 64));
          FAILS(PTO_PEER_DIED, "rank 1 died", pto_shmem_barrier(w)))
    cr_assert(succeeds(watcher) && !succeeds(victim) && !segment_exists());
}

/* The rank's child lives until the test closes the pipe. */
Test(processes, see_a_dead_rank_whose_forked_child_lives)
{
    pid_t victim = 0, watcher = 0;
    int until_closed[2];
    char byte = 0;
    cr_assert_eq(pipe(until_closed), 0);
    CHILD(victim, w, MUST(pto_world_attach(w, name, 1, 2, 64)); close(until_closed[1]);
          _Exit(fork() == 0 ? (int)read(until_closed[0], &byte, 1) : 0))
    CHILD(watcher, w, MUST(pto_world_attach(w, name, 0, 2, 64));
          FAILS(PTO_PEER_DIED, "rank 1 died", pto_shmem_barrier(w)))
    const bool seen = succeeds(watcher);
    close(until_closed[0]);
    close(until_closed[1]);
    cr_assert(seen && succeeds(victim));
}

static void let_a_child_close(pto_world *w)
{
    if (pto_rank(w) == 1) {
        const pid_t child = fork();
        if (child == 0) {
            pto_world_close(w);
            _Exit(0);
        }
        CHECK(succeeds(child));
        sleep_ms(30);
    }
    MUST(pto_shmem_barrier(w));
}

Test(processes, keep_a_rank_whose_forked_child_closes_the_world)
{
    pid_t children[2];
    for (int rank = 0; rank < 2; rank++)
        CHILD(children[rank], w, MUST(pto_world_attach(w, name, rank, 2, 64)); let_a_child_close(w))
    cr_assert(succeeds(children[0]) && succeeds(children[1]));
}

/* Rank 18 dies once all have checked in. Only rank 0 is left to notice. */
static void lose_rank_18(pto_world *w)
{
    pto_signal *signal = shared_block(w, sizeof *signal);
    MUST(pto_shmem_signal(w, 18, PTO_ADD, signal, 1));
    if (pto_rank(w) == 0)
        FAILS(PTO_PEER_DIED, "rank 18 died", pto_shmem_wait_consume(w, signal, 1));
    if (pto_rank(w) == 18) {
        MUST(pto_shmem_wait_consume(w, signal, pto_ranks(w)));
        _Exit(0);
    }
}

/* These are more ranks than one liveness check covers. */
Test(processes, see_a_dead_rank_among_many)
{
    enum { RANKS = 20 };
    pid_t children[RANKS];
    chosen_staging = 64;
    for (int rank = 0; rank < RANKS; rank++)
        CHILD(children[rank], w, MUST(pto_world_attach(w, name, rank, RANKS, 64)); lose_rank_18(w))
    for (int rank = 0; rank < RANKS; rank++)
        cr_assert(succeeds(children[rank]), "rank %d", rank);
    chosen_staging = USUAL_STAGING;
}

static long sleeps_so_far(void)
{
    struct rusage usage;
    return getrusage(RUSAGE_SELF, &usage) == 0 ? usage.ru_nvcsw : -1;
}

/* A rank that woke every 0.1 ms would sleep thousands of times here. A busy machine only lowers the
 * count. The test holds the setup lock, as a rank does while it reserves the segment. */
Test(processes, sleep_long_while_another_sets_up)
{
    struct flock lock = {.l_type = F_WRLCK, .l_len = 1};
    pid_t waiter = 0;
    const int descriptor = open(path, O_CREAT | O_RDWR, 0600);
    cr_assert(descriptor >= 0 && fcntl(descriptor, F_SETLK, &lock) == 0);
    CHILD(waiter, w, const double start = pto_seconds_(); const long before = sleeps_so_far();
          MUST(pto_world_attach(w, name, 0, 1, 64));
          CHECK(before >= 0 &&
                (double)(sleeps_so_far() - before) < 200 + 50 * (pto_seconds_() - start)))
    sleep_ms(300);
    close(descriptor);
    cr_assert(succeeds(waiter));
}

static void add_forever(pto_world *w, pto_status status, const char *text)
{
    enum { COUNT = 4096 };
    float *sums = shared_block(w, sizeof(float[COUNT])),
          *ones = private_block(sizeof(float[COUNT]));
    const pto_layout all = pto_dense(COUNT);
    pto_status got = PTO_OK;
    pto_world_set_timeout(w, 0.5);
    for (int round = 1; !got; round++)
        got = round % 5000 ? pto_shmem_put(w, 0, PTO_ADD, sums, &all, ones, &all)
                           : pto_shmem_barrier(w);
    FAILS(status, text, got);
}

/* The victim most likely holds a lock, and otherwise is missed at a barrier. */
static void expect_survivor_to_report(int signal, pto_status status, const char *text)
{
    pid_t victim = 0, survivor = 0;
    int ready[2];
    char byte = 0;
    cr_assert_eq(pipe(ready), 0);
    CHILD(victim, w, MUST(pto_world_attach(w, name, 1, 2, 1 << 16));
          CHECK(write(ready[1], &byte, 1) == 1); add_forever(w, PTO_OK, ""))
    CHILD(survivor, w, MUST(pto_world_attach(w, name, 0, 2, 1 << 16)); add_forever(w, status, text))
    cr_assert_eq(read(ready[0], &byte, 1), 1);
    sleep_ms(200);
    kill(victim, signal);
    cr_assert(succeeds(survivor));
    kill(victim, SIGKILL);
    cr_assert(!succeeds(victim) && !segment_exists());
}

Test(processes, time_out_on_a_rank_that_is_stopped_mid_add)
{
    expect_survivor_to_report(SIGSTOP, PTO_TIMED_OUT, "rank 1 is late");
}

Test(processes, see_a_rank_that_is_killed_mid_add)
{
    expect_survivor_to_report(SIGKILL, PTO_PEER_DIED, "rank 1 died");
}

Test(processes, recover_a_crashed_runs_segment_which_only_its_owner_can_read)
{
    pid_t crashed = 0, again[2];
    struct stat about = {0};
    CHILD(crashed, w, MUST(pto_world_attach(w, name, 0, 3, 1 << 20)))
    while (stat(path, &about) != 0 || about.st_size == 0)
        sleep_ms(1);
    kill(crashed, SIGKILL);
    cr_assert(!succeeds(crashed) && segment_exists() && (about.st_mode & 0777) == 0600);
    for (int rank = 0; rank < 2; rank++)
        CHILD(
            again[rank], w, for (int k = 0; k < 20; k++) {
                MUST(pto_world_attach(w, name, rank, 2, 64));
                MUST(pto_shmem_barrier(w));
                pto_world_close(w);
            })
    cr_assert(succeeds(again[0]) && succeeds(again[1]) && !segment_exists());
}

Test(processes, that_disagree_are_all_told)
{
    pid_t children[2];
    for (int rank = 0; rank < 2; rank++)
        CHILD(children[rank], w,
              FAILS(PTO_MISMATCH, "but the others for 2, ",
                    pto_world_attach(w, name, rank, 2, 64 << rank)))
    cr_assert(succeeds(children[0]) && succeeds(children[1]) && !segment_exists());
    for (int rank = 0; rank < 2; rank++)
        CHILD(children[rank], w,
              FAILS(PTO_MISMATCH, "as rank 1", pto_world_attach(w, name, 1, 2, 64)))
    cr_assert(succeeds(children[0]) && succeeds(children[1]) && !segment_exists());
}

#undef PTO_SHMEM_TIMEOUT
#define PTO_SHMEM_TIMEOUT 0.1

Test(processes, give_a_clear_error_for_what_cannot_be_set_up)
{
    pto_world world, *w = &world;
    struct statvfs room;
    cr_assert_eq(statvfs("/dev/shm", &room), 0);
    FAILS(PTO_TIMED_OUT, "waiting for the others to attach; rank 0 is late",
          pto_world_attach(w, name, 1, 2, 64));
    if (room.f_blocks > 0) /* or it has no limit to pass */
        FAILS(PTO_OVER_CAPACITY, "cannot reserve the shared memory",
              pto_world_attach(w, name, 0, 1, room.f_blocks * room.f_frsize));
    chosen_staging = 1 << 28; /* which for 1024 ranks makes 4 TiB */
    if (room.f_blocks > 0)
        FAILS(PTO_OVER_CAPACITY, "of staging (lower PTO_SHMEM_STAGING_BYTES), beside 1024 heaps",
              pto_world_attach(w, name, 0, 1024, 64));
    chosen_staging = USUAL_STAGING;
    REFUSED("with no slash", pto_world_attach(w, "../x", 0, 1, 64));
    REFUSED("is not open", pto_shmem_barrier(w));
    cr_assert(!segment_exists());

    const int readable = open(path, O_CREAT | O_RDWR, 0600);
    cr_assert(readable >= 0 && fchmod(readable, 0644) == 0);
    FAILS(PTO_SYSTEM_ERROR, "open to others", pto_world_attach(w, name, 0, 1, 64));
    cr_assert_eq(unlink(path), 0);
}
