/* A mixture-of-experts layer: router, dispatch, each expert's two-layer network, and combine. Every
 * rank checks its tokens against plain C that knows nothing of ranks. */
#include "launch.h"

#include <pto/moe.h>
#include <pto/pto.h>

#include <math.h>

enum {
    HIDDEN = 45,
    INNER = 70,
    TOP_K = 2,
    PER_RANK = 3,
    TOKENS = 24,
    MOST_EXPERTS = 192,
    ROWS = 16
};

/* Weights and inputs come from a formula, so that any rank can make any of them. */
static float made_up(int seed, int row, int col)
{
    return (float)sin(seed * 12.9 + row * row * 0.78 + col * (3.7 + row + seed)) / 3;
}

#define FILL(t, seed)                                                                              \
    for (int r = 0; r < pto_valid_rows(t); r++)                                                    \
        for (int c = 0; c < pto_valid_cols(t); c++)                                                \
    PTO_AT(t, r, c) = made_up(seed, r, c)

typedef PTO_TILE_DYN(f32, TOKENS, HIDDEN) token_tile;
enum { GATE = -1 };

/* The TOP_K likeliest experts of each token, and their probabilities. */
static void route(int32_t *ids, float *weights, const token_tile *x, int experts)
{
    const pto_layout choices = pto_dense(pto_valid_rows(x), TOP_K);
    PTO_TILE_DYN(f32, HIDDEN, MOST_EXPERTS) gate;
    PTO_TILE_DYN(f32, TOKENS, MOST_EXPERTS) scores;
    PTO_TILE_DYN(f32, TOKENS, 1) best;
    PTO_TILE_DYN(i32, TOKENS, 1) which;
    pto_set_valid(&gate, HIDDEN, experts);
    FILL(&gate, GATE);
    pto_tmatmul(&scores, x, &gate);
    pto_trowsoftmax(&scores, &scores);
    for (int k = 0; k < TOP_K; k++) {
        pto_trowargmax_val(&best, &which, &scores);
        pto_tstore(ids, &choices, &which, 0, k);
        pto_tstore(weights, &choices, &best, 0, k);
        for (int token = 0; token < pto_valid_rows(x); token++)
            PTO_AT(&scores, token, PTO_AT(&which, token, 0)) = -1;
    }
}

/* results = relu(x * up) * down, where x is the rows of the table that the indices name. */
static void run_expert(float *results, const float *table, const pto_layout *table_layout,
                       const int32_t *indices, int64_t count, int expert)
{
    const pto_layout batch = pto_dense(count, HIDDEN), list = pto_dense(count, 1);
    PTO_TILE(f32, HIDDEN, INNER) up;
    PTO_TILE(f32, INNER, HIDDEN) down;
    PTO_TILE_DYN(i32, ROWS, 1) which;
    PTO_TILE_DYN(f32, ROWS, HIDDEN) x;
    PTO_TILE_DYN(f32, ROWS, INNER) inner;
    PTO_VIEW(f32, ROWS, HIDDEN) some;
    FILL(&up, 2 * expert);
    FILL(&down, 2 * expert + 1);
    for (int64_t i = 0; i < count; i += ROWS) {
        pto_tload(&which, indices, &list, i, 0);
        pto_mgather(&x, table, table_layout, &which);
        pto_tmatmul(&inner, &x, &up);
        pto_trelu(&inner, &inner);
        pto_tview(&some, results, &batch, i, 0);
        pto_tmatmul(&some, &inner, &down);
    }
}

/* The experts read each token where it has arrived, so no batch of copies is made. */
static pto_status run_layer(pto_moe *plan, int ranks, float *out, const pto_moe_tokens *tokens,
                            const float *weights)
{
    enum { MOST_ROWS = MOST_EXPERTS / PER_RANK * TOKENS * TOP_K };
    const pto_layout table = pto_dense(ranks * TOKENS, HIDDEN);
    int32_t indices[MOST_ROWS], counts[PER_RANK];
    float results[MOST_ROWS][HIDDEN];
    pto_moe_places places = {.indices = indices, .counts = counts, .capacity = MOST_ROWS};
    TRY(pto_moe_dispatch_places(plan, &places, tokens));
    for (int e = 0, row = 0; e < pto_moe_local_experts(plan); row += counts[e++])
        run_expert(results[row], places.table, &table, indices + row, counts[e],
                   pto_moe_first_expert(plan) + e);
    return pto_moe_combine(plan, out, results, weights);
}

static double dot(const float *x, int seed, int col)
{
    double sum = 0;
    for (int h = 0; h < HIDDEN; h++)
        sum += (double)x[h] * made_up(seed, h, col);
    return sum;
}

/* Takes the router's ids if no other expert is likelier by more than rounding can explain. */
static bool is_token_right(const float *out, const float *x, const int32_t *ids, int experts)
{
    double want[HIDDEN] = {0}, total = 0;
    bool right = ids[0] != ids[1];
    for (int e = 0; e < experts; e++) {
        total += exp(dot(x, GATE, e));
        right &= e == ids[0] || dot(x, GATE, e) < dot(x, GATE, ids[1]) + 1e-5;
    }
    for (int k = 0; k < TOP_K; k++)
        for (int j = 0; j < INNER; j++) {
            const double inner = fmax(0, dot(x, 2 * ids[k], j)) * exp(dot(x, GATE, ids[k])) / total;
            for (int h = 0; h < HIDDEN; h++)
                want[h] += inner * made_up(2 * ids[k] + 1, j, h);
        }
    for (int h = 0; h < HIDDEN; h++)
        right &= fabs(out[h] - want[h]) < 1e-5;
    return right;
}

static pto_moe_config config_for(int ranks)
{
    return (pto_moe_config){.experts = PER_RANK * ranks,
                            .top_k = TOP_K,
                            .hidden = HIDDEN,
                            .dtype = PTO_DTYPE_ID(f32),
                            .max_tokens = TOKENS};
}

static size_t heap_for(int ranks)
{
    const pto_moe_config config = config_for(ranks);
    return pto_moe_heap_bytes(&config, ranks);
}

static pto_status run(pto_world *w, void *unused)
{
    const pto_moe_config config = config_for(pto_ranks(w));
    const int64_t count = TOKENS - pto_rank(w) * 7 % (TOKENS + 1);
    token_tile x;
    int32_t ids[TOKENS][TOP_K];
    float weights[TOKENS][TOP_K], out[TOKENS][HIDDEN];
    pto_moe plan;
    (void)unused;
    pto_set_valid(&x, count, HIDDEN);
    FILL(&x, 1000 + pto_rank(w));
    route(ids[0], weights[0], &x, config.experts);

    TRY(pto_moe_init(&plan, w, &config));
    const pto_moe_tokens tokens = {.rows = x.data, .ids = ids[0], .count = count};
    const pto_status status = run_layer(&plan, pto_ranks(w), out[0], &tokens, weights[0]);
    for (int token = 0; !status && token < count; token++)
        if (!is_token_right(out[token], x.data[token], ids[token], config.experts))
            pto_world_abort(w, PTO_ABORTED, "token %d differs from the reference", token);
    TRY(pto_moe_free(&plan));
    if (pto_rank(w) == 0)
        printf("moe_layer, %d experts on %d ranks: correct\n", config.experts, pto_ranks(w));
    return status;
}

int main(int argc, char **argv)
{
    return launch(argc, argv, heap_for, run);
}
