/* Dispatch and combine, whole, in halves and in stages. Rank 0 holds the shared expert. */
#include "check.h"

#include <pto/moe.h>

enum { RANKS = 3, TOKENS = 3, TOP_K = 2, HIDDEN = 2, MOST_ROWS = 64 };
enum form { WHOLE, HALVES, STAGES };

static const pto_moe_config config = {.experts = 4,
                                      .top_k = TOP_K,
                                      .hidden = HIDDEN,
                                      .dtype = PTO_DTYPE_ID(f32),
                                      .max_tokens = TOKENS,
                                      .shared_ranks = 1};

static void dispatch(pto_moe *plan, enum form form, pto_moe_batch *batch,
                     const pto_moe_tokens *tokens)
{
    if (form == WHOLE) {
        SUCCEEDS(pto_moe_dispatch(plan, batch, tokens));
    } else if (form == HALVES) {
        SUCCEEDS(pto_moe_dispatch_send(plan, tokens));
        SUCCEEDS(pto_moe_dispatch_receive(plan, batch));
    } else {
        SUCCEEDS(pto_moe_route(plan, tokens));
        SUCCEEDS(pto_moe_copy_local(plan));
        SUCCEEDS(pto_moe_send_shared(plan));
        SUCCEEDS(pto_moe_send_routed(plan));
        SUCCEEDS(pto_moe_set_flags(plan));
        SUCCEEDS(pto_moe_wait_senders(plan));
        SUCCEEDS(pto_moe_count_rows(plan, batch));
        SUCCEEDS(pto_moe_write_info(plan, batch));
        SUCCEEDS(pto_moe_batch_rows(plan, batch));
    }
}

/* Expert e multiplies its rows by e + 2, and so the shared expert, -1, keeps them. */
static void run_round(pto_moe *plan, int rank, enum form form)
{
    const int32_t ids[TOKENS][TOP_K] = {{0, 3}, {3, -1}, {1, 2}};
    const int32_t counts_on[RANKS][2] = {{6, 0}, {3, 0}, {0, 6}};
    const uint8_t active[TOKENS] = {1, 1, 0};
    const float weights[TOKENS][TOP_K] = {{0.3F, 0.7F}, {0.6F, 9}, {1, 1}};
    const double gains[TOKENS] = {0.3 * 2 + 0.7 * 5 + 1, 0.6 * 5 + 1, 0};
    float x[TOKENS][HIDDEN], rows[MOST_ROWS][HIDDEN], out[TOKENS][HIDDEN];
    int32_t counts[2] = {0}, info[MOST_ROWS][3];
    const pto_moe_tokens tokens = {.rows = x, .ids = ids[0], .count = TOKENS, .active = active};
    pto_moe_batch batch = {.rows = rows, .info = info[0], .counts = counts, .capacity = MOST_ROWS};
    EACH (TOKENS, HIDDEN)
        x[r][c] = sample(rank, r, c);

    dispatch(plan, form, &batch, &tokens);
    CHECK(counts[0] == counts_on[rank][0] && counts[1] == counts_on[rank][1]);
    CHECK(batch.total == counts[0] + counts[1]);
    EACH (batch.total, HIDDEN) {
        const int expert = pto_moe_first_expert(plan) + (r >= counts[0]);
        CHECK(rows[r][c] == sample(info[r][0], info[r][1], c));
        CHECK(rank == 0 ? info[r][2] == TOP_K : ids[info[r][1]][info[r][2]] == expert);
        rows[r][c] *= (float)(expert + 2);
    }
    if (form == WHOLE) {
        SUCCEEDS(pto_moe_combine(plan, out, rows, weights[0]));
    } else {
        SUCCEEDS(pto_moe_combine_send(plan, rows));
        SUCCEEDS(pto_moe_combine_receive(plan, out, weights[0]));
    }
    EACH (TOKENS, HIDDEN)
        CHECK(near(out[r][c], gains[r] * x[r][c]));
}

static pto_status layer(pto_world *w, void *unused)
{
    const int rank = pto_rank(w);
    pto_moe plan;
    (void)unused;
    SUCCEEDS(pto_moe_init(&plan, w, &config));
    CHECK(pto_moe_local_experts(&plan) == (rank ? 2 : 1));
    CHECK(pto_moe_first_expert(&plan) == (rank ? 2 * (rank - 1) : -1));
    run_round(&plan, rank, WHOLE);
    run_round(&plan, rank, HALVES);
    run_round(&plan, rank, STAGES);
    return pto_moe_free(&plan);
}

int main(void)
{
    CHECK(pto_moe_max_rows(&config, RANKS) >= 6 && pto_moe_max_rows(&config, RANKS) <= MOST_ROWS);
    SUCCEEDS(pto_world_run(RANKS, pto_moe_heap_bytes(&config, RANKS), layer, NULL));
    return 0;
}
