/* The forward pass. Every thread runs all of it, and takes its share of each step. */
#include "views.h"

#include <math.h>
#include <omp.h>
#include <stdlib.h>

enum { QUERIES = 32 }; /* the tokens that attend together */

typedef struct {
    const llm_model *m;
    int64_t tokens, position;
    activations x; /* the residual stream */
    activations normed, q, k, v, attended, gate, up, update;
    activations cos, sin; /* of each token's angles */
    activations scores;   /* QUERIES rows for each thread */
} pass;

/* This thread's share of some rows or columns, in multiples of `unit`. */
static range my_share(int64_t count, int64_t unit)
{
    const int64_t units = (count + unit - 1) / unit, me = omp_get_thread_num(),
                  n = omp_get_num_threads();
    const int64_t first = units * me / n * unit, end = units * (me + 1) / n * unit;
    return (range){first < count ? first : count,
                   (end < count ? end : count) - (first < count ? first : count)};
}

/* Writes this thread's share of the columns of y = x times w, and returns a view of it. */
static floats linear(activations y, activations x, const llm_matrix *w)
{
    const range outputs = my_share(w->rows, 16);
    floats mine = part_of(y, all(x.rows), outputs);
    multiply(&mine, x, w, outputs);
    return mine;
}

/* Adds x times w to the residual stream. */
static void add_linear(const pass *p, activations x, const llm_matrix *w)
{
#pragma omp barrier
    quantise_rows(x, my_share(x.rows, 1));
#pragma omp barrier
    const floats update = linear(p->update, x, w);
    floats sum = part_of(p->x, all(x.rows), my_share(w->rows, 16));
    pto_tadd(&sum, &sum, &update);
#pragma omp barrier
}

/* RMS-normalises the last `count` tokens of the residual stream. */
static activations normalise(const pass *p, float *gain, int64_t count)
{
    const range rows = my_share(count, 1), cols = all(p->x.cols);
    const floats in = part_of(p->x, (range){p->tokens - count + rows.first, rows.count}, cols);
    const float_row gains = float_row_at(gain, 1, cols.count, 0);
    activations normed = p->normed;
    floats out = part_of(normed, rows, cols);
    PTO_TILE_DYN(f32, LLM_BATCH, 1) scale;
    pto_trowsum_map(&scale, (x, &in), x * x);
    pto_tmap(&scale, (sum, &scale), pto_vrsqrt(sum / (float)cols.count + p->m->epsilon));
    pto_tmap(&out, (x, &in), (s, &scale), (g, &gains), x * s * g);
    quantise_rows(normed, rows);
#pragma omp barrier
    normed.rows = count;
    return normed;
}

/* The rotary embedding of one head, times `scale`. It pairs the two halves of the head. */
static void rotate(const pass *p, activations x, range rows, int64_t head, float scale)
{
    const int64_t half = p->m->head_size / 2;
    floats first = part_of(x, rows, (range){2 * head * half, half}),
           second = part_of(x, rows, (range){(2 * head + 1) * half, half});
    const floats cos = part_of(p->cos, rows, all(half)), sin = part_of(p->sin, rows, all(half));
    PTO_TILE_DYN(f32, QUERIES, LLM_MAX_HEAD_SIZE / 2) turned;
    pto_tmap(&turned, (a, &first), (b, &second), (c, &cos), (s, &sin), (a * c - b * s) * scale);
    pto_tmap(&second, (a, &first), (b, &second), (c, &cos), (s, &sin), (b * c + a * s) * scale);
    pto_tmov(&first, &turned);
}

static halves cached(const pass *p, pto_f16 *cache, int64_t head, range positions)
{
    const int64_t size = p->m->head_size;
    return halves_at(cache + (head * p->m->context + positions.first) * size, positions.count, size,
                     size);
}

static range queries_from(const pass *p, int64_t first)
{
    return (range){first, p->tokens - first < QUERIES ? p->tokens - first : QUERIES};
}

/* Adds some tokens' keys and values of one head to the cache. */
static void remember(const pass *p, const llm_layer *layer, int64_t head, range rows)
{
    const range cols = {head * p->m->head_size, p->m->head_size},
                positions = {p->position + rows.first, rows.count};
    const floats k = part_of(p->k, rows, cols), v = part_of(p->v, rows, cols);
    halves keys = cached(p, layer->keys, head, positions),
           values = cached(p, layer->values, head, positions);
    rotate(p, p->k, rows, head, 1);
    pto_tcvt(&keys, &k, PTO_CAST_RINT);
    pto_tcvt(&values, &v, PTO_CAST_RINT);
}

/* Causal attention of some tokens in one head. A group of heads shares its keys and values. */
static void attend(const pass *p, const llm_layer *layer, int64_t head, range rows)
{
    const int64_t size = p->m->head_size, kv_head = head / (p->m->heads / p->m->kv_heads);
    const range cols = {head * size, size}, seen = all(p->position + rows.first + rows.count);
    const halves keys = cached(p, layer->keys, kv_head, seen),
                 values = cached(p, layer->values, kv_head, seen);
    const floats q = part_of(p->q, rows, cols);
    floats scores =
        part_of(p->scores, (range){(int64_t)omp_get_thread_num() * QUERIES, rows.count}, seen);
    floats out = part_of(p->attended, rows, cols);
    rotate(p, p->q, rows, head, 1 / sqrtf((float)size));
    pto_tmatmul_nt(&scores, &q, &keys);
    pto_tmask_tri(&scores, &scores, p->position + rows.first, false, -INFINITY);
    pto_trowsoftmax(&scores, &scores);
    pto_tmatmul(&out, &scores, &values);
}

static void attention(const pass *p, const llm_layer *layer)
{
    const activations x = normalise(p, layer->attention_gain, p->tokens);
    linear(p->q, x, &layer->q);
    linear(p->k, x, &layer->k);
    linear(p->v, x, &layer->v);
#pragma omp barrier
#pragma omp for collapse(2)
    for (int64_t head = 0; head < p->m->kv_heads; head++)
        for (int64_t first = 0; first < p->tokens; first += QUERIES)
            remember(p, layer, head, queries_from(p, first));
#pragma omp for collapse(2) nowait
    for (int64_t head = 0; head < p->m->heads; head++)
        for (int64_t first = 0; first < p->tokens; first += QUERIES)
            attend(p, layer, head, queries_from(p, first));
    add_linear(p, p->attended, &layer->o);
}

static void mlp(const pass *p, const llm_layer *layer)
{
    const activations x = normalise(p, layer->mlp_gain, p->tokens);
    const floats gate = linear(p->gate, x, &layer->gate);
    floats up = linear(p->up, x, &layer->up);
    pto_tmap(&up, (g, &gate), (u, &up), pto_vsilu(g) * u);
    add_linear(p, p->up, &layer->down);
}

/* Looks up the tokens, and takes the cosines and sines of their positions. */
static void embed(const pass *p, const int32_t *tokens)
{
    const range angles = all(p->cos.cols);
    const float_row frequencies = float_row_at(p->m->frequencies, 1, angles.count, 0);
#pragma omp for
    for (int64_t n = 0; n < p->tokens; n++) {
        const range row = {n, 1};
        const float position = (float)(p->position + n);
        floats x = part_of(p->x, row, all(p->x.cols)), cos = part_of(p->cos, row, angles),
               sin = part_of(p->sin, row, angles);
        read_rows(&x, &p->m->embedding, (range){tokens[n], 1});
        pto_tmap(&cos, (f, &frequencies), pto_vcos(f * position));
        pto_tmap(&sin, (f, &frequencies), pto_vsin(f * position));
    }
}

/* Hands out cache lines of `memory`, or only counts them if that is null. */
typedef struct {
    char *memory;
    size_t used;
} arena;

static void *take(arena *a, int64_t size)
{
    void *const start = a->memory ? a->memory + a->used : NULL;
    a->used += (size_t)(size + 63) / 64 * 64;
    return start;
}

static activations take_rows(arena *a, int64_t rows, int64_t cols, bool quantised)
{
    activations x = {.values = take(a, rows * cols * 4), .rows = rows, .cols = cols};
    x.scales = quantised ? take(a, rows * blocks_in(cols) * 4) : NULL;
    x.quantised = quantised ? take(a, rows * cols) : NULL;
    return x;
}

static void lay_out(pass *p, arena *a)
{
    const llm_layer *layer = p->m->layers;
    const bool quantised = layer->q.scales;
    p->x = take_rows(a, p->tokens, layer->q.cols, false);
    p->update = take_rows(a, p->tokens, layer->q.cols, false);
    p->normed = take_rows(a, p->tokens, layer->q.cols, quantised);
    p->q = take_rows(a, p->tokens, layer->q.rows, false);
    p->k = take_rows(a, p->tokens, layer->k.rows, false);
    p->v = take_rows(a, p->tokens, layer->v.rows, false);
    p->attended = take_rows(a, p->tokens, layer->q.rows, quantised);
    p->gate = take_rows(a, p->tokens, layer->up.rows, false);
    p->up = take_rows(a, p->tokens, layer->up.rows, quantised);
    p->cos = take_rows(a, p->tokens, p->m->head_size / 2, false);
    p->sin = take_rows(a, p->tokens, p->m->head_size / 2, false);
    p->scores = take_rows(a, (int64_t)p->m->threads * QUERIES, p->position + p->tokens, false);
}

PTO_DISPATCH(const char *, llm_target, (void), ())
{
    return PTO_TARGET_NAME;
}

PTO_DISPATCH(bool, llm_forward,
             (const llm_model *m, const int32_t *tokens, int32_t count, int32_t position,
              float *logits, int32_t outputs),
             (m, tokens, count, position, logits, outputs))
{
    pass p = {.m = m, .tokens = count, .position = position};
    arena a = {0};
    lay_out(&p, &a);
    a = (arena){.memory = aligned_alloc(64, a.used)};
    if (!a.memory)
        return false;
    lay_out(&p, &a);
#pragma omp parallel num_threads(m->threads)
    {
        embed(&p, tokens);
        for (int n = 0; n < m->depth; n++) {
            attention(&p, &m->layers[n]);
            mlp(&p, &m->layers[n]);
        }
        if (outputs > 0)
            linear((activations){.values = logits, .cols = m->output.rows},
                   normalise(&p, m->output_gain, outputs), &m->output);
    }
    free(a.memory);
    return true;
}
