/* Benchmarks of two ranks under mpirun. Rank 0 runs the harness, and tells rank 1 what to join in.
 */
#ifndef BENCH_PAIR_H
#define BENCH_PAIR_H

#include "shim.h"

#include <pto/shmem/mpi.h>

/* Both ranks call each function. A case with no result has neither. */
typedef struct {
    void *data;
    void (*reset)(void *data);
    bool (*is_right)(void *data);
    int batch;
} paired_case;

typedef struct {
    const paired_case *of;
    void (*run)(void *data); /* null for a reset or a check */
    bool checks;
} paired_step;

static pto_world shared, over_mpi; /* the two ranks as processes on one host, and under MPI */
static int my_rank;
static pto_signal *orders;
static paired_step steps[256];
static int step_count;
static bool all_right;

static void must(pto_status status)
{
    if (status) {
        (void)fprintf(stderr, "%s: %s\n", pto_status_text(status),
                      pto_world_error(pto_world_status(&over_mpi) ? &over_mpi : &shared));
        MPI_Abort(MPI_COMM_WORLD, 1);
    }
}

static void take_step(const paired_step *step)
{
    for (int k = 0; step->run && k < step->of->batch; k++)
        step->run(step->of->data);
    if (step->checks) {
        uint8_t right = step->of->is_right(step->of->data);
        must(pto_shmem_allreduce(&shared, PTO_MIN, &right, &right, 1));
        all_right = right;
    } else if (!step->run) {
        step->of->reset(step->of->data);
    }
    must(pto_shmem_barrier(&shared));
}

static void lead_step(void *step)
{
    must(pto_shmem_signal(&shared, 1, PTO_SET, orders, (int32_t)((paired_step *)step - steps) + 1));
    take_step(step);
}

static bool lead_check(void *reset_step)
{
    lead_step((paired_step *)reset_step + 1);
    return all_right;
}

static void pair_case(const char *name, double bytes, paired_case c)
{
    paired_case *kept = bench_alloc(sizeof *kept);
    *kept = c;
    bench_case(name, (bench_work){bytes, &steps[step_count], c.reset ? lead_step : NULL,
                                  c.is_right ? lead_check : NULL, NULL});
    bench_batch(c.batch);
    steps[step_count++] = (paired_step){kept, NULL, false};
    steps[step_count++] = (paired_step){kept, NULL, true};
}

static void pair_contender(const char *name, bench_role role, void (*run)(void *))
{
    steps[step_count] = (paired_step){steps[step_count - 1].of, run, false};
    bench_contender(name, role, lead_step, &steps[step_count++]);
}

static void pair_start(int *argc, char ***argv, size_t heap_bytes)
{
    char name[32];
    int ranks = 0, leader = (int)getpid();
    MPI_Init(argc, argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &my_rank);
    MPI_Comm_size(MPI_COMM_WORLD, &ranks);
    if (ranks != 2) {
        (void)fprintf(stderr, "start this with mpirun -n 2\n");
        MPI_Abort(MPI_COMM_WORLD, 2);
    }
    MPI_Bcast(&leader, 1, MPI_INT, 0, MPI_COMM_WORLD);
    (void)snprintf(name, sizeof name, "bench-%d", leader);
    must(pto_world_attach(&shared, name, my_rank, 2, heap_bytes + sizeof *orders));
    orders = pto_shmem_alloc(&shared, sizeof *orders);
    must(pto_world_from_mpi(&over_mpi, MPI_COMM_WORLD, heap_bytes));
}

static void pair_end(void)
{
    pto_world_close(&over_mpi);
    pto_world_close(&shared);
    MPI_Finalize();
}

/* Returns the exit status. */
static int pair_run(int argc, char **argv)
{
    if (my_rank == 0) {
        const int status = bench_main(argc, argv);
        must(pto_shmem_signal(&shared, 1, PTO_SET, orders, step_count + 1));
        return status;
    }
    for (;;) {
        must(pto_shmem_wait_until(&shared, orders, PTO_GT, 0));
        const int32_t step = orders->value_ - 1;
        must(pto_shmem_clear(&shared, orders));
        if (step == step_count)
            return 0;
        take_step(&steps[step]);
    }
}

#endif
