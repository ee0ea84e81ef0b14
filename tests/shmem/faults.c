/* What peers can do to a rank, on every transport. */
#include "scenario.h"

SCENARIO(ranks_that_disagree_on_a_count_are_told, 2, USUAL_STAGING)
{
    float data[9] = {0};
    FAILS(PTO_MISMATCH, "pto_shmem_allreduce of 9 f32, PTO_ADD (collective 1)",
          pto_shmem_allreduce(w, PTO_ADD, data, data, 8 + pto_rank(w)));
    FAILS(PTO_MISMATCH, "pto_shmem_allreduce of 8 f32", pto_shmem_barrier(w));
}

SCENARIO(ranks_that_disagree_on_an_allocation_are_told, 3, USUAL_STAGING)
{
    CHECK(!pto_shmem_alloc(w, pto_rank(w) == 1 ? 2 * HEAP_BYTES : 64));
    FAILS(PTO_MISMATCH, "pto_shmem_alloc of 64 bytes", pto_world_status(w));
}

SCENARIO(ranks_that_disagree_on_a_grid_of_the_same_size_are_told, 2, USUAL_STAGING)
{
    const pto_layout square = pto_dense(8, 8);
    const int64_t tile[] = {pto_rank(w) ? 2 : 4, pto_rank(w) ? 4 : 2};
    pto_signal_grid grid;
    FAILS(PTO_MISMATCH, "pto_shmem_grid_alloc of 1024 bytes",
          pto_shmem_grid_alloc(w, &grid, &square, tile));
    FAILS(PTO_MISMATCH, "shapes", pto_shmem_wait_consume(w, (pto_signal *)NULL, 1));
}

SCENARIO(ranks_in_different_collectives_are_told, 2, USUAL_STAGING)
{
    int32_t data[2] = {0};
    FAILS(PTO_MISMATCH, "pto_shmem_barrier",
          pto_rank(w) ? pto_shmem_barrier(w) : pto_shmem_alltoall(w, data, data, 1));
}

/* Nobody sends, so no message can show the disagreement. */
SCENARIO(ranks_that_each_take_another_for_the_root_are_told, 3, USUAL_STAGING)
{
    float data[4] = {0};
    FAILS(PTO_MISMATCH, "is in pto_shmem_broadcast of 4 f32, root",
          pto_shmem_broadcast(w, next_rank(w), data, 4));
}

/* Nobody receives, so all stall once their channels are full. */
SCENARIO(ranks_that_all_gather_to_another_are_told, 3, 64)
{
    float data[100] = {0};
    FAILS(PTO_MISMATCH, "is in pto_shmem_gather of 100 f32, root",
          pto_shmem_gather(w, next_rank(w), (float *)NULL, data, 100));
}

SCENARIO(ranks_that_all_broadcast_are_told, 3, 64)
{
    float data[100] = {0};
    FAILS(PTO_MISMATCH, "is in pto_shmem_broadcast of 100 f32, root",
          pto_shmem_broadcast(w, pto_rank(w), data, 100));
}

static bool is_ok_or_mismatch(pto_status status)
{
    return status == PTO_OK || status == PTO_MISMATCH;
}

/* Both stall in the same barrier, behind two broadcasts that the other never read. */
SCENARIO(ranks_whose_channels_hold_unread_messages_are_told, 2, USUAL_STAGING)
{
    float data = 0;
    for (int k = 0; k < 2; k++)
        CHECK(is_ok_or_mismatch(pto_shmem_broadcast(w, pto_rank(w), &data, 1)));
    FAILS(PTO_MISMATCH, "took no part in rank", pto_shmem_barrier(w));
}

/* Rank 1 only sends, and goes on to wait for a signal that rank 0 would send next. */
SCENARIO(a_rank_that_disagrees_and_goes_on_is_found, 3, USUAL_STAGING)
{
    pto_signal *never = shared_block(w, sizeof *never);
    float data[3] = {0};
    meet_before_failing(w);
    if (pto_rank(w) == 1)
        CHECK(is_ok_or_mismatch(pto_shmem_gather(w, 2, (float *)NULL, data, 1)));
    FAILS(PTO_MISMATCH, "but rank 1 in pto_shmem_gather of 1 f32, root 2 (collective 3)",
          pto_rank(w) ? pto_shmem_wait_consume(w, never, 1) : pto_shmem_broadcast(w, 1, data, 1));
}

/* Every rank in turn is so late that the others ask what it is doing, and some run ahead of it. */
SCENARIO(a_slow_rank_is_not_taken_for_one_that_disagrees, 3, 64)
{
    pto_signal *signal = shared_block(w, sizeof *signal);
    for (int round = 0; round < 3; round++) {
        int32_t data[2] = {0, 0};
        for (int k = 0; k < 4; k++) {
            data[0] = pto_rank(w) == 0 ? 10 * round + k : -1;
            /* A wait that times out keeps the rank in a shmem call, where it answers. */
            pto_world_set_timeout(w, 0.06);
            if (pto_rank(w) == round && k == 0)
                FAILS(PTO_TIMED_OUT, "", pto_shmem_wait_consume(w, signal, 1));
            pto_world_set_timeout(w, 30);
            MUST(pto_shmem_broadcast(w, 0, data, 1));
            CHECK(data[0] == 10 * round + k);
        }
    }
    MUST(pto_shmem_barrier(w));
}

SCENARIO(an_abort_reaches_every_wait, 3, USUAL_STAGING)
{
    pto_signal *signal = shared_block(w, sizeof *signal);
    MUST(pto_shmem_signal(w, 2, PTO_ADD, signal, 1));
    if (pto_rank(w) == 2) {
        MUST(pto_shmem_wait_consume(w, signal, 3));
        sleep_ms(20);
        FAILS(PTO_OVER_CAPACITY, "out of 5 things",
              pto_world_abort(w, PTO_OVER_CAPACITY, "out of %d things", 5));
        return;
    }
    FAILS(PTO_ABORTED, "rank 2 ended the world: out of 5 things",
          pto_rank(w) ? pto_shmem_barrier(w) : pto_shmem_wait_consume(w, signal, 1));
    FAILS(PTO_ABORTED, "out of 5 things", pto_shmem_signal(w, 0, PTO_SET, signal, 1));
}

SCENARIO(a_rank_that_has_left_is_not_waited_for, 2, USUAL_STAGING)
{
    pto_signal *signal = shared_block(w, sizeof *signal);
    if (pto_rank(w) == 1) {
        MUST(pto_shmem_signal(w, 0, PTO_SET, signal, 1));
        return;
    }
    sleep_ms(20);
    MUST(pto_shmem_wait_until(w, signal, PTO_EQ, 1));
    FAILS(PTO_PEER_DIED, "to be == 2, and saw 1; rank 1 has left",
          pto_shmem_wait_until(w, signal, PTO_EQ, 2));
    FAILS(PTO_PEER_DIED, "pto_shmem_barrier (collective 2); rank 1 has left", pto_shmem_barrier(w));
}

SCENARIO(a_collective_that_times_out_ends_the_world, 2, USUAL_STAGING)
{
    pto_signal *never = shared_block(w, sizeof *never);
    if (pto_rank(w) == 1) {
        FAILS(PTO_ABORTED, "rank 0 timed out", pto_shmem_wait_consume(w, never, 1));
        return;
    }
    pto_world_set_timeout(w, 0.1);
    FAILS(
        PTO_TIMED_OUT,
        "rank 0 timed out after 0.1 s waiting for pto_shmem_barrier (collective 2); rank 1 is late",
        pto_shmem_barrier(w));
    pto_world_set_timeout(w, 30);
}
