#include "scenario.h"

#include <poll.h>

size_t chosen_staging = USUAL_STAGING;
double chosen_timeout = 30;
_Thread_local char refusal[512];
scenario *scenarios;

static _Thread_local const char *current = "";
static _Thread_local uint64_t state;
static _Thread_local void *blocks[64];
static _Thread_local int block_count;

void scenario_failed(const pto_world *w, const char *file, int line)
{
    (void)fprintf(
        stderr,
        "%s:%d: %s failed on rank %d of %d; the last error is '%s', and the last refusal '%s'\n",
        file, line, current, pto_rank(w), pto_ranks(w), pto_world_error(w), refusal);
    _Exit(1);
}

int next_world_size(const scenario *s, int after)
{
    chosen_staging = s->staging;
    if (s->ranks != ANY_RANKS)
        return after ? 0 : s->ranks;
    return after < 4 ? after + 1 : after == 4 ? 8 : 0;
}

void *shared_block(pto_world *w, size_t bytes)
{
    void *block = pto_shmem_alloc(w, bytes);
    CHECK(block);
    return block;
}

void *private_block(size_t bytes)
{
    void *block = calloc(bytes + !bytes, 1);
    if (!block || block_count == sizeof blocks / sizeof *blocks)
        abort();
    return blocks[block_count++] = block;
}

void run_scenario(const scenario *s, pto_world *w)
{
    current = s->name;
    state = 2026;
    s->run(w);
    while (block_count > 0)
        free(blocks[--block_count]);
}

void meet_before_failing(pto_world *w)
{
    const pto_status ignored = pto_shmem_barrier(w);
    (void)ignored;
}

void sleep_ms(int milliseconds)
{
    poll(NULL, 0, milliseconds);
}

int64_t agreed_between(int64_t low, int64_t high)
{
    state = state * 6364136223846793005U + 1442695040888963407U;
    return low + (int64_t)((state >> 24) % (uint64_t)(high - low + 1));
}
