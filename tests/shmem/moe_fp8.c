/* Dispatch in fp8. Expected codes and scales come from the tests' own MX formulas. */
#include "scenario.h"

#include <pto/moe.h>

#include "../support/narrow.h"

#include <math.h>

enum { TOKENS = 3, TOP_K = 2, HIDDEN = 77, BLOCKS = 3, RANKS = 3 };
enum { MOST_ROWS = RANKS * TOKENS * TOP_K };
typedef enum { WHOLE, HALVES, QUANTISED, PLACES, FORMS } form;

/* One rank's tokens, and what they become. */
typedef struct {
    float storage[TOKENS][HIDDEN];
    uint8_t codes[TOKENS][HIDDEN], scales[TOKENS][BLOCKS];
    int32_t ids[TOKENS][TOP_K];
} source;

typedef struct {
    uint8_t rows[MOST_ROWS][HIDDEN], scales[MOST_ROWS][BLOCKS];
    int32_t info[MOST_ROWS][3], indices[MOST_ROWS], count;
} arrivals;

/* The blocks differ in size by up to 2^12. */
static void make_source(source *s, enum dtype dt, int ranks)
{
    const grid x = dense_grid(dt, s->storage, TOKENS, HIDDEN);
    EACH_PLACE (x, token, col)
        set(&x, token, col,
            ldexp((double)agreed_between(-9999, 9999) / 777, 3 * (int)(token - col / 32)));
    EACH_PLACE (x, token, col) {
        uint8_t *scale = &s->scales[token][col / 32];
        if (col % 32 == 0)
            *scale = (uint8_t)mx_scale(DTYPE_e4m3, block_extreme(&x, token, col), true);
        s->codes[token][col] = (uint8_t)encode_narrow(
            DTYPE_e4m3,
            rounded_to(DTYPE_e4m3, at(&x, token, col) / decode_e8m0(*scale), TIES_TO_EVEN, true));
    }
    for (int way = 0; way < TOKENS * TOP_K; way++)
        s->ids[way / TOP_K][way % TOP_K] = (int32_t)agreed_between(-1, ranks - 1);
}

static void dispatch_as(pto_world *w, form f, pto_moe *plan, arrivals *got, const source *own)
{
    const pto_moe_tokens tokens = {f == QUANTISED ? (const void *)own->codes : own->storage,
                                   own->ids[0], TOKENS, NULL};
    pto_moe_batch batch = {got->rows, got->info[0], &got->count, MOST_ROWS, 0};
    pto_moe_places places = {got->indices, got->info[0], &got->count, MOST_ROWS, 0, NULL, NULL};
    if (f == WHOLE) {
        MUST(pto_moe_dispatch_fp8(plan, &batch, got->scales[0], &tokens));
        return;
    }
    MUST(f == QUANTISED ? pto_moe_dispatch_send_quantised(plan, &tokens, own->scales[0])
                        : pto_moe_dispatch_send_fp8(plan, &tokens));
    MUST(f == PLACES ? pto_moe_dispatch_receive_places(plan, &places)
                     : pto_moe_dispatch_receive_fp8(plan, &batch, got->scales[0]));
    for (int64_t row = 0; row < places.total; row++) {
        const ptrdiff_t index = got->indices[row];
        memcpy(got->rows[row], (const uint8_t *)places.table + index * HIDDEN, HIDDEN);
        memcpy(got->scales[row], places.scales + index * BLOCKS, BLOCKS);
    }
}

static void check_arrivals(pto_world *w, const arrivals *got, const source *all)
{
    int row = 0;
    for (int way = 0; way < pto_ranks(w) * TOKENS * TOP_K; way++) {
        const int from = way / TOP_K / TOKENS, token = way / TOP_K % TOKENS, k = way % TOP_K;
        if (all[from].ids[token][k] != pto_rank(w))
            continue;
        CHECK(got->info[row][0] == from && got->info[row][1] == token && got->info[row][2] == k);
        CHECK(memcmp(got->rows[row], all[from].codes[token], HIDDEN) == 0);
        CHECK(memcmp(got->scales[row], all[from].scales[token], BLOCKS) == 0);
        row++;
    }
    CHECK(got->count == row);
}

/* An expert answers with its id plus the column, in the config's dtype. */
static void check_combine(pto_world *w, pto_moe *plan, enum dtype dt, int rows, const source *own)
{
    const float weights[TOKENS][TOP_K] = {{1, 0.5F}, {1, 0.5F}, {1, 0.5F}};
    float results[MOST_ROWS][HIDDEN], sums[TOKENS][HIDDEN];
    const grid answers = dense_grid(dt, results, rows, HIDDEN),
               out = dense_grid(dt, sums, TOKENS, HIDDEN);
    EACH_PLACE (answers, row, col)
        set(&answers, row, col, pto_rank(w) + col);
    MUST(pto_moe_combine(plan, sums, results, weights[0]));
    EACH_PLACE (out, token, col) {
        any_number want = 0;
        for (int k = 0; k < TOP_K; k++)
            want += own->ids[token][k] < 0 ? 0 : (any_number)(own->ids[token][k] + col) / (k + 1);
        CHECK(at(&out, token, col) == want);
    }
}

/* The ranks take different forms, and the heap has no more room than the plan asks for. */
static void run_in_fp8(pto_world *w, enum dtype dt, int dtype, source *all, arrivals *got)
{
    const pto_moe_config config = {pto_ranks(w), TOP_K, HIDDEN, dtype, TOKENS, 0};
    void *rest = shared_block(w, HEAP_BYTES - pto_moe_heap_bytes(&config, pto_ranks(w)));
    pto_moe plan;
    MUST(pto_moe_init(&plan, w, &config));
    for (int rank = 0; rank < pto_ranks(w); rank++)
        make_source(&all[rank], dt, pto_ranks(w));
    for (int round = 0; round < FORMS; round++) {
        memset(got, 0xff, sizeof *got);
        dispatch_as(w, (form)((round + pto_rank(w)) % FORMS), &plan, got, &all[pto_rank(w)]);
        check_arrivals(w, got, all);
        check_combine(w, &plan, dt, got->count, &all[pto_rank(w)]);
        for (int rank = 0; rank < pto_ranks(w); rank++)
            all[rank].ids[round % TOKENS][round % TOP_K] =
                (int32_t)agreed_between(-1, pto_ranks(w) - 1);
    }
    MUST(pto_moe_free(&plan));
    MUST(pto_shmem_free(w, rest));
}

SCENARIO(moe_dispatches_each_dtype_in_fp8, RANKS, 64)
{
    source *all = private_block(sizeof(source[RANKS]));
    arrivals *got = private_block(sizeof *got);
    run_in_fp8(w, f32, PTO_DTYPE_ID(f32), all, got);
    run_in_fp8(w, f16, PTO_DTYPE_ID(f16), all, got);
    run_in_fp8(w, bf16, PTO_DTYPE_ID(bf16), all, got);
}

SCENARIO(moe_receives_a_round_only_as_it_was_sent, 1, USUAL_STAGING)
{
    const pto_moe_config config = {1, 1, 1, PTO_DTYPE_ID(f32), 1, 0};
    const pto_moe_tokens tokens = {(float[]){-7}, (int32_t[]){0}, 1, NULL};
    float row = 0;
    uint8_t code = 0, scale = 0;
    int32_t count = 0;
    pto_moe_batch wide = {&row, NULL, &count, 1, 0}, narrow = {&code, NULL, &count, 1, 0};
    pto_moe plan;
    MUST(pto_moe_init(&plan, w, &config));
    REFUSED("the scales are a null pointer", pto_moe_dispatch_fp8(&plan, &narrow, NULL, &tokens));
    REFUSED("the scales are a null pointer", pto_moe_dispatch_send_quantised(&plan, &tokens, NULL));
    MUST(pto_moe_dispatch_send_fp8(&plan, &tokens));
    REFUSED("this round was sent in fp8", pto_moe_dispatch_receive(&plan, &wide));
    MUST(pto_moe_dispatch_receive_fp8(&plan, &narrow, &scale));
    CHECK(code == 0xfe && scale == 127 - 6); /* -448 / 64 */
    MUST(pto_moe_dispatch_send(&plan, &tokens));
    REFUSED("this round was not sent in fp8", pto_moe_dispatch_receive_fp8(&plan, &narrow, &scale));
    MUST(pto_moe_dispatch_receive(&plan, &wide));
    CHECK(row == -7);
    MUST(pto_moe_free(&plan));
}

SCENARIO(moe_tells_ranks_that_disagree_on_fp8, 2, USUAL_STAGING)
{
    const pto_moe_config config = {2, 1, 4, PTO_DTYPE_ID(bf16), 1, 0};
    const pto_moe_tokens none = {0};
    int32_t count = 9;
    pto_moe_batch batch = {NULL, NULL, &count, 0, 0};
    pto_moe plan;
    MUST(pto_moe_init(&plan, w, &config));
    meet_before_failing(w);
    FAILS(PTO_MISMATCH, "e4m3",
          pto_rank(w) ? pto_moe_dispatch_fp8(&plan, &batch, NULL, &none)
                      : pto_moe_dispatch(&plan, &batch, &none));
    CHECK(count == 9 && pto_moe_free(&plan) == PTO_MISMATCH);
}
