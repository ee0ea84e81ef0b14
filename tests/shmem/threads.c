/* The scenarios on threads, and what only that transport has. */
#define _GNU_SOURCE

#include "scenario.h"

#include <criterion/criterion.h>
#include <sys/resource.h>

static pto_status as_thread(pto_world *w, void *s)
{
    run_scenario(s, w);
    return PTO_OK;
}

/* A scenario checks its own errors, and a failed check ends the process. */
Test(threads, run_every_scenario)
{
    int runs = 0;
    EACH_RUN (s, ranks) {
        const pto_status status = pto_world_run(ranks, HEAP_BYTES, as_thread, s);
        cr_assert(status == PTO_OK || s->ranks != ANY_RANKS, "%s: %s", s->name,
                  pto_world_error(NULL));
        runs++;
    }
    cr_assert_gt(runs, 50);
}

static pto_status all_are_the_root(pto_world *w, void *unused)
{
    int32_t own = pto_rank(w);
    (void)unused;
    return pto_shmem_broadcast(w, own, &own, 1);
}

Test(threads, report_a_collective_that_a_rank_took_no_part_in)
{
    cr_assert_eq(pto_world_run(2, 0, all_are_the_root, NULL), PTO_MISMATCH);
    cr_assert(strstr(pto_world_error(NULL), "rank 1's pto_shmem_broadcast of 1 i32, root 1"));
}

static pto_status fail_on_rank_one(pto_world *w, void *seen)
{
    if (pto_rank(w) == 1)
        return PTO_OVER_CAPACITY;
    return ((pto_status *)seen)[pto_rank(w)] = pto_shmem_barrier(w);
}

Test(threads, give_the_first_error_and_can_run_again)
{
    for (int again = 0; again < 3; again++) {
        pto_status seen[3] = {PTO_OK};
        cr_assert_eq(pto_world_run(3, 0, fail_on_rank_one, seen), PTO_OVER_CAPACITY);
        cr_assert_str_eq(pto_world_error(NULL), "rank 1 returned \"over capacity\"");
        cr_assert(seen[0] == PTO_ABORTED && seen[2] == PTO_ABORTED);
    }
    cr_assert_eq(pto_world_run(2, SIZE_MAX, fail_on_rank_one, NULL), PTO_OVER_CAPACITY);
    cr_assert(strstr(pto_world_error(NULL), "no memory for 2 heaps"));
    cr_assert_eq(pto_world_run(0, 0, fail_on_rank_one, NULL), PTO_BAD_ARGUMENT);
}

/* A sanitizer maps terabytes, and takes megabytes for each thread. */
#if defined(__SANITIZE_ADDRESS__) || defined(__SANITIZE_THREAD__)
#define SANITIZED 1
#elif defined(__has_feature)
#define SANITIZED (__has_feature(address_sanitizer) || __has_feature(thread_sanitizer))
#else
#define SANITIZED 0
#endif

#if !SANITIZED
/* The threads' stacks are address space and not memory, so they come on top. */
static void limit_address_space(uint64_t bytes, int threads)
{
    const rlim_t most = bytes + (uint64_t)threads * (8 << 20);
    const struct rlimit limit = {most, most};
    pthread_attr_t attributes;
    cr_assert(pthread_attr_init(&attributes) == 0 &&
              pthread_attr_setstacksize(&attributes, 8 << 20) == 0 &&
              pthread_setattr_default_np(&attributes) == 0 && setrlimit(RLIMIT_AS, &limit) == 0);
}

static pto_status add_up_the_ranks(pto_world *w, void *unused)
{
    int32_t sum = pto_rank(w);
    (void)unused;
    MUST(pto_shmem_barrier(w));
    MUST(pto_shmem_allreduce(w, PTO_ADD, &sum, &sum, 1));
    CHECK(sum == pto_ranks(w) * (pto_ranks(w) - 1) / 2);
    return PTO_OK;
}

Test(threads, start_1024_ranks_in_two_gibibytes)
{
    chosen_timeout = 300;
    limit_address_space((uint64_t)2 << 30, 1024);
    cr_assert_eq(pto_world_run(1024, 4096, add_up_the_ranks, NULL), PTO_OK, "%s",
                 pto_world_error(NULL));
}

static pto_status wait_for_the_rest(pto_world *w, void *unused)
{
    (void)unused;
    return pto_shmem_barrier(w);
}

Test(threads, name_what_the_memory_was_for)
{
    limit_address_space(256 << 20, 0);
    cr_assert_eq(pto_world_run(512, 4096, add_up_the_ranks, NULL), PTO_OVER_CAPACITY);
    cr_assert_str_eq(pto_world_error(NULL),
                     "there is no memory for 587202560 bytes of staging (lower "
                     "PTO_SHMEM_STAGING_BYTES), beside 512 heaps of 4096 bytes");
    cr_assert_eq(pto_world_run(2, 200 << 20, add_up_the_ranks, NULL), PTO_OVER_CAPACITY);
    cr_assert(strstr(pto_world_error(NULL), "no memory for 2 heaps of 209715200 bytes, beside"));
    cr_assert_eq(pto_world_run(64, 0, wait_for_the_rest, NULL), PTO_SYSTEM_ERROR);
    cr_assert(strstr(pto_world_error(NULL), "no room for a stack"));
}
#endif

static pto_status exit_on_rank_one(pto_world *w, void *unused)
{
    (void)unused;
    if (pto_rank(w) == 1)
        pthread_exit(NULL);
    return pto_shmem_barrier(w);
}

Test(threads, see_a_rank_whose_thread_has_exited)
{
    cr_assert_eq(pto_world_run(2, 0, exit_on_rank_one, NULL), PTO_PEER_DIED);
    cr_assert(strstr(pto_world_error(NULL), "rank 1 has left"));
}

static pto_status measure_stack(pto_world *w, void *bytes)
{
    pthread_attr_t attributes;
    if (pto_rank(w) == 0)
        return PTO_OK;
    CHECK(pthread_getattr_np(pthread_self(), &attributes) == 0);
    CHECK(pthread_attr_getstacksize(&attributes, bytes) == 0);
    pthread_attr_destroy(&attributes);
    return PTO_OK;
}

static size_t stack_with_a_default_of(size_t default_bytes)
{
    pthread_attr_t attributes;
    size_t bytes = 0;
    cr_assert(pthread_attr_init(&attributes) == 0 &&
              pthread_attr_setstacksize(&attributes, default_bytes) == 0 &&
              pthread_setattr_default_np(&attributes) == 0);
    pthread_attr_destroy(&attributes);
    cr_assert_eq(pto_world_run(2, 0, measure_stack, &bytes), PTO_OK);
    return bytes;
}

Test(threads, get_eight_mebibytes_of_stack_or_a_larger_default)
{
    cr_assert(stack_with_a_default_of(1 << 20) >= 8 << 20);
    cr_assert(stack_with_a_default_of(20 << 20) >= 20 << 20);
}

enum { LITMUS_ROUNDS = 4000 };

typedef struct {
    int arrived[2][16]; /* a cache line each */
    bool saw[2][LITMUS_ROUNDS];
} litmus;

/* Each rank signals the other, calls quiet and reads its own signal, in step with its peer. The
 * signal is read directly, as a call in between would give the store time to land. */
static pto_status store_quiet_and_load(pto_world *w, void *data)
{
    litmus *l = data;
    const int self = pto_rank(w);
    pto_signal *signals = shared_block(w, LITMUS_ROUNDS * sizeof *signals);
    for (int round = 0; round < LITMUS_ROUNDS; round++) {
        __atomic_store_n(l->arrived[self], round + 1, __ATOMIC_SEQ_CST);
        for (int spins = 0; __atomic_load_n(l->arrived[1 - self], __ATOMIC_SEQ_CST) <= round;
             spins++)
            if (spins > 5000)
                pto_sleep_(1e-5);
        MUST(pto_shmem_signal(w, 1 - self, PTO_SET, signals + round, 1));
        MUST(pto_shmem_quiet(w));
        l->saw[self][round] = __atomic_load_n(&signals[round].value_, __ATOMIC_RELAXED);
    }
    return PTO_OK;
}

Test(threads, have_landed_their_stores_after_quiet)
{
    static litmus l;
    cr_assert_eq(pto_world_run(2, HEAP_BYTES, store_quiet_and_load, &l), PTO_OK);
    for (int round = 0; round < LITMUS_ROUNDS; round++)
        cr_assert(l.saw[0][round] || l.saw[1][round], "neither saw the other in round %d", round);
}
