/* MoE dispatch, and dispatch with combine, beside a pack, MPI_Alltoallv and unpack. The experts
 * do nothing. The contender that shows the limit only copies each received row once per
 * direction. */
#include "bare.h"
#include "pair.h"

#include <pto/moe.h>

enum { TOP_K = 8, MOST_EXPERTS = 256 };

typedef struct {
    pto_moe_config config;
    pto_moe plan;
    bool combines;
    size_t row_bytes;
    pto_moe_tokens tokens;
    pto_moe_batch batch;
    pto_bf16 *out;
    float *weights;
    /* For MPI. */
    char *packed, *arrived;
    int32_t *labels, *arrived_labels, *places;
    int sent[MOST_EXPERTS], received[MOST_EXPERTS], rows_to[2], rows_from[2], to_start[2],
        from_start[2];
    MPI_Datatype row;
} problem;

/* Distinct experts, spread evenly. */
static int32_t id_of(const problem *p, int rank, int64_t token, int k)
{
    const uint64_t mixed = (uint64_t)(token * 2 + rank + 1) * 0x9e3779b97f4a7c15U >> (8 + 5 * k);
    return (int32_t)((mixed % (uint64_t)(p->config.experts / TOP_K)) * TOP_K + (uint64_t)k);
}

static pto_bf16 feature(int rank, int64_t token, int64_t col)
{
    return pto_bf16_from_f32((float)((rank * 31L + token * 7L + col) % 101));
}

static void reset(void *data)
{
    problem *p = data;
    memset(p->batch.rows, 0xff, (size_t)p->batch.capacity * p->row_bytes);
    memset(p->out, 0xff, (size_t)p->tokens.count * p->row_bytes);
}

static bool is_right(void *data)
{
    const problem *p = data;
    const int64_t hidden = p->config.hidden, each = p->config.experts / 2;
    const pto_bf16 *row = p->batch.rows;
    const int32_t *info = p->batch.info;
    bool right = true;
    for (int64_t expert = my_rank * each; expert < (my_rank + 1) * each; expert++)
        for (int64_t way = 0; way < 2 * p->tokens.count * TOP_K; way++) {
            const int source = (int)(way / TOP_K / p->tokens.count), k = (int)(way % TOP_K);
            const int64_t token = way / TOP_K % p->tokens.count;
            if (id_of(p, source, token, k) != expert)
                continue;
            right &= info[0] == source && info[1] == token && info[2] == k;
            info += 3;
            for (int64_t col = 0; col < hidden; col++)
                right &= row++->bits == feature(source, token, col).bits;
        }
    return right && (!p->combines ||
                     memcmp(p->out, p->tokens.rows, (size_t)p->tokens.count * p->row_bytes) == 0);
}

static void ours(void *data)
{
    problem *p = data;
    must(pto_moe_dispatch(&p->plan, &p->batch, &p->tokens));
    if (p->combines)
        must(pto_moe_combine(&p->plan, p->out, p->batch.rows, p->weights));
}

/* Rows are packed by expert, so each expert's rows from one source move in one copy. */
static void regroup(problem *p, bool inwards)
{
    const int each = p->config.experts / 2;
    int next[] = {p->from_start[0], p->from_start[1]};
    for (int expert = 0, row = 0; expert < each; expert++)
        for (int source = 0; source < 2; source++) {
            const int count = p->received[source * each + expert];
            char *batch = (char *)p->batch.rows + (size_t)row * p->row_bytes,
                 *wire = p->arrived + (size_t)next[source] * p->row_bytes;
            memcpy(inwards ? batch : wire, inwards ? wire : batch, (size_t)count * p->row_bytes);
            for (int32_t *info = p->batch.info + (ptrdiff_t)3 * row, k = 0; inwards && k < count;
                 k++, info += 3) {
                info[0] = source;
                info[1] = p->arrived_labels[next[source] + k] / TOP_K;
                info[2] = p->arrived_labels[next[source] + k] % TOP_K;
            }
            row += count;
            next[source] += count;
        }
}

static void mpi_dispatch(problem *p)
{
    const int each = p->config.experts / 2, ways = (int)p->tokens.count * TOP_K;
    int cursor[MOST_EXPERTS];
    memset(p->sent, 0, sizeof p->sent);
    for (int way = 0; way < ways; way++)
        p->sent[p->tokens.ids[way]]++;
    MPI_Alltoall(p->sent, each, MPI_INT, p->received, each, MPI_INT, MPI_COMM_WORLD);
    p->rows_to[0] = p->rows_to[1] = p->rows_from[0] = p->rows_from[1] = 0;
    for (int expert = 0; expert < 2 * each; expert++) {
        cursor[expert] = p->rows_to[0] + p->rows_to[1];
        p->rows_to[expert / each] += p->sent[expert];
        p->rows_from[expert / each] += p->received[expert];
    }
    p->to_start[1] = p->rows_to[0];
    p->from_start[1] = p->rows_from[0];
    for (int way = 0; way < ways; way++) {
        const int place = p->places[way] = cursor[p->tokens.ids[way]]++;
        p->labels[place] = way;
        memcpy(p->packed + (size_t)place * p->row_bytes,
               (const char *)p->tokens.rows + (size_t)(way / TOP_K) * p->row_bytes, p->row_bytes);
    }
    MPI_Alltoallv(p->labels, p->rows_to, p->to_start, MPI_INT32_T, p->arrived_labels, p->rows_from,
                  p->from_start, MPI_INT32_T, MPI_COMM_WORLD);
    MPI_Alltoallv(p->packed, p->rows_to, p->to_start, p->row, p->arrived, p->rows_from,
                  p->from_start, p->row, MPI_COMM_WORLD);
    regroup(p, true);
}

/* In one pass with the sums in registers. Rows are whole vectors here. */
static void weigh(const problem *p, int64_t token)
{
    typedef float floats __attribute__((vector_size(BARE_BYTES)));
    typedef uint32_t pairs __attribute__((vector_size(BARE_BYTES), may_alias));
    for (size_t at = 0; at < p->row_bytes; at += BARE_BYTES) {
        floats low = {0}, high = {0};
        for (int64_t way = token * TOP_K; way < (token + 1) * TOP_K; way++) {
            const pairs v =
                *(const pairs *)(p->packed + (size_t)p->places[way] * p->row_bytes + at);
            low += (floats)(v << 16) * p->weights[way];
            high += (floats)(v & 0xffff0000) * p->weights[way];
        }
        *(pairs *)((char *)p->out + (size_t)token * p->row_bytes + at) =
            ((pairs)low + 0x7fff + ((pairs)low >> 16 & 1)) >> 16 |
            (((pairs)high + 0x7fff + ((pairs)high >> 16 & 1)) & 0xffff0000);
    }
}

static void by_mpi(void *data)
{
    problem *p = data;
    mpi_dispatch(p);
    if (!p->combines)
        return;
    regroup(p, false);
    MPI_Alltoallv(p->arrived, p->rows_from, p->from_start, p->row, p->packed, p->rows_to,
                  p->to_start, p->row, MPI_COMM_WORLD);
    for (int64_t token = 0; token < p->tokens.count; token++)
        weigh(p, token);
}

static void by_memcpy(void *data)
{
    const problem *p = data;
    const size_t bytes = (size_t)p->tokens.count * TOP_K * p->row_bytes;
    memcpy(p->batch.rows, p->packed, bytes);
    if (p->combines)
        memcpy(p->packed, p->batch.rows, bytes);
}

static void add_case(const char *name, int64_t tokens, int64_t hidden, int experts, bool combines,
                     double target)
{
    problem *p = bench_alloc(sizeof *p);
    const size_t ways = (size_t)tokens * TOP_K, row_bytes = (size_t)hidden * sizeof(pto_bf16);
    pto_bf16 *x = bench_alloc((size_t)tokens * row_bytes);
    int32_t *ids = bench_alloc(ways * sizeof *ids);
    *p = (problem){.config = {experts, TOP_K, hidden, PTO_DTYPE_ID(bf16), tokens, 0},
                   .combines = combines,
                   .row_bytes = row_bytes,
                   .tokens = {x, ids, tokens, NULL},
                   .batch = {bench_alloc(2 * ways * row_bytes),
                             bench_alloc(2 * ways * sizeof(int32_t[3])),
                             bench_alloc(sizeof(int32_t[MOST_EXPERTS])), 2 * tokens * TOP_K, 0},
                   .out = bench_alloc((size_t)tokens * row_bytes),
                   .weights = bench_alloc(ways * sizeof(float)),
                   .packed = bench_alloc(ways * row_bytes),
                   .arrived = bench_alloc(2 * ways * row_bytes),
                   .labels = bench_alloc(ways * sizeof(int32_t)),
                   .arrived_labels = bench_alloc(2 * ways * sizeof(int32_t)),
                   .places = bench_alloc(ways * sizeof(int32_t))};
    for (int64_t k = 0; k < tokens * hidden; k++)
        x[k] = feature(my_rank, k / hidden, k % hidden);
    for (int way = 0; way < (int)ways; way++) {
        ids[way] = id_of(p, my_rank, way / TOP_K, way % TOP_K);
        p->weights[way] = 1.0F / TOP_K;
    }
    MPI_Type_contiguous((int)row_bytes, MPI_BYTE, &p->row);
    MPI_Type_commit(&p->row);
    must(pto_moe_init(&p->plan, &shared, &p->config));

    bench_group(name);
    pair_case(name, (double)(ways * row_bytes) * (1 + combines),
              (paired_case){p, reset, is_right, tokens < 64 ? 8 : 1});
    pair_contender("pto", BENCH_OURS, ours);
    pair_contender("MPI_Alltoallv", BENCH_PEER, by_mpi);
    pair_contender("memcpy", BENCH_LIMIT, by_memcpy);
    bench_compare("pto", NULL, target, 0);
    bench_compare("pto", "memcpy", 0, 0);
}

int main(int argc, char **argv)
{
    pair_start(&argc, &argv, 50 << 20);
    add_case("dispatch 128x7168", 128, 7168, 256, false, 3);
    add_case("dispatch+combine 128x7168", 128, 7168, 256, true, 2);
    add_case("dispatch 8x5120", 8, 5120, 160, false, 0);
    add_case("dispatch+combine 8x5120", 8, 5120, 160, true, 0);
    const int status = pair_run(argc, argv);
    pto_world_close(&shared);
    MPI_Finalize();
    return status;
}
