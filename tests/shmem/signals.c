#include "scenario.h"

SCENARIO(a_signal_never_overtakes_its_data, 2, USUAL_STAGING)
{
    int32_t *data = shared_block(w, sizeof(int32_t[64])), own[64];
    pto_signal *signal = shared_block(w, sizeof *signal);
    const pto_layout row = pto_dense(1, 64);
    for (int round = 1; round <= 10000; round++) {
        for (int k = 0; k < 64; k++)
            own[k] = round;
        if (pto_rank(w) == 0) {
            MUST(pto_shmem_put(w, 1, PTO_SET, data, &row, own, &row));
            MUST(pto_shmem_signal(w, 1, PTO_SET, signal, round));
        }
        MUST(pto_shmem_wait_until(w, signal, PTO_EQ, round));
        if (pto_rank(w) == 1) {
            CHECK(memcmp(data, own, sizeof own) == 0);
            MUST(pto_shmem_signal(w, 0, PTO_SET, signal, round));
        }
    }
}

/* A transport may cut a message into pieces, so this takes every size of message up to several. */
SCENARIO(a_put_of_any_size_arrives_with_its_signal, 2, USUAL_STAGING)
{
    enum { MOST = 21000 };
    uint8_t *inbox = shared_block(w, MOST + 1), *noise = private_block((size_t)2 * MOST);
    pto_signal *arrived = shared_block(w, sizeof *arrived);
    for (int k = 0; k < 2 * MOST; k++)
        noise[k] = (uint8_t)agreed_between(1, 255);
    for (int bytes = 5; bytes < MOST; bytes += 16) {
        const pto_layout run = pto_dense(bytes);
        if (bytes / 16 % 2 == pto_rank(w)) {
            MUST(pto_shmem_put(w, next_rank(w), PTO_SET, inbox, &run, noise + bytes, &run));
            MUST(pto_shmem_signal(w, next_rank(w), PTO_ADD, arrived, 1));
        } else {
            MUST(pto_shmem_wait_consume(w, arrived, 1));
            CHECK(memcmp(inbox, noise + bytes, (size_t)bytes) == 0 && inbox[bytes] == 0);
        }
    }
}

SCENARIO(a_signal_follows_the_last_chunk_of_a_staged_put, 2, 64)
{
    int32_t *data = shared_block(w, sizeof(int32_t[5][8])), sum = 0;
    int16_t own[40];
    pto_signal *signal = shared_block(w, sizeof *signal);
    const pto_layout matrix = pto_dense(5, 8);
    for (int16_t k = 0; k < 40; k++)
        own[k] = k;
    MUST(pto_shmem_put(w, next_rank(w), PTO_ADD, data, &matrix, own, &matrix));
    MUST(pto_shmem_signal(w, next_rank(w), PTO_ADD, signal, 1));
    MUST(pto_shmem_wait_consume(w, signal, 1));
    for (int k = 0; k < 40; k++)
        sum += data[k];
    CHECK(sum == 780);
}

/* Rank 0 puts to rank 1 and tells rank 2, which then reads from rank 1. */
SCENARIO(a_signal_covers_what_was_put_elsewhere, 3, USUAL_STAGING)
{
    int32_t *data = shared_block(w, sizeof *data);
    pto_signal *signal = shared_block(w, sizeof *signal);
    const pto_layout one = pto_dense(1);
    for (int32_t round = 1, seen = 0; round <= 200; round++) {
        if (pto_rank(w) == 0) {
            MUST(pto_shmem_put(w, 1, PTO_SET, data, &one, &round, &one));
            MUST(pto_shmem_signal(w, 2, PTO_SET, signal, round));
        } else if (pto_rank(w) == 2) {
            MUST(pto_shmem_wait_until(w, signal, PTO_EQ, round));
            MUST(pto_shmem_get(w, 1, PTO_SET, &seen, &one, data, &one));
            CHECK(seen == round);
        }
        MUST(pto_shmem_barrier(w));
    }
}

SCENARIO(leftover_counts_let_no_wait_pass_early, 2, USUAL_STAGING)
{
    int32_t *slot = shared_block(w, sizeof(int32_t[16]));
    pto_signal *signal = shared_block(w, sizeof *signal);
    const pto_layout tile = pto_dense(16);
    for (int k = 1; k <= 4; k++) {
        if (pto_rank(w) == 0) {
            sleep_ms(k == 3 ? 50 : 0);
            MUST(pto_shmem_set(w, 1, slot, &tile, k));
            MUST(pto_shmem_signal(w, 1, PTO_ADD, signal, 1));
        }
        MUST(pto_shmem_wait_consume(w, signal, 1));
        if (pto_rank(w) == 1) {
            CHECK(slot[0] == k && slot[15] == k);
            MUST(pto_shmem_signal(w, 0, PTO_ADD, signal, 1));
        }
    }
}

SCENARIO(consuming_keeps_early_signals, ANY_RANKS, USUAL_STAGING)
{
    pto_signal *signal = shared_block(w, sizeof *signal);
    for (int round = 0; round < 300; round++) {
        MUST(pto_shmem_signal(w, PTO_ALL_RANKS, PTO_ADD, signal, 2));
        MUST(pto_shmem_wait_consume(w, signal, 2 * pto_ranks(w)));
    }
    MUST(pto_shmem_barrier(w));
    MUST(pto_shmem_wait_until(w, signal, PTO_EQ, 0));
}

SCENARIO(tests_each_comparison, 2, USUAL_STAGING)
{
    pto_signal *signal = shared_block(w, sizeof *signal);
    bool holds = false;
    MUST(pto_shmem_signal(w, next_rank(w), PTO_SET, signal, -5));
    while (!holds)
        MUST(pto_shmem_test(w, signal, PTO_NE, 0, &holds));
    for (int value = -6; value <= -4; value++) {
        const bool want[] = {-5 == value, -5 != value,  (-5 < value),
                             -5 <= value, (-5 > value), -5 >= value};
        for (int k = 0; k < 6; k++) {
            MUST(pto_shmem_test(w, signal, PTO_EQ + k, value, &holds));
            CHECK(holds == want[k]);
        }
    }
    MUST(pto_shmem_clear(w, signal));
    MUST(pto_shmem_wait_until(w, signal, PTO_EQ, 0));
}

SCENARIO(a_grid_has_a_signal_per_source_and_tile, ANY_RANKS, USUAL_STAGING)
{
    const pto_layout tensor = pto_dense(10, 7);
    const int64_t tile[] = {4, 3}, start[] = {3, 6}, shape[] = {2, 1}, one[] = {1, 1};
    pto_signal_grid grid;
    MUST(pto_shmem_grid_alloc(w, &grid, &tensor, tile));
    MUST(pto_shmem_grid_signal(w, PTO_ALL_RANKS, PTO_SET, &grid, NULL, NULL, 1));
    MUST(pto_shmem_grid_signal(w, next_rank(w), PTO_ADD, &grid, start, shape, 10));
    MUST(pto_shmem_barrier(w));
    MUST(pto_shmem_grid_wait_consume(w, PTO_ALL_RANKS, &grid, NULL, NULL, 1));
    for (int source = 0; source < pto_ranks(w); source++)
        for (int64_t k = 0; k < 70; k++) {
            const int64_t place[] = {k / 7, k % 7};
            MUST(pto_shmem_grid_wait_until(
                w, source, &grid, place, one, PTO_EQ,
                source == previous_rank(w) && k / 7 < 8 && k % 7 == 6 ? 10 : 0));
        }
    MUST(pto_shmem_grid_clear(w, previous_rank(w), &grid, start, shape));
    MUST(pto_shmem_grid_wait_until(w, PTO_ALL_RANKS, &grid, NULL, NULL, PTO_EQ, 0));
    REFUSED("on axis 1, 3 elements from 6 are not inside the grid's 7",
            pto_shmem_grid_clear(w, 0, &grid, start, tile));
    MUST(pto_shmem_grid_free(w, &grid));
}

SCENARIO(a_time_out_names_the_late_rank_and_can_be_tried_again, 3, USUAL_STAGING)
{
    const pto_layout tensor = pto_dense(8);
    pto_signal_grid grid;
    MUST(pto_shmem_grid_alloc(w, &grid, &tensor, (int64_t[]){8}));
    pto_signal *go = shared_block(w, sizeof *go);
    if (pto_rank(w) == 2)
        MUST(pto_shmem_wait_until(w, go, PTO_EQ, 1));
    MUST(pto_shmem_grid_signal(w, 0, PTO_SET, &grid, NULL, NULL, 7));
    if (pto_rank(w) == 0) {
        MUST(pto_shmem_grid_wait_until(w, 1, &grid, NULL, NULL, PTO_EQ, 7));
        pto_world_set_timeout(w, 0.1);
        FAILS(PTO_TIMED_OUT,
              "rank 0 timed out after 0.1 s waiting for the signal of tile (0) at heap offset 128 "
              "to be >= 7, and saw 0; rank 2 is late",
              pto_shmem_grid_wait_consume(w, PTO_ALL_RANKS, &grid, NULL, NULL, 7));
        pto_world_set_timeout(w, 30);
        MUST(pto_shmem_signal(w, 2, PTO_SET, go, 1));
        MUST(pto_shmem_grid_wait_consume(w, PTO_ALL_RANKS, &grid, NULL, NULL, 7));
    }
    MUST(pto_shmem_barrier(w));
}
