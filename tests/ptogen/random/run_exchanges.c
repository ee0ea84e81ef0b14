/* Runs the generated code of random graphs that communicate, with each rank in turn the slow one.
 * random.sh supplies graphs.h, with GRAPHS(X). */
#define _DEFAULT_SOURCE

#include "random_exchange.h"

#include <pto/shmem.h>
#include <string.h>
#include <unistd.h>

static int slow_rank;

/* graphs.h has each call of the library in a graph do this first. */
static inline void dawdle(const pto_world *w)
{
    if (pto_rank(w) == slow_rank)
        usleep(200);
}

#include "graphs.h"

typedef struct {
    int seed;
    pto_status (*run)(pto_world *, const uint32_t *, uint32_t *, pto_signal *, uint32_t *,
                      uint32_t *, uint32_t *, void *);
    size_t (*workspace)(const pto_world *);
} kernel;

static outcome wanted;

static pto_status run_rank(pto_world *w, void *argument)
{
    const kernel *k = argument;
    const int rank = pto_rank(w);
    uint32_t *inbox = pto_shmem_alloc(w, sizeof(uint32_t[INBOX_ROWS][WIDTH])),
             out[EXCHANGE_OUTPUTS][WIDTH];
    pto_signal *flags = pto_shmem_alloc(w, 2 * sizeof *flags);
    void *workspace = malloc(k->workspace(w) + 1);
    const pto_status status =
        k->run(w, wanted.x.at[rank], inbox, flags, out[0], out[1], out[2], workspace);
    bool right = true;
    free(workspace);
    for (int t = 0; t < EXCHANGE_OUTPUTS; t++)
        right = right && memcmp(out[t], wanted.outputs[t].at[rank], sizeof *out) == 0;
    for (size_t row = 0; row < INBOX_ROWS; row++)
        right = right && memcmp(inbox + row * WIDTH, wanted.inbox[row].at[rank], sizeof *out) == 0;
    return status || right ? status : pto_world_abort(w, PTO_ABORTED, "a wrong value");
}

#define KERNEL(seed) {seed, exchange##seed, exchange##seed##_workspace},

int main(void)
{
    static kernel kernels[] = {GRAPHS(KERNEL)};
    FILE *nowhere = fopen("/dev/null", "w");
    int wrong = 0;
    for (kernel *k = kernels; k < kernels + sizeof kernels / sizeof *kernels; k++) {
        wanted = random_exchange(k->seed, nowhere);
        for (slow_rank = 0; slow_rank < RANKS; slow_rank++)
            if (pto_world_run(RANKS, 4096, run_rank, k) != PTO_OK) {
                printf("graph %d, with rank %d slow: %s\n", k->seed, slow_rank,
                       pto_world_error(NULL));
                wrong++;
                break;
            }
    }
    return fclose(nowhere) || wrong;
}
