#include "scenario.h"

#include <pto/moe.h>

#include "../support/grid.h"

enum {
    MOST_TOKENS = 5,
    MOST_K = 3,
    WIDEST = 1030,
    MOST_RANKS = 8,
    MOST_ROWS = MOST_RANKS * MOST_TOKENS * MOST_K
};

/* Every rank makes every rank's input, to know what to expect. */
typedef struct {
    int64_t count[MOST_RANKS];
    int32_t ids[MOST_RANKS][MOST_TOKENS * MOST_K];
    uint8_t active[MOST_RANKS][MOST_TOKENS];
    float weights[MOST_TOKENS * MOST_K];
    int round;
} routing;

typedef struct {
    pto_moe plan;
    pto_moe_config config;
    grid x, rows, out;
    int32_t info[MOST_ROWS][3], counts[2];
} layer;

static int feature(const routing *r, int rank, int64_t token, int64_t col)
{
    return (int)((rank * 5L + token * 3L + col + r->round) % 17) - 8;
}

static void choose_routes(routing *r, const pto_moe_config *c, int ranks)
{
    const int64_t only = agreed_between(0, 4) ? -1 : agreed_between(0, c->experts - 1);
    for (int rank = 0; rank < ranks; rank++) {
        r->count[rank] = only < 0 ? agreed_between(0, MOST_TOKENS) : MOST_TOKENS;
        for (int k = 0; k < MOST_TOKENS * MOST_K; k++) {
            r->ids[rank][k] = (int32_t)(only < 0 ? agreed_between(-1, c->experts - 1) : only);
            r->active[rank][k / MOST_K] = only >= 0 || r->round % 3 || agreed_between(0, 2);
            r->weights[k] = (float)agreed_between(1, 1000) / 777;
        }
    }
}

/* Whether a token's way k ends at an expert of this rank. Way top_k is to the shared expert. */
static bool arrives(const pto_world *w, const layer *l, const routing *r, int local, int source,
                    int64_t token, int k)
{
    const int shared = l->config.shared_ranks, self = pto_rank(w),
              each = l->config.experts / (pto_ranks(w) - shared);
    if (!r->active[source][token] || (k == l->config.top_k) != (self < shared))
        return false;
    return self < shared
               ? source % shared == self
               : r->ids[source][token * l->config.top_k + k] == (self - shared) * each + local;
}

/* Checks the batch, and then acts as the experts: expert e adds e + 1, and the shared one 0. */
static void check_and_run_experts(pto_world *w, layer *l, const routing *r, int64_t total)
{
    int64_t row = 0;
    for (int local = 0; local < pto_moe_local_experts(&l->plan); local++) {
        const int64_t first = row;
        for (int source = 0; source < pto_ranks(w); source++)
            for (int64_t way = 0; way < r->count[source] * (l->config.top_k + 1); way++) {
                const int64_t token = way / (l->config.top_k + 1);
                const int k = (int)(way % (l->config.top_k + 1));
                if (!arrives(w, l, r, local, source, token, k))
                    continue;
                CHECK(l->info[row][0] == source && l->info[row][1] == token &&
                      l->info[row][2] == k);
                for (int64_t col = 0; col < l->config.hidden; col++) {
                    CHECK(at(&l->rows, row, col) == feature(r, source, token, col));
                    set(&l->rows, row, col,
                        at(&l->rows, row, col) + pto_moe_first_expert(&l->plan) + local + 1);
                }
                row++;
            }
        CHECK(l->counts[local] == row - first);
    }
    CHECK(total == row);
}

static void check_sums(pto_world *w, const layer *l, const routing *r)
{
    const int self = pto_rank(w), top_k = l->config.top_k;
    uint64_t rounded = 0;
    const grid want = {.dt = l->out.dt, .data = (char *)&rounded};
    for (int64_t token = 0; token < r->count[self]; token++)
        for (int64_t col = 0; col < l->config.hidden; col++) {
            float sum = 0;
            for (int k = 0; k < top_k && r->active[self][token]; k++) {
                const int32_t id = r->ids[self][token * top_k + k];
                const volatile float term =
                    (float)(feature(r, self, token, col) + id + 1) * r->weights[token * top_k + k];
                sum += id < 0 ? 0 : term;
            }
            sum += l->config.shared_ranks && r->active[self][token]
                       ? (float)feature(r, self, token, col)
                       : 0;
            set(&want, 0, 0, sum);
            CHECK(at(&l->out, token, col) == at(&want, 0, 0));
        }
}

/* Makes the batch from the places. */
static void dispatch_places(pto_world *w, bool whole, layer *l, pto_moe_batch *batch,
                            const pto_moe_tokens *tokens)
{
    int32_t indices[MOST_ROWS];
    pto_moe_places places = {indices, batch->info, batch->counts, batch->capacity, 0, NULL, NULL};
    MUST(whole ? PTO_OK : pto_moe_dispatch_send(&l->plan, tokens));
    MUST(whole ? pto_moe_dispatch_places(&l->plan, &places, tokens)
               : pto_moe_dispatch_receive_places(&l->plan, &places));
    CHECK(!places.scales);
    for (int64_t row = 0; row < places.total; row++) {
        CHECK(indices[row] == l->info[row][0] * MOST_TOKENS + l->info[row][1]);
        memcpy(place_in(&l->rows, row, 0), (const char *)places.table + indices[row] * l->rows.step,
               (size_t)l->rows.step);
    }
    batch->total = places.total;
}

static void dispatch_by(pto_world *w, int way, layer *l, pto_moe_batch *batch,
                        const pto_moe_tokens *tokens)
{
    pto_moe *plan = &l->plan;
    if (way > 2) {
        dispatch_places(w, way == 3, l, batch, tokens);
    } else if (way == 0) {
        MUST(pto_moe_dispatch(plan, batch, tokens));
    } else if (way == 1) {
        MUST(pto_moe_dispatch_send(plan, tokens));
        MUST(pto_moe_dispatch_receive(plan, batch));
    } else {
        MUST(pto_moe_route(plan, tokens));
        MUST(pto_moe_copy_local(plan));
        MUST(pto_moe_send_shared(plan));
        MUST(pto_moe_send_routed(plan));
        MUST(pto_moe_set_flags(plan));
        MUST(pto_moe_wait_senders(plan));
        MUST(pto_moe_count_rows(plan, batch));
        MUST(pto_moe_write_info(plan, batch));
        MUST(pto_moe_batch_rows(plan, batch));
    }
}

/* Some rounds skip the combine, and now and then a rank lags. */
static void run_round(pto_world *w, layer *l, int round)
{
    const int self = pto_rank(w);
    routing r = {.round = round};
    choose_routes(&r, &l->config, pto_ranks(w));
    grid x = l->x;
    if (round % 4 == 1)
        x.data = pto_moe_token_buffer(&l->plan);
    const pto_moe_tokens tokens = {r.count[self] ? x.data : NULL,
                                   r.count[self] ? r.ids[self] : NULL, r.count[self],
                                   round % 3 ? NULL : r.active[self]};
    pto_moe_batch batch = {l->rows.data, l->info[0], l->counts,
                           pto_moe_max_rows(&l->config, pto_ranks(w)), 0};
    for (int64_t k = 0; k < r.count[self] * l->config.hidden; k++)
        set(&x, 0, k, feature(&r, self, k / l->config.hidden, k % l->config.hidden));
    sleep_ms(round % 97 == self);
    dispatch_by(w, (round + self) % 5, l, &batch, &tokens);
    check_and_run_experts(w, l, &r, batch.total);
    if (round % 7 >= 4)
        return;
    if ((round + self) % 2) {
        MUST(pto_moe_combine(&l->plan, l->out.data, l->rows.data, r.weights));
    } else {
        MUST(pto_moe_combine_send(&l->plan, l->rows.data));
        memset(l->rows.data, 0xff, (size_t)(batch.total * l->rows.step));
        MUST(pto_moe_combine_receive(&l->plan, l->out.data, r.weights));
    }
    check_sums(w, l, &r);
}

static grid rows_of(enum dtype dt, int64_t rows, int64_t cols)
{
    return (grid){.dt = dt,
                  .rows = rows,
                  .cols = cols,
                  .step = cols * size_of(dt),
                  .data = private_block((size_t)(rows * cols * size_of(dt)))};
}

/* The heap has no more room than the plan asks for. */
static void run_rounds(pto_world *w, enum dtype dt, int dtype, int64_t hidden, int top_k,
                       int shared, int rounds)
{
    layer l = {.config = {2 * (pto_ranks(w) - shared), top_k, hidden, dtype, MOST_TOKENS, shared}};
    void *rest = shared_block(w, HEAP_BYTES - pto_moe_heap_bytes(&l.config, pto_ranks(w)));
    l.x = rows_of(dt, MOST_TOKENS, hidden);
    l.out = rows_of(dt, MOST_TOKENS, hidden);
    l.rows = rows_of(dt, pto_moe_max_rows(&l.config, pto_ranks(w)), hidden);
    MUST(pto_moe_init(&l.plan, w, &l.config));
    for (int round = 0; round < rounds; round++)
        run_round(w, &l, round);
    MUST(pto_moe_free(&l.plan));
    MUST(pto_shmem_free(w, rest));
}

SCENARIO(moe_routes_and_sums_in_each_dtype, ANY_RANKS, 1024)
{
    run_rounds(w, f32, PTO_DTYPE_ID(f32), 19, 3, 0, 60);
    run_rounds(w, bf16, PTO_DTYPE_ID(bf16), WIDEST, 2, pto_ranks(w) > 1, 12);
    run_rounds(w, f16, PTO_DTYPE_ID(f16), 1, 1, pto_ranks(w) / 2, 30);
}

SCENARIO(moe_runs_thousands_of_rounds_on_one_plan, 3, USUAL_STAGING)
{
    run_rounds(w, f32, PTO_DTYPE_ID(f32), 3, 2, 0, 3000);
}

static void start_plan(pto_world *w, pto_moe *plan, int top_k, int64_t hidden)
{
    const pto_moe_config config = {2, top_k, hidden, PTO_DTYPE_ID(f32), 2, 0};
    MUST(pto_moe_init(plan, w, &config));
}

SCENARIO(moe_takes_a_rank_with_no_tokens, 2, USUAL_STAGING)
{
    pto_moe plan;
    float rows[2] = {0}, out[2] = {0};
    int32_t info[3] = {9, 9, 9}, counts[1];
    const pto_moe_tokens one = {(float[]){1, 2}, (int32_t[]){1}, 1, NULL}, none = {0};
    pto_moe_batch batch = {rows, info, counts, 1, 0};
    start_plan(w, &plan, 1, 2);
    MUST(pto_moe_dispatch(&plan, &batch, pto_rank(w) ? &none : &one));
    CHECK(batch.total == pto_rank(w) && counts[0] == pto_rank(w));
    CHECK(pto_rank(w) == 0 || (rows[0] == 1 && rows[1] == 2 && !info[0] && !info[1] && !info[2]));
    MUST(pto_rank(w) ? pto_moe_combine(&plan, NULL, rows, NULL)
                     : pto_moe_combine(&plan, out, NULL, (float[]){1}));
    CHECK(pto_rank(w) == 1 || (out[0] == 1 && out[1] == 2));
    MUST(pto_moe_free(&plan));
}

SCENARIO(moe_takes_unrouted_and_repeated_ids, 1, USUAL_STAGING)
{
    pto_moe plan;
    float rows[2], out[2];
    int32_t info[6], counts[2];
    const pto_moe_tokens unrouted = {(float[]){2, 4}, (int32_t[]){1, -1, -1, -1}, 2, NULL},
                         twice = {(float[]){4}, (int32_t[]){1, 1}, 1, NULL};
    pto_moe_batch batch = {rows, info, counts, 2, 0};
    start_plan(w, &plan, 2, 1);
    REFUSED("pto_moe_combine: no dispatch has started", pto_moe_combine(&plan, out, rows, out));
    MUST(pto_moe_dispatch(&plan, &batch, &unrouted));
    MUST(pto_moe_combine(&plan, out, rows, (float[]){0.5F, 0.5F, 0.5F, 0.5F}));
    CHECK(counts[0] == 0 && counts[1] == 1 && out[0] == 1 && out[1] == 0);
    REFUSED("has done that already", pto_moe_combine(&plan, out, rows, out));
    MUST(pto_moe_dispatch_send(&plan, &twice));
    REFUSED("has sent and not received", pto_moe_dispatch_send(&plan, &twice));
    MUST(pto_moe_dispatch_receive(&plan, &batch));
    MUST(pto_moe_combine(&plan, out, rows, (float[]){0.25F, 0.75F}));
    CHECK(counts[0] == 0 && counts[1] == 2 && info[2] == 0 && info[4] == 0 && info[5] == 1 &&
          out[0] == 4);
    MUST(pto_moe_free(&plan));
}

SCENARIO(moe_can_write_the_batch_over_the_tokens, 1, USUAL_STAGING)
{
    pto_moe plan;
    int32_t counts[2];
    start_plan(w, &plan, 2, 1);
    for (int shift = 0; shift < 3; shift++) {
        float rows[5] = {0};
        rows[shift] = 3;
        rows[shift + 1] = 5;
        const pto_moe_tokens tokens = {rows + shift, (int32_t[]){1, 1, 0, 0}, 2, NULL};
        pto_moe_batch batch = {rows + 1, NULL, counts, 4, 0};
        MUST(pto_moe_dispatch(&plan, &batch, &tokens));
        CHECK(rows[1] == 5 && rows[2] == 5 && rows[3] == 3 && rows[4] == 3);
    }
    MUST(pto_moe_free(&plan));
}

/* A token has more rows than are copied at once. They start all over a cache line, and about half
 * of them are past PTO_STREAM_BYTES. */
SCENARIO(moe_copies_a_token_to_many_rows_of_a_large_batch, 1, USUAL_STAGING)
{
    enum { HIDDEN = 1501, TOP_K = 11, ROWS = 2 * TOP_K };
    float *x = private_block(sizeof(float[2][HIDDEN])),
          *rows = private_block(sizeof(float[ROWS * HIDDEN + 1]));
    int32_t ids[ROWS], counts[2];
    pto_moe plan;
    const pto_moe_tokens tokens = {x, ids, 2, NULL};
    pto_moe_batch batch = {rows, NULL, counts, ROWS, 0};
    for (int k = 0; k < 2 * HIDDEN; k++)
        x[k] = (float)(k + 1);
    for (int slot = 0; slot < ROWS; slot++)
        ids[slot] = slot % 2;
    start_plan(w, &plan, TOP_K, HIDDEN);
    MUST(pto_moe_dispatch(&plan, &batch, &tokens));
    for (int k = 0; k < ROWS * HIDDEN; k++) {
        const int row = k / HIDDEN, slot = row % TOP_K * 2 + row / TOP_K;
        CHECK(rows[k] == x[slot / TOP_K * HIDDEN + k % HIDDEN]);
    }
    CHECK(rows[(ptrdiff_t)ROWS * HIDDEN] == 0);
    MUST(pto_moe_free(&plan));
}

SCENARIO(moe_refuses_tokens_that_peers_could_overwrite, 1, USUAL_STAGING)
{
    pto_moe plan;
    int32_t index = 9, counts[2];
    pto_moe_places places = {.indices = &index, .counts = counts, .capacity = 1};
    start_plan(w, &plan, 1, 1);
    float *buffer = pto_moe_token_buffer(&plan);
    const pto_moe_tokens tokens = {buffer, (int32_t[]){1}, 1, NULL};
    *buffer = 5;
    REFUSED("not for a dispatch in fp8", pto_moe_dispatch_send_fp8(&plan, &tokens));
    MUST(pto_moe_dispatch_places(&plan, &places, &tokens));
    CHECK(index == 0 && places.table == buffer && *buffer == 5);
    REFUSED("only this round's pto_moe_token_buffer", pto_moe_dispatch_send(&plan, &tokens));
    MUST(pto_moe_free(&plan));
}

/* Rank 0 reads its table only after rank 1 has sent the next round. */
SCENARIO(moe_keeps_the_table_while_a_peer_runs_ahead, 2, USUAL_STAGING)
{
    pto_moe plan;
    int32_t indices[2], counts[1];
    pto_moe_places places = {.indices = indices, .counts = counts, .capacity = 2};
    const pto_moe_tokens first = {(float[]){10 + (float)pto_rank(w)}, (int32_t[]){0}, 1, NULL},
                         second = {(float[]){99}, (int32_t[]){0}, 1, NULL};
    start_plan(w, &plan, 1, 1);
    REFUSED(
        "their indices are a null pointer",
        pto_moe_dispatch_places(&plan, &(pto_moe_places){.counts = counts, .capacity = 1}, &first));
    MUST(pto_moe_dispatch_places(&plan, &places, &first));
    MUST(pto_rank(w) ? pto_moe_dispatch_send(&plan, &second) : PTO_OK);
    MUST(pto_shmem_barrier(w));
    const float *table = places.table;
    CHECK(pto_rank(w) ? places.total == 0 : table[indices[0]] == 10 && table[indices[1]] == 11);
    MUST(pto_rank(w) ? pto_moe_dispatch_receive_places(&plan, &places)
                     : pto_moe_dispatch_places(&plan, &places, &second));
    MUST(pto_moe_free(&plan));
}

/* Rank 0 gives the tokens, and both ranks must be told `text` with nothing written. */
static void expect_refusal(pto_world *w, pto_moe_tokens bad, int64_t room, pto_status status,
                           const char *text)
{
    pto_moe plan;
    float rows[4] = {0};
    int32_t counts[1] = {9};
    const pto_moe_tokens none = {0};
    pto_moe_batch batch = {rows, NULL, counts, room, 0};
    start_plan(w, &plan, 1, 1);
    meet_before_failing(w);
    const pto_status got = pto_moe_dispatch(&plan, &batch, pto_rank(w) ? &none : &bad);
    FAILS(pto_rank(w) ? PTO_ABORTED : status, text, got ? got : pto_shmem_barrier(w));
    CHECK(rows[0] == 0 && (counts[0] == 9 || pto_rank(w) == 1));
    CHECK(pto_moe_free(&plan) != PTO_OK);
}

SCENARIO(moe_refuses_too_many_tokens, 2, USUAL_STAGING)
{
    expect_refusal(w, (pto_moe_tokens){(float[]){1, 2, 3}, (int32_t[]){1, 1, 1}, 3, NULL}, 4,
                   PTO_OVER_CAPACITY, "rank 0 has 3 tokens, but the plan takes at most 2");
}

SCENARIO(moe_refuses_an_id_out_of_range, 2, USUAL_STAGING)
{
    expect_refusal(w, (pto_moe_tokens){(float[]){1, 2}, (int32_t[]){1, 2}, 2, NULL}, 4,
                   PTO_BAD_ARGUMENT, "token 1 has the expert id 2 at k = 0; ids are from -1 to 1");
}

SCENARIO(moe_refuses_a_batch_without_room, 2, USUAL_STAGING)
{
    expect_refusal(w, (pto_moe_tokens){(float[]){1, 2}, (int32_t[]){0, 0}, 2, NULL}, 1,
                   PTO_OVER_CAPACITY, "rank 0 is sent 2 rows, but its batch has room for 1");
}

SCENARIO(moe_refuses_a_bad_config, 2, USUAL_STAGING)
{
    pto_moe plan;
    pto_moe_config config = {3, 1, 1 << 20, PTO_DTYPE_ID(f32), 8, 0};
    REFUSED("3 experts do not divide over 2 ranks", pto_moe_init(&plan, w, &config));
    config.experts = 2;
    char full[128];
    (void)snprintf(full, sizeof full,
                   "%d bytes is full; leave room for pto_moe_heap_bytes, which is %zu for 2 ranks",
                   HEAP_BYTES, pto_moe_heap_bytes(&config, 2));
    FAILS(PTO_OVER_CAPACITY, full, pto_moe_init(&plan, w, &config));
    MUST(pto_shmem_barrier(w));
    config.hidden = 4 + pto_rank(w);
    FAILS(PTO_MISMATCH, "rank 0 has hidden 4, but another has 5", pto_moe_init(&plan, w, &config));
}

SCENARIO(moe_names_the_dtypes_that_ranks_disagree_on, 2, USUAL_STAGING)
{
    pto_moe plan;
    const pto_moe_config config = {2, 1, 4, pto_rank(w) ? PTO_DTYPE_ID(f16) : PTO_DTYPE_ID(bf16),
                                   2, 0};
    FAILS(PTO_MISMATCH, "rank 1 has dtype f16, but another has bf16",
          pto_moe_init(&plan, w, &config));
}

static const pto_moe_tokens no_tokens = {0};

static void start_plan_for_three(pto_world *w, pto_moe *plan)
{
    const pto_moe_config config = {3, 1, 4, PTO_DTYPE_ID(f32), 2, 0};
    MUST(pto_moe_init(plan, w, &config));
}

static pto_status dispatch_nothing(pto_moe *plan)
{
    int32_t counts[1];
    pto_moe_batch batch = {NULL, NULL, counts, 0, 0};
    return pto_moe_dispatch(plan, &batch, &no_tokens);
}

SCENARIO(moe_tells_a_dispatch_from_a_barrier, 3, USUAL_STAGING)
{
    pto_moe plan;
    start_plan_for_three(w, &plan);
    meet_before_failing(w);
    FAILS(PTO_MISMATCH, "pto_moe_dispatch (round 1), but rank 2 in pto_shmem_barrier",
          pto_rank(w) == 2 ? pto_shmem_barrier(w) : dispatch_nothing(&plan));
    CHECK(pto_moe_free(&plan) == PTO_MISMATCH);
}

SCENARIO(moe_tells_a_combine_from_the_next_dispatch, 3, USUAL_STAGING)
{
    pto_moe plan;
    start_plan_for_three(w, &plan);
    MUST(dispatch_nothing(&plan));
    meet_before_failing(w);
    FAILS(PTO_MISMATCH, "in another dispatch or combine",
          pto_rank(w) == 2 ? dispatch_nothing(&plan) : pto_moe_combine(&plan, NULL, NULL, NULL));
    CHECK(pto_moe_free(&plan) == PTO_MISMATCH);
}

SCENARIO(moe_tells_the_dispatches_of_two_plans_apart, 3, USUAL_STAGING)
{
    pto_moe plans[2];
    start_plan_for_three(w, &plans[0]);
    start_plan_for_three(w, &plans[1]);
    meet_before_failing(w);
    FAILS(PTO_MISMATCH, "in another dispatch or combine",
          dispatch_nothing(&plans[pto_rank(w) == 1]));
    CHECK(pto_moe_free(&plans[0]) == PTO_MISMATCH && pto_moe_free(&plans[1]) == PTO_MISMATCH);
}

/* The ranks put a barrier before, between and after the halves, and a late one makes the others
 * stall. In the second round rank 0 is in the barrier while rank 1 still waits for rank 2's flag.
 */
SCENARIO(moe_takes_a_barrier_between_its_halves, 3, USUAL_STAGING)
{
    pto_moe plan;
    int32_t counts[1];
    pto_moe_batch batch = {NULL, NULL, counts, 0, 0};
    start_plan_for_three(w, &plan);
    for (int round = 0; round < 2; round++) {
        const int barrier_at = round ? 1 + pto_rank(w) % 2 : pto_rank(w) % 2;
        sleep_ms(pto_rank(w) == 2 ? 100 : 0);
        MUST(barrier_at == 0 ? pto_shmem_barrier(w) : PTO_OK);
        MUST(pto_moe_dispatch_send(&plan, &no_tokens));
        MUST(barrier_at == 1 ? pto_shmem_barrier(w) : PTO_OK);
        MUST(pto_moe_dispatch_receive(&plan, &batch));
        MUST(barrier_at == 2 ? pto_shmem_barrier(w) : PTO_OK);
    }
    MUST(pto_moe_free(&plan));
}

/* Rank 0 lacks the flag of only one rank, which waits for it by way of others. */
SCENARIO(moe_tells_a_dispatch_from_a_relayed_barrier, MANY_RANKS, USUAL_STAGING)
{
    const pto_moe_config config = {pto_ranks(w), 1, 4, PTO_DTYPE_ID(f32), 2, 0};
    const pto_moe_tokens none = {0};
    int32_t counts[1];
    pto_moe_batch batch = {NULL, NULL, counts, 0, 0};
    pto_moe plan;
    MUST(pto_moe_init(&plan, w, &config));
    meet_before_failing(w);
    pto_status status =
        pto_rank(w) == pto_ranks(w) - 3 ? PTO_OK : pto_moe_dispatch_send(&plan, &none);
    if (!status)
        status = pto_rank(w) ? pto_shmem_barrier(w) : pto_moe_dispatch_receive(&plan, &batch);
    FAILS(PTO_MISMATCH, "rank 0 is in pto_moe_dispatch_receive (round 1), but", status);
    CHECK(pto_moe_free(&plan) == PTO_MISMATCH);
}
