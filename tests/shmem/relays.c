/* Worlds that are large enough for their collectives to relay. */
#include "collectives.h"

/* With this staging, some calls fit in one message, some take several, and some do not relay. */
SCENARIO(relayed_collectives_run_back_to_back, MANY_RANKS, 4096)
{
    const int64_t fits = 4096 / (int64_t)sizeof(int32_t) / pto_ranks(w);
    for (int round = 0; round < 120; round++) {
        collective c = {.kind = (collective_kind)(round / 2 % COLLECTIVE_KINDS), .round = round};
        const int64_t limit = c.kind == TWO_SHOT ? fits * pto_ranks(w) : fits;
        const int64_t counts[] = {0, 1, limit, limit + 1, agreed_between(2, limit), 1111};
        c.count = counts[round / 2 / COLLECTIVE_KINDS];
        c.root = (int)agreed_between(0, pto_ranks(w) - 1);
        c.combine = PTO_ADD + (int)agreed_between(0, 2);
        sleep_ms(round % 40 == pto_rank(w));
        check_collective(w, c);
    }
}

SCENARIO(relayed_sums_have_the_same_bits, MANY_RANKS, USUAL_STAGING)
{
    float wide[1001];
    pto_bf16 narrow[1001];
    check_bits_of_sums(w, wide, narrow, 1);
    check_bits_of_sums(w, wide, narrow, 37);
    check_bits_of_sums(w, wide, narrow, 1001);
}

SCENARIO(a_relayed_barrier_holds_every_rank_and_lands_its_puts, MANY_RANKS, USUAL_STAGING)
{
    int32_t *arrivals = shared_block(w, sizeof(int32_t[2]));
    const pto_layout one = pto_dense(1);
    const int32_t step = 1;
    for (int round = 0; round < 20; round++) {
        sleep_ms(round == pto_rank(w));
        for (int rank = 0; rank < pto_ranks(w); rank++)
            MUST(pto_shmem_put(w, rank, PTO_ADD, arrivals + round % 2, &one, &step, &one));
        MUST(pto_shmem_barrier(w));
        CHECK(arrivals[round % 2] == (round / 2 + 1) * pto_ranks(w));
    }
}

SCENARIO(all_are_told_of_one_rank_that_disagrees, MANY_RANKS, USUAL_STAGING)
{
    float data[9] = {0};
    FAILS(PTO_MISMATCH, "pto_shmem_allreduce of 9 f32",
          pto_shmem_allreduce(w, PTO_ADD, data, data, pto_rank(w) == 2 ? 9 : 8));
}

SCENARIO(relaying_ranks_that_each_take_another_for_the_root_are_told, MANY_RANKS, USUAL_STAGING)
{
    float data[4] = {0};
    FAILS(PTO_MISMATCH, "is in pto_shmem_broadcast of 4 f32, root",
          pto_shmem_broadcast(w, next_rank(w), data, 4));
}

/* Every rank sends straight to another root, to which a barrier of many ranks sends nothing. */
SCENARIO(a_barrier_finds_unread_messages_off_its_path, MANY_RANKS, 4096)
{
    const float data[300] = {0};
    const pto_status sent =
        pto_shmem_gather(w, (pto_rank(w) + 2) % pto_ranks(w), (float *)NULL, data, 300);
    FAILS(PTO_MISMATCH, "the ranks disagree", sent ? sent : pto_shmem_barrier(w));
}

static bool is_seen_waiting_for_rank_3(pto_world *w, int rank)
{
    const pto_activity_ theirs = w->transport_->activity_of(w, rank);
    return theirs.collective == 2 && theirs.peer == 3;
}

/* Rank 0 waits for rank 2, and that for rank 3. Rank 0 starts only once it can know so. */
SCENARIO(a_time_out_names_the_late_rank_behind_a_relay, MANY_RANKS, USUAL_STAGING)
{
    pto_signal *never = shared_block(w, sizeof *never);
    bool holds = false;
    if (pto_rank(w) > 0) {
        FAILS(PTO_ABORTED, "rank 3 is late",
              pto_rank(w) == 3 ? pto_shmem_wait_consume(w, never, 1) : pto_shmem_barrier(w));
        return;
    }
    while (!is_seen_waiting_for_rank_3(w, 1) || !is_seen_waiting_for_rank_3(w, 2)) {
        MUST(pto_shmem_test(w, never, PTO_NE, 0, &holds));
        sleep_ms(1);
    }
    pto_world_set_timeout(w, 0.05);
    FAILS(PTO_TIMED_OUT, "pto_shmem_barrier (collective 2); rank 3 is late", pto_shmem_barrier(w));
    pto_world_set_timeout(w, 30);
}
