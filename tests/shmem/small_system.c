/* Built by small_systems.sh as strict C, which hides POSIX, for 32 bits and for musl. */
static int chosen_staging = 65536;
#define PTO_SHMEM_STAGING_BYTES chosen_staging
#define PTO_SHMEM_TIMEOUT 0.05

#include <pto/shmem.h>

#define CHECK(condition) ((condition) ? (void)0 : (printf("line %d failed\n", __LINE__), exit(1)))

enum { COUNT = 1 << 20 };

/* Takes more stack than musl gives a thread, and reduces more than 2^18 elements. */
static pto_status sum_on_the_stack(pto_world *w, void *unused)
{
    int32_t data[COUNT];
    (void)unused;
    for (int k = 0; k < COUNT; k++)
        data[k] = k + pto_rank(w);
    pto_world_set_timeout(w, 60);
    CHECK(pto_shmem_allreduce(w, PTO_ADD, data, data, COUNT) == PTO_OK);
    for (int k = 0; k < COUNT; k++)
        CHECK(data[k] == 2 * k + 1);
    return PTO_OK;
}

int main(void)
{
    char name[32];
    pto_world w;
    (void)snprintf(name, sizeof name, "small-%d", (int)getpid());
    CHECK(pto_world_attach(&w, name, 0, 1, COUNT) == PTO_OK);
    CHECK(pto_shmem_alloc(&w, COUNT)); /* which writes to every page */
    pto_world_close(&w);

    /* The wrong symbol for the width of time_t gives a clock that is far out, or no sleep. */
    const double start = pto_seconds_();
    pto_sleep_(0.05);
    CHECK(pto_seconds_() - start >= 0.049 && pto_seconds_() - start < 600);
    CHECK(pto_world_attach(&w, name, 0, 2, 64) == PTO_TIMED_OUT);

    CHECK(pto_world_run(2, 0, sum_on_the_stack, NULL) == PTO_OK);

    /* With this, the channels of 256 ranks take just over 2^33 bytes. */
    chosen_staging = 1 << 21;
    if (sizeof(size_t) == 4) {
        CHECK(pto_world_run(256, 0, sum_on_the_stack, NULL) == PTO_OVER_CAPACITY);
        CHECK(pto_world_attach(&w, name, 0, 256, 0) == PTO_OVER_CAPACITY);
    }
    return 0;
}
