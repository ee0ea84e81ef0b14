/* Puts, all-reduce and the barrier, beside Open MPI and pthreads in the same run. The rank that
 * receives data reads all of it, so that no contender can leave it in the sender's cache. A put is
 * timed as a round trip, which is two puts. */
#define _DEFAULT_SOURCE

#include "pair.h"

#include <pto/tcolsum.h>
#include <pto/tview.h>

#include <math.h>

enum { MOST_PUT = 1 << 18, MOST_SUM = 1 << 22, FLAG = MOST_PUT + 16, SMALL_SEND = 1000 };

typedef struct {
    int count;
    float *src, *dst, *shared_src, *shared_dst, sum;
} problem;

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

static void send_in_pieces(problem *p, int piece)
{
    for (int sender = 0; sender < 2; sender++) {
        for (int at = 0; at < p->count; at += piece) {
            const int count = p->count - at < piece ? p->count - at : piece;
            if (sender == my_rank)
                MPI_Send(p->src + at, count, MPI_FLOAT, 1 - my_rank, 0, MPI_COMM_WORLD);
            else
                MPI_Recv(received + at, count, MPI_FLOAT, sender, 0, MPI_COMM_WORLD,
                         MPI_STATUS_IGNORE);
        }
        if (sender != my_rank)
            read_all(p, received);
    }
}

static void by_send(void *data)
{
    send_in_pieces(data, MOST_PUT);
}

/* Each is under the size from which Open MPI starts with a handshake. */
static void by_small_sends(void *data)
{
    send_in_pieces(data, SMALL_SEND);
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

static void sum_by_mpi_transport(void *data)
{
    problem *p = data;
    must(pto_shmem_allreduce(&over_mpi, PTO_ADD, p->dst, p->src, p->count));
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
    bench_compare("pto over MPI", "MPI_Send", 0.8, 0);
    if (count > SMALL_SEND && count < MOST_PUT) {
        pair_contender("MPI_Send in pieces", BENCH_PEER, by_small_sends);
        bench_compare("pto over MPI", "MPI_Send in pieces", 0, 0);
    }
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
    pair_contender("pto over MPI", BENCH_OURS, sum_by_mpi_transport);
    bench_compare("pto over MPI", NULL, 0, 0);
    bench_compare("pto outside the heap", NULL, 0, 0);
    bench_compare("pto", NULL, target, 0);
}

static void meet_by_processes(void *unused)
{
    (void)unused;
    must(pto_shmem_barrier(&shared));
}

static void meet_by_mpi_transport(void *unused)
{
    (void)unused;
    must(pto_shmem_barrier(&over_mpi));
}

static void meet_by_mpi(void *unused)
{
    (void)unused;
    MPI_Barrier(MPI_COMM_WORLD);
}

static void meet_by_pthreads(void *barrier)
{
    pthread_barrier_wait(barrier);
}

static void add_pair_barrier(void)
{
    pthread_barrier_t *barrier = (pthread_barrier_t *)(void *)(window[0] + FLAG + 16);
    pthread_barrierattr_t between_processes;
    pthread_barrierattr_init(&between_processes);
    pthread_barrierattr_setpshared(&between_processes, PTHREAD_PROCESS_SHARED);
    if (my_rank == 0)
        pthread_barrier_init(barrier, &between_processes, 2);
    MPI_Barrier(MPI_COMM_WORLD);
    bench_group("barrier of 2 processes");
    pair_case("barrier of 2 processes", 0, (paired_case){barrier, NULL, NULL, 100});
    pair_contender("pto", BENCH_OURS, meet_by_processes);
    pair_contender("MPI_Barrier", BENCH_PEER, meet_by_mpi);
    pair_contender("pthread_barrier_wait", BENCH_PEER, meet_by_pthreads);
    pair_contender("pto over MPI", BENCH_OURS, meet_by_mpi_transport);
    bench_compare("pto", "MPI_Barrier", 1, 0);
    bench_compare("pto", "pthread_barrier_wait", 0, 0);
    bench_compare("pto over MPI", "MPI_Barrier", 0, 0);
}

/* Rank 0 does this alone, with threads. Each run includes starting them. */
enum { BARRIERS = 500 };

typedef struct {
    int threads, arrivals, passed;
    bool by_pthreads;
    pthread_barrier_t barrier;
} crowd;

static pto_status meet_often(pto_world *w, void *data)
{
    crowd *c = data;
    for (int round = 1; round <= BARRIERS; round++) {
        __atomic_fetch_add(&c->arrivals, 1, __ATOMIC_ACQ_REL);
        if (c->by_pthreads)
            pthread_barrier_wait(&c->barrier);
        else if (pto_shmem_barrier(w))
            return pto_world_status(w);
        if (pto_rank(w) == 0)
            c->passed += __atomic_load_n(&c->arrivals, __ATOMIC_ACQUIRE) >= round * c->threads;
    }
    return PTO_OK;
}

static void run_crowd(crowd *c, bool by_pthreads)
{
    c->arrivals = c->passed = 0;
    c->by_pthreads = by_pthreads;
    must(pto_world_run(c->threads, 0, meet_often, c));
}

static void crowd_by_pto(void *data)
{
    run_crowd(data, false);
}

static void crowd_by_pthreads(void *data)
{
    run_crowd(data, true);
}

static bool held_everyone(void *data)
{
    return ((const crowd *)data)->passed == BARRIERS;
}

static void add_crowd_barrier(const char *name, int threads)
{
    crowd *c = bench_alloc(sizeof *c);
    c->threads = threads;
    pthread_barrier_init(&c->barrier, NULL, (unsigned)threads);
    bench_group(name);
    bench_case(name, (bench_work){0, c, NULL, held_everyone, NULL});
    bench_batch(BARRIERS);
    bench_contender("pto", BENCH_OURS, crowd_by_pto, c);
    bench_contender("pthread_barrier_wait", BENCH_PEER, crowd_by_pthreads, c);
    bench_compare("pto", NULL, 0, 0);
}

int main(int argc, char **argv)
{
    const size_t put_bytes = sizeof(float) * MOST_PUT;
    MPI_Aint size = 0;
    int unit = 0;
    pair_start(&argc, &argv, 40 << 20);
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

    add_put("put and signal 1x64 f32", 64, 100, 0, 0);
    add_put("put and signal 8x64 f32", 8 * 64, 100, 0, 0);
    add_put("put and signal 16x64 f32", 16 * 64, 100, 1.0, 0);
    add_put("put and signal 64x64 f32", 64 * 64, 50, 0, 0);
    add_put("put and signal 1 MiB", MOST_PUT, 4, 0, 0.9);
    add_allreduce("allreduce f32 4 KiB", 1024, 100, 1.0);
    add_allreduce("allreduce f32 256 KiB", 65536, 10, 1.2);
    add_allreduce("allreduce f32 16 MiB", MOST_SUM, 1, 1.7);
    add_pair_barrier();
    add_crowd_barrier("barrier of 8 threads", 8);
    add_crowd_barrier("barrier of 32 threads", 32);

    const int status = pair_run(argc, argv);
    MPI_Win_unlock_all(rma);
    MPI_Win_free(&rma);
    pair_end();
    return status;
}
