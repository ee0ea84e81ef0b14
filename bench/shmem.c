/* Puts, all-reduce and the barrier, beside Open MPI in the same run. The rank that receives data
 * reads all of it, so that no contender can leave it in the sender's cache. A put is timed as a
 * round trip, which is two puts. */
#include "pair.h"

#include <pto/tcolsum.h>
#include <pto/tview.h>

#include <math.h>

enum { MOST_PUT = 1 << 18, MOST_SUM = 1 << 22, FLAG = MOST_PUT + 16 };

typedef struct {
    int count;
    float *src, *dst, *shared_src, *shared_dst, sum;
} problem;

static pto_world over_mpi;
static float *heap[2], *window[2], *received; /* by transport; by rank */
static pto_signal *arrived[2];
static MPI_Win rma;
static int32_t flag_value;

static void reset(void *data)
{
    problem *p = data;
    for (int k = 0; k < p->count; k++) {
        p->src[k] = p->shared_src[k] = (float)(k % 4 + my_rank);
        p->dst[k] = p->shared_dst[k] = -1;
    }
    p->sum = 0;
}

static __attribute__((noinline)) void read_all(problem *p, const float *data)
{
    const pto_layout matrix = pto_dense(p->count / 16, 16);
    PTO_CONST_VIEW(f32, MOST_SUM / 16, 16) all;
    PTO_TILE(f32, 1, 16) sums;
    pto_tview(&all, data, &matrix, 0, 0);
    pto_tcolsum(&sums, &all);
    p->sum = sums.data[0][3];
}

static bool was_read(void *data)
{
    const problem *p = data;
    return p->sum * 16 == (float)(p->count * (3 + 1 - my_rank));
}

static void put_and_signal(problem *p, pto_world *w, int transport)
{
    const pto_layout tile = pto_dense(p->count / 64, 64);
    for (int sender = 0; sender < 2; sender++)
        if (sender == my_rank) {
            must(pto_shmem_put(w, 1 - my_rank, PTO_SET, heap[transport], &tile, p->src, &tile));
            must(pto_shmem_signal(w, 1 - my_rank, PTO_ADD, arrived[transport], 1));
        } else {
            must(pto_shmem_wait_consume(w, arrived[transport], 1));
            read_all(p, heap[transport]);
        }
}

static void by_processes(void *data)
{
    put_and_signal(data, &shared, 0);
}

static void by_mpi_transport(void *data)
{
    put_and_signal(data, &over_mpi, 1);
}

static void by_send(void *data)
{
    problem *p = data;
    for (int sender = 0; sender < 2; sender++)
        if (sender == my_rank) {
            MPI_Send(p->src, p->count, MPI_FLOAT, 1 - my_rank, 0, MPI_COMM_WORLD);
        } else {
            MPI_Recv(received, p->count, MPI_FLOAT, sender, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
            read_all(p, received);
        }
}

static void through_window(problem *p, bool by_mpi)
{
    flag_value++;
    for (int sender = 0; sender < 2; sender++)
        if (sender != my_rank) {
            while (__atomic_load_n((int32_t *)(void *)(window[my_rank] + FLAG), __ATOMIC_ACQUIRE) !=
                   flag_value)
                pto_spin_once_();
            read_all(p, window[my_rank]);
        } else if (by_mpi) {
            MPI_Put(p->src, p->count, MPI_FLOAT, 1 - my_rank, 0, p->count, MPI_FLOAT, rma);
            MPI_Win_flush(1 - my_rank, rma);
            MPI_Put(&flag_value, 1, MPI_INT32_T, 1 - my_rank, FLAG, 1, MPI_INT32_T, rma);
            MPI_Win_flush(1 - my_rank, rma);
        } else {
            memcpy(window[1 - my_rank], p->src, sizeof(float) * (size_t)p->count);
            __atomic_store_n((int32_t *)(void *)(window[1 - my_rank] + FLAG), flag_value,
                             __ATOMIC_RELEASE);
        }
}

static void by_rma(void *data)
{
    through_window(data, true);
}

static void by_memcpy(void *data)
{
    through_window(data, false);
}

static bool was_summed(void *data)
{
    const problem *p = data;
    for (int k = 0; k < p->count; k++)
        if (fmaxf(p->dst[k], p->shared_dst[k]) != (float)(2 * (k % 4) + 1))
            return false;
    return true;
}

#define ALLREDUCE(variant)                                                                         \
    static void by_##variant(void *data)                                                           \
    {                                                                                              \
        problem *p = data;                                                                         \
        must(pto_shmem_allreduce_with(variant, &shared, PTO_ADD, p->shared_dst, p->shared_src,     \
                                      p->count));                                                  \
        read_all(p, p->shared_dst);                                                                \
    }
ALLREDUCE(PTO_ALLREDUCE_DEFAULT)
PTO_ALLREDUCE_VARIANTS(ALLREDUCE)

static void outside_the_heap(void *data)
{
    problem *p = data;
    must(pto_shmem_allreduce(&shared, PTO_ADD, p->dst, p->src, p->count));
    read_all(p, p->dst);
}

static void by_mpi_allreduce(void *data)
{
    problem *p = data;
    MPI_Allreduce(p->src, p->dst, p->count, MPI_FLOAT, MPI_SUM, MPI_COMM_WORLD);
    read_all(p, p->dst);
}

static void start_case(const char *name, int count, int batch, bool (*is_right)(void *))
{
    const size_t bytes = sizeof(float) * (size_t)count;
    problem *p = bench_alloc(sizeof *p);
    *p = (problem){count,
                   bench_alloc(bytes),
                   bench_alloc(bytes),
                   pto_shmem_alloc(&shared, bytes),
                   pto_shmem_alloc(&shared, bytes),
                   0};
    bench_group(name);
    pair_case(name, (double)bytes * (is_right == was_read ? 2 : 1),
              (paired_case){p, reset, is_right, batch});
}

static void add_put(const char *name, int count, int batch, double over_peer, double over_memcpy)
{
    start_case(name, count, batch, was_read);
    pair_contender("pto", BENCH_OURS, by_processes);
    pair_contender("MPI_Send", BENCH_PEER, by_send);
    pair_contender("MPI_Put", BENCH_PEER, by_rma);
    pair_contender("memcpy and a flag", BENCH_PLAIN, by_memcpy);
    pair_contender("pto over MPI", BENCH_OURS, by_mpi_transport);
    bench_compare("pto", NULL, over_peer, 0);
    bench_compare("pto", "memcpy and a flag", over_memcpy, 0);
    bench_compare("pto over MPI", "MPI_Send", 1 / 1.3, 0);
}

static void add_allreduce(const char *name, int count, int batch, double target)
{
    start_case(name, count, batch, was_summed);
    pair_contender("pto", BENCH_OURS, by_PTO_ALLREDUCE_DEFAULT);
#define ADD_VARIANT(variant)                                                                       \
    pair_contender(&#variant[sizeof "PTO_ALLREDUCE"], BENCH_OURS, by_##variant);
    PTO_ALLREDUCE_VARIANTS(ADD_VARIANT)
    pair_contender("pto outside the heap", BENCH_OURS, outside_the_heap);
    pair_contender("MPI_Allreduce", BENCH_PEER, by_mpi_allreduce);
    bench_compare("pto outside the heap", NULL, 0, 0);
    bench_compare("pto", NULL, target, 0);
}

/* Rank 0 does this alone, with threads. Each count includes starting them. */
enum { CROWD = 8, BARRIERS = 50 };
static int arrivals, passed;

static pto_status meet_often(pto_world *w, void *spin)
{
    for (int round = 1; round <= BARRIERS; round++) {
        __atomic_fetch_add(&arrivals, 1, __ATOMIC_ACQ_REL);
        if (!spin && pto_shmem_barrier(w))
            return pto_world_status(w);
        while (spin && __atomic_load_n(&arrivals, __ATOMIC_ACQUIRE) < round * CROWD)
            pto_spin_once_();
        if (pto_rank(w) == 0)
            passed += __atomic_load_n(&arrivals, __ATOMIC_ACQUIRE) >= round * CROWD;
    }
    return PTO_OK;
}

static void crowd(void *spin)
{
    arrivals = passed = 0;
    must(pto_world_run(CROWD, 0, meet_often, spin));
}

static void forget_barriers(void *unused)
{
    (void)unused;
    passed = 0;
}

static bool held_everyone(void *unused)
{
    (void)unused;
    return passed == BARRIERS;
}

int main(int argc, char **argv)
{
    const size_t put_bytes = sizeof(float) * MOST_PUT;
    MPI_Aint size = 0;
    int unit = 0;
    pair_start(&argc, &argv, 40 << 20);
    must(pto_world_from_mpi(&over_mpi, MPI_COMM_WORLD, put_bytes + sizeof(pto_signal)));
    for (int transport = 0; transport < 2; transport++) {
        heap[transport] = pto_shmem_alloc(transport ? &over_mpi : &shared, put_bytes);
        arrived[transport] = pto_shmem_alloc(transport ? &over_mpi : &shared, sizeof(pto_signal));
    }
    received = bench_alloc(put_bytes);
    MPI_Win_allocate_shared((MPI_Aint)put_bytes + 4096, sizeof(float), MPI_INFO_NULL,
                            MPI_COMM_WORLD, &window[my_rank], &rma);
    MPI_Win_shared_query(rma, 1 - my_rank, &size, &unit, &window[1 - my_rank]);
    window[my_rank][FLAG] = 0;
    MPI_Win_lock_all(0, rma);
    MPI_Barrier(MPI_COMM_WORLD);

    add_put("put and signal 16x64 f32", 16 * 64, 100, 1.0, 0);
    add_put("put and signal 1 MiB", MOST_PUT, 4, 0, 0.9);
    add_allreduce("allreduce f32 4 KiB", 1024, 100, 1.0);
    add_allreduce("allreduce f32 256 KiB", 65536, 10, 1.2);
    add_allreduce("allreduce f32 16 MiB", MOST_SUM, 1, 1.7);

    bench_group("barrier of 8 threads");
    bench_case("barrier of 8 threads", (bench_work){0, NULL, forget_barriers, held_everyone, NULL});
    bench_batch(BARRIERS);
    bench_contender("pto", BENCH_OURS, crowd, NULL);
    bench_contender("pure spinning", BENCH_PLAIN, crowd, &arrivals);
    bench_compare("pto", "pure spinning", 100, 0);

    const int status = pair_run(argc, argv);
    MPI_Win_unlock_all(rma);
    MPI_Win_free(&rma);
    pto_world_close(&over_mpi);
    pto_world_close(&shared);
    MPI_Finalize();
    return status;
}
