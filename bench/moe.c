/* MoE dispatch in each form, beside an MPI program that sends each token once. A dispatch is timed
 * alone, with experts that read each of their rows, and with a combine of the rows as they came.
 * The last two write their tokens first, as a real layer does. */
#include "moe_by_mpi.h"

#include "../tests/support/narrow.h"

#include <math.h>

typedef enum { ALONE, READ, COMBINE } sequel;

/* Where the last dispatch left the batch's rows. */
typedef enum { IN_BATCH, IN_TABLE, AT_MPI_PLACES } row_source;

typedef struct {
    pto_moe_config config;
    pto_moe plan, plan_over_mpi, plan_with_tokens;
    mpi_layer by_mpi;
    pto_moe_tokens tokens;
    pto_moe_batch batch;
    pto_moe_places places;
    uint8_t *scales;
    void *x;
    pto_bf16 *out;
    float *weights;
    size_t row_bytes;
    row_source source;
    bool fp8;
} layer;

typedef struct {
    layer *layer;
    sequel sequel;
} problem;

/* Distinct experts, spread evenly. */
static int32_t id_of(const layer *l, int rank, int64_t token, int k)
{
    const uint64_t mixed = (uint64_t)(token * 2 + rank + 1) * 0x9e3779b97f4a7c15U >> (8 + 5 * k);
    return (int32_t)((mixed % (uint64_t)(l->config.experts / TOP_K)) * TOP_K + (uint64_t)k);
}

static float feature(int rank, int64_t token, int64_t col)
{
    return (float)((rank * 31L + token * 7L + col) % 101);
}

static size_t bytes_of_row(const layer *l)
{
    return l->fp8 ? l->row_bytes / 2 : l->row_bytes;
}

static const void *place_of_row(const layer *l, int64_t row)
{
    if (l->source == AT_MPI_PLACES)
        return l->by_mpi.places[row];
    return l->source == IN_TABLE
               ? (const char *)l->places.table + (size_t)l->places.indices[row] * bytes_of_row(l)
               : (const char *)l->batch.rows + (size_t)row * bytes_of_row(l);
}

/* e4m3 keeps four bits. */
static bool is_row_right(const layer *l, int64_t row, int source, int64_t token)
{
    const int64_t blocks = l->config.hidden / PTO_QUANT_BLOCK;
    const pto_bf16 *values = place_of_row(l, row);
    const uint8_t *codes = place_of_row(l, row);
    const uint8_t *scales = l->fp8 && l->source == IN_TABLE
                                ? l->places.scales + l->places.indices[row] * blocks
                                : l->scales + row * blocks;
    bool right = true;
    for (int64_t col = 0; col < l->config.hidden; col += l->fp8 ? 31 : 1) {
        const float want = feature(source, token, col);
        const int64_t block = col / PTO_QUANT_BLOCK;
        right &= l->fp8 ? fabsl(decode_narrow(DTYPE_e4m3, codes[col]) * decode_e8m0(scales[block]) -
                                want) <= want / 16
                        : pto_bf16_to_f32(values[col]) == want;
    }
    return right;
}

static void reset(void *data)
{
    const layer *l = ((problem *)data)->layer;
    memset(l->batch.rows, 0xff, (size_t)l->batch.capacity * l->row_bytes);
    memset(l->batch.info, 0xff, (size_t)l->batch.capacity * sizeof(int32_t[3]));
    memset(l->out, 0xff, (size_t)l->tokens.count * l->row_bytes);
}

static bool is_right(void *data)
{
    const problem *p = data;
    const layer *l = p->layer;
    const int64_t each = l->config.experts / 2;
    int64_t row = 0;
    bool right = true;
    for (int64_t expert = my_rank * each; expert < (my_rank + 1) * each; expert++)
        for (int64_t slot = 0; slot < 2 * l->tokens.count * TOP_K; slot++) {
            const int source = (int)(slot / TOP_K / l->tokens.count), k = (int)(slot % TOP_K);
            const int64_t token = slot / TOP_K % l->tokens.count;
            if (id_of(l, source, token, k) != expert)
                continue;
            const int32_t *info = l->batch.info + 3 * row;
            right &= info[0] == source && info[1] == token && info[2] == k;
            right &= is_row_right(l, row++, source, token);
        }
    return right && row == l->batch.total &&
           (p->sequel != COMBINE ||
            memcmp(l->out, l->tokens.rows, (size_t)l->tokens.count * l->row_bytes) == 0);
}

/* Tokens that never change stay in the cache of a peer that fetches them, and so never travel. */
static void write_tokens_in(const problem *p, volatile char *x)
{
    const size_t bytes = (size_t)p->layer->tokens.count * p->layer->row_bytes;
    for (size_t at = 0; p->sequel != ALONE && at < bytes; at += 64)
        x[at] = x[at];
}

static layer *write_tokens(const problem *p)
{
    write_tokens_in(p, p->layer->x);
    return p->layer;
}

static void run_experts(const problem *p, row_source source, bool fp8)
{
    layer *l = p->layer;
    l->source = source;
    l->fp8 = fp8;
    if (source == IN_TABLE)
        l->batch.total = l->places.total;
    const size_t bytes = bytes_of_row(l);
    for (int64_t row = 0; p->sequel == READ && row < l->batch.total; row++)
        BARE_LOADS(place_of_row(l, row), bytes);
}

static void copy_with(const problem *p, pto_moe *plan)
{
    layer *l = write_tokens(p);
    must(pto_moe_dispatch(plan, &l->batch, &l->tokens));
    run_experts(p, IN_BATCH, false);
    if (p->sequel == COMBINE)
        must(pto_moe_combine(plan, l->out, l->batch.rows, l->weights));
}

static void by_copy(void *data)
{
    copy_with(data, &((problem *)data)->layer->plan);
}

static void by_mpi_transport(void *data)
{
    copy_with(data, &((problem *)data)->layer->plan_over_mpi);
}

static void by_places(void *data)
{
    layer *l = write_tokens(data);
    must(pto_moe_dispatch_places(&l->plan, &l->places, &l->tokens));
    run_experts(data, IN_TABLE, false);
}

static void by_token_buffer(void *data)
{
    layer *l = ((problem *)data)->layer;
    pto_moe_tokens tokens = l->tokens;
    void *buffer = pto_moe_token_buffer(&l->plan_with_tokens);
    tokens.rows = buffer;
    write_tokens_in(data, buffer);
    must(pto_moe_dispatch_places(&l->plan_with_tokens, &l->places, &tokens));
    run_experts(data, IN_TABLE, false);
}

static void by_fp8(void *data)
{
    layer *l = write_tokens(data);
    must(pto_moe_dispatch_fp8(&l->plan, &l->batch, l->scales, &l->tokens));
    run_experts(data, IN_BATCH, true);
}

static void by_fp8_places(void *data)
{
    layer *l = write_tokens(data);
    must(pto_moe_dispatch_send_fp8(&l->plan, &l->tokens));
    must(pto_moe_dispatch_receive_places(&l->plan, &l->places));
    run_experts(data, IN_TABLE, true);
}

static void by_mpi(void *data)
{
    const problem *p = data;
    layer *l = write_tokens(p);
    mpi_dispatch(&l->by_mpi, &l->batch);
    run_experts(p, IN_BATCH, false);
    if (p->sequel == COMBINE)
        mpi_combine(&l->by_mpi, (char *)l->out, l->batch.rows, l->weights);
}

static void by_mpi_places(void *data)
{
    layer *l = write_tokens(data);
    mpi_find_places(&l->by_mpi, &l->batch);
    run_experts(data, AT_MPI_PLACES, false);
}

static layer *make_layer(int64_t tokens, int64_t hidden, int experts)
{
    layer *l = bench_alloc(sizeof *l);
    const size_t slots = (size_t)tokens * TOP_K, row_bytes = (size_t)hidden * sizeof(pto_bf16);
    pto_bf16 *x = bench_alloc((size_t)tokens * row_bytes);
    int32_t *ids = bench_alloc(slots * sizeof *ids),
            *info = bench_alloc(2 * slots * sizeof(int32_t[3])),
            *counts = bench_alloc(sizeof(int32_t[MOST_EXPERTS]));
    *l = (layer){.config = {experts, TOP_K, hidden, PTO_DTYPE_ID(bf16), tokens, 0},
                 .tokens = {x, ids, tokens, NULL},
                 .batch = {bench_alloc(2 * slots * row_bytes), info, counts, 2 * tokens * TOP_K, 0},
                 .places = {.indices = bench_alloc(2 * slots * sizeof(int32_t)),
                            .info = info,
                            .counts = counts,
                            .capacity = 2 * tokens * TOP_K},
                 .scales = bench_alloc(2 * slots * (size_t)hidden / PTO_QUANT_BLOCK),
                 .x = x,
                 .out = bench_alloc((size_t)tokens * row_bytes),
                 .weights = bench_alloc(slots * sizeof(float)),
                 .row_bytes = row_bytes};
    for (int64_t k = 0; k < tokens * hidden; k++)
        x[k] = pto_bf16_from_f32(feature(my_rank, k / hidden, k % hidden));
    for (int slot = 0; slot < (int)slots; slot++) {
        ids[slot] = id_of(l, my_rank, slot / TOP_K, slot % TOP_K);
        l->weights[slot] = 1.0F / TOP_K;
    }
    l->by_mpi = make_mpi_layer(&l->config, &l->tokens);
    must(pto_moe_init(&l->plan, &shared, &l->config));
    must(pto_moe_init(&l->plan_over_mpi, &over_mpi, &l->config));
    must(pto_moe_init(&l->plan_with_tokens, &shared, &l->config));
    for (int round = 0; round < 2; round++) { /* as two token buffers take turns */
        memcpy(pto_moe_token_buffer(&l->plan_with_tokens), x, (size_t)tokens * row_bytes);
        by_token_buffer(&(problem){l, ALONE});
    }
    return l;
}

static void add_case(layer *l, sequel then)
{
    static const char *const sequels[] = {"", "+read", "+combine"};
    problem *p = bench_alloc(sizeof *p);
    char name[64];
    *p = (problem){l, then};
    (void)snprintf(name, sizeof name, "dispatch%s %dx%d", sequels[then], (int)l->tokens.count,
                   (int)l->config.hidden);
    bench_group(name);
    pair_case(name, (double)l->tokens.count * TOP_K * (double)l->row_bytes * (then ? 2 : 1),
              (paired_case){p, reset, is_right, l->tokens.count < 64 ? 8 : 1});
    pair_contender("pto", BENCH_OURS, by_copy);
    pair_contender("MPI", BENCH_PEER, by_mpi);
    pair_contender("pto over MPI", BENCH_OURS, by_mpi_transport);
    bench_compare("pto", "MPI", then == ALONE ? 1.05 : 0, 0);
    bench_compare("pto over MPI", "MPI", 0, 0);
    if (then == COMBINE)
        return;
    pair_contender("pto places", BENCH_OURS, by_places);
    pair_contender("pto token buffer", BENCH_OURS, by_token_buffer);
    pair_contender("MPI places", BENCH_PEER, by_mpi_places);
    pair_contender("pto fp8", BENCH_OURS, by_fp8);
    pair_contender("pto fp8 places", BENCH_OURS, by_fp8_places);
    bench_compare("pto places", "MPI", then == ALONE ? 2 : 0, 0);
    bench_compare("pto places", "MPI places", 0, 0);
    bench_compare("pto token buffer", "MPI places", 0, 0);
    bench_compare("pto fp8", "pto", 0, 0);
    bench_compare("pto fp8 places", "pto places", 0, 0);
}

static void add_cases(layer *l)
{
    add_case(l, ALONE);
    add_case(l, READ);
    add_case(l, COMBINE);
}

int main(int argc, char **argv)
{
    pair_start(&argc, &argv, 48 << 20);
    add_cases(make_layer(128, 7168, 256));
    add_cases(make_layer(8, 5120, 160));
    const int status = pair_run(argc, argv);
    pair_end();
    return status;
}
