/* Copies, signals and collectives, for a world of RANKS ranks on any transport. */
#include "check.h"

#include <pto/shmem.h>

enum { RANKS = 3, HEAP_BYTES = 1 << 16 };

#define NEXT ((pto_rank(w) + 1) % RANKS)
#define PREVIOUS ((pto_rank(w) + RANKS - 1) % RANKS)

static void copies(pto_world *w)
{
    const int64_t shape[] = {1, 3}, second[] = {1, 0}, fourth[] = {3, 0};
    const pto_layout matrix = pto_dense(4, 3), row = pto_dense(3),
                     second_row = pto_window(&matrix, second, shape),
                     fourth_row = pto_window(&matrix, fourth, shape);
    const int32_t own[] = {10 * pto_rank(w), 1, 2};
    const float halves[] = {0.5F, 1.5F, 2.5F};
    const PTO_TILE(f32, 1, 2) tile = {{{7, 8}}};
    PTO_TILE_DYN(f32, 2, 4) loaded;
    float *box = pto_shmem_alloc(w, sizeof(float[4][3])), got[3] = {0};
    CHECK(box && (uintptr_t)box % 64 == 0 && box[11] == 0);
    SUCCEEDS(pto_shmem_barrier(w));

    SUCCEEDS(pto_shmem_put(w, NEXT, PTO_SET, box, &second_row, own, &row));
    SUCCEEDS(pto_shmem_put_nbi(w, NEXT, PTO_ADD, box, &second_row, halves, &row));
    SUCCEEDS(pto_shmem_store(w, NEXT, PTO_SET, box, &matrix, &tile, 2, 1));
    SUCCEEDS(pto_shmem_set(w, NEXT, box, &fourth_row, -4));
    SUCCEEDS(pto_shmem_quiet(w));
    SUCCEEDS(pto_shmem_barrier(w));
    CHECK(box[3] == 10 * PREVIOUS + 0.5 && box[5] == 4.5F && box[8] == 8 && box[9] == -4);

    SUCCEEDS(pto_shmem_get(w, NEXT, PTO_SET, got, &row, box, &second_row));
    SUCCEEDS(pto_shmem_get_nbi(w, NEXT, PTO_ADD, got, &row, box, &fourth_row));
    SUCCEEDS(pto_shmem_quiet(w));
    CHECK(got[0] == own[0] - 3.5 && got[2] == 0.5F);
    SUCCEEDS(pto_shmem_load(w, NEXT, &loaded, box, &matrix, 2, 1));
    CHECK(pto_valid_cols(&loaded) == 2 && loaded.data[0][0] == 7 && loaded.data[1][1] == -4);
    SUCCEEDS(pto_shmem_barrier(w));
    SUCCEEDS(pto_shmem_free(w, box));
}

static void signals(pto_world *w)
{
    const int comparisons[] = {PTO_EQ, PTO_NE, PTO_LT, PTO_LE, PTO_GT, PTO_GE};
    pto_signal *signal = pto_shmem_alloc(w, 2 * sizeof *signal);
    bool holds = false;
    CHECK(signal && sizeof *signal == 64);
    SUCCEEDS(pto_shmem_signal(w, NEXT, PTO_SET, signal, 5));
    SUCCEEDS(pto_shmem_wait_until(w, signal, PTO_EQ, 5));
    for (int k = 0; k < 6; k++) {
        SUCCEEDS(pto_shmem_test(w, signal, comparisons[k], 6, &holds));
        CHECK(holds == (k >= 1 && k <= 3));
    }
    SUCCEEDS(pto_shmem_clear(w, signal));
    SUCCEEDS(pto_shmem_wait_until(w, signal, PTO_EQ, 0));
    SUCCEEDS(pto_shmem_signal(w, PTO_ALL_RANKS, PTO_ADD, signal + 1, 2));
    SUCCEEDS(pto_shmem_wait_consume(w, signal + 1, 2 * RANKS - 1));
    SUCCEEDS(pto_shmem_wait_until(w, signal + 1, PTO_EQ, 1));
    SUCCEEDS(pto_shmem_free(w, signal));
}

static void grids(pto_world *w)
{
    const pto_layout matrix = pto_dense(8, 8);
    const int64_t tile[] = {4, 4}, start[] = {4, 0}, corner[] = {0, 0}, shape[] = {4, 8};
    pto_signal_grid grid;
    SUCCEEDS(pto_shmem_grid_alloc(w, &grid, &matrix, tile));
    SUCCEEDS(pto_shmem_grid_signal(w, NEXT, PTO_ADD, &grid, start, shape, 3));
    SUCCEEDS(pto_shmem_grid_wait_consume(w, PREVIOUS, &grid, start, shape, 2));
    SUCCEEDS(pto_shmem_grid_wait_until(w, PREVIOUS, &grid, start, shape, PTO_EQ, 1));
    SUCCEEDS(pto_shmem_grid_wait_until(w, PREVIOUS, &grid, corner, shape, PTO_EQ, 0));
    SUCCEEDS(pto_shmem_grid_clear(w, PTO_ALL_RANKS, &grid, NULL, NULL));
    SUCCEEDS(pto_shmem_grid_wait_until(w, PTO_ALL_RANKS, &grid, NULL, NULL, PTO_EQ, 0));
    SUCCEEDS(pto_shmem_grid_free(w, &grid));
}

#define LISTED(variant) variant,

static void collectives(pto_world *w)
{
    const int variants[] = {PTO_ALLREDUCE_DEFAULT, PTO_ALLREDUCE_ONE_SHOT, PTO_ALLREDUCE_TWO_SHOT,
                            PTO_ALLREDUCE_VARIANTS(LISTED)};
    const int32_t me = pto_rank(w), own[RANKS] = {10 * me, 10 * me + 1, 10 * me + 2};
    int32_t one = me, all[RANKS] = {0};

    SUCCEEDS(pto_shmem_broadcast(w, 2, &one, 1));
    CHECK(one == 2);
    SUCCEEDS(pto_shmem_gather(w, 1, all, own + 1, 1));
    CHECK(me != 1 || (all[0] == 1 && all[2] == 21));
    SUCCEEDS(pto_shmem_allgather(w, all, own + 2, 1));
    CHECK(all[0] == 2 && all[2] == 22);
    SUCCEEDS(pto_shmem_scatter(w, 1, &one, own, 1));
    CHECK(one == 10 + me);
    SUCCEEDS(pto_shmem_alltoall(w, all, own, 1));
    CHECK(all[0] == me && all[2] == 20 + me);
    SUCCEEDS(pto_shmem_reduce(w, 0, PTO_MAX, all, own, RANKS));
    CHECK(me != 0 || (all[0] == 20 && all[2] == 22));
    SUCCEEDS(pto_shmem_allreduce(w, PTO_MIN, all, own, RANKS));
    CHECK(all[0] == 0 && all[2] == 2);
    SUCCEEDS(pto_shmem_reduce_scatter(w, PTO_ADD, &one, own, 1));
    CHECK(one == 30 + 3 * me);
    for (size_t k = 0; k < sizeof variants / sizeof *variants; k++) {
        memcpy(all, own, sizeof all);
        SUCCEEDS(pto_shmem_allreduce_with(variants[k], w, PTO_ADD, all, all, RANKS));
        CHECK(all[0] == 30 && all[2] == 36);
    }
}

static pto_status communicate(pto_world *w, void *unused)
{
    (void)unused;
    CHECK(pto_ranks(w) == RANKS && RANKS <= PTO_MAX_RANKS);
    copies(w);
    signals(w);
    grids(w);
    collectives(w);
    SUCCEEDS(pto_shmem_barrier(w));
    return pto_world_status(w);
}
