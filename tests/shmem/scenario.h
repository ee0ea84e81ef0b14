/* A scenario is one function that every rank runs. threads.c, processes.c and mpi.c each run all
 * of them on one transport.
 *
 * CHECK, MUST, FAILS and REFUSED report the error of the world `w`, which every scenario and
 * every function that uses them has as a parameter. */
#ifndef TESTS_SHMEM_SCENARIO_H
#define TESTS_SHMEM_SCENARIO_H

#include <stdio.h>

extern size_t chosen_staging;
extern double chosen_timeout;
#define PTO_SHMEM_STAGING_BYTES chosen_staging
#define PTO_SHMEM_TIMEOUT chosen_timeout
#define PTO_STREAM_BYTES 65536

/* Failed checks are recorded, for REFUSED. */
extern _Thread_local char refusal[512];
#define PTO_FAIL(file, line, op, cause) (void)snprintf(refusal, sizeof refusal, "%s: %s", op, cause)

#include <pto/shmem.h>

enum { HEAP_BYTES = 6 << 20, USUAL_STAGING = 65536 };

/* MANY_RANKS are enough for collectives to relay. Under MPI, so are 4 or more. */
enum { ANY_RANKS = 0, MANY_RANKS = 19 };

typedef struct scenario {
    const char *name;
    void (*run)(pto_world *w);
    int ranks;
    size_t staging;
    struct scenario *next;
} scenario;

extern scenario *scenarios;

#define SCENARIO(name, ranks, staging)                                                             \
    static void name(pto_world *w);                                                                \
    __attribute__((constructor)) static void add_##name(void)                                      \
    {                                                                                              \
        static scenario entry = {#name, name, ranks, staging, NULL};                               \
        entry.next = scenarios;                                                                    \
        scenarios = &entry;                                                                        \
    }                                                                                              \
    static void name(pto_world *w)

/* Each scenario with each size of world that it suits. It also sets the staging for the run. */
#define EACH_RUN(s, ranks)                                                                         \
    for (scenario *s = scenarios; s; s = s->next)                                                  \
        for (int ranks = next_world_size(s, 0); ranks; ranks = next_world_size(s, ranks))
int next_world_size(const scenario *s, int after);

/* Ends the process. */
_Noreturn void scenario_failed(const pto_world *w, const char *file, int line);
#define CHECK(condition) ((condition) ? (void)0 : scenario_failed(w, __FILE__, __LINE__))
#define MUST(call) CHECK((call) == PTO_OK)
#define FAILS(status, text, call) CHECK((call) == (status) && strstr(pto_world_error(w), text))
#define REFUSED(text, call)                                                                        \
    (refusal[0] = 0, CHECK((call) == PTO_BAD_ARGUMENT && strstr(refusal, text)))

/* Zeroed memory of the heap, and of this rank alone. Both last until the scenario ends. */
void *shared_block(pto_world *w, size_t bytes);
void *private_block(size_t bytes);
void run_scenario(const scenario *s, pto_world *w);

/* A failure can reach a slow rank while it is still in an earlier call. After this barrier, whose
 * own result is ignored, every call before it has returned on all ranks. */
void meet_before_failing(pto_world *w);

void sleep_ms(int milliseconds);

/* The same stream on every rank. */
int64_t agreed_between(int64_t low, int64_t high);

static inline int next_rank(const pto_world *w)
{
    return (pto_rank(w) + 1) % pto_ranks(w);
}

static inline int previous_rank(const pto_world *w)
{
    return (pto_rank(w) + pto_ranks(w) - 1) % pto_ranks(w);
}

#endif
