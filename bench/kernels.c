/* Whole kernels, as the examples write them, beside plain loops and a copy of the same bytes. */
#include "../examples/add_bias_kernel.h"
#include "../examples/layernorm_kernel.h"
#include "../examples/rmsnorm_kernel.h"
#include "../examples/swiglu_kernel.h"
#include "../tests/support/support.h"
#include "plain/loops.h"
#include "shim.h"

#include <pto/pto.h>

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef void kernel(const tensors *t);

static void our_add_bias(const tensors *t)
{
    add_bias(t->y, t->x, t->w, t->m, t->n);
}

/* One pass through the cache for each op. */
static void unfused_add_bias(const tensors *t)
{
    const pto_layout matrix = pto_dense(t->m, t->n), vector = pto_dense(t->n);
    PTO_TILE_DYN(f32, 16, 128) sum, expanded;
    PTO_TILE_DYN(f32, 1, 128) row;
    for (int64_t i = 0; i < t->m; i += 16)
        for (int64_t j = 0; j < t->n; j += 128) {
            pto_tload(&sum, (const float *)t->x, &matrix, i, j);
            pto_tload(&row, (const float *)t->w, &vector, j);
            pto_tcolexpand(&expanded, &row, pto_valid_rows(&sum));
            pto_tadd(&sum, &sum, &expanded);
            pto_tstore((float *)t->y, &matrix, &sum, i, j);
        }
}

#define ELEMENTWISE(name, expression)                                                              \
    static void name(const tensors *t)                                                             \
    {                                                                                              \
        const pto_layout line = pto_dense(t->m * t->n);                                            \
        PTO_VIEW(f32, 1, INT32_MAX) out;                                                           \
        PTO_CONST_VIEW(f32, 1, INT32_MAX) first, second;                                           \
        pto_tview(&out, (float *)t->y, &line, 0);                                                  \
        pto_tview(&first, (const float *)t->x, &line, 0);                                          \
        pto_tview(&second, (const float *)t->w, &line, 0);                                         \
        pto_tmap(&out, (x, &first), (w, &second), expression);                                     \
    }
ELEMENTWISE(our_chain, pto_vmax(x * 0.5F + w, 0) * x - 1)
ELEMENTWISE(our_gelu, pto_vgelu(x))
ELEMENTWISE(our_gelu_tanh, pto_vgelu_tanh(x))

static void our_swiglu(const tensors *t)
{
    swiglu(t->y, t->x, t->w, t->m * t->n);
}

static void our_rmsnorm(const tensors *t)
{
    rmsnorm(t->y, t->x, t->w, t->m, t->n, 1e-5F);
}

static void our_layernorm(const tensors *t)
{
    layernorm(t->y, t->x, t->w, t->b, t->m, t->n, 1e-5F);
}

typedef struct {
    const char *name;
    kernel *ours, *plain, *unfused;
    size_t size; /* of an element: f32 or bf16 */
    double target;
} group;

typedef struct {
    const group *of;
    tensors t;
    char *memory, *wanted;
} problem;

static size_t bytes_of(const problem *p)
{
    return (size_t)(p->t.m * p->t.n) * p->of->size;
}

static double element(const problem *p, const void *tensor, int64_t k)
{
    return p->of->size == 4 ? ((const float *)tensor)[k]
                            : decode_half(((const uint16_t *)tensor)[k], 7);
}

/* The tensors start 64-byte aligned, and are staggered so that none shares its cache sets. */
static void reset(void *data)
{
    problem *p = data;
    const size_t apart = (bytes_of(p) + 4095) / 4096 * 4096 + 1344;
    if (!p->memory) {
        p->memory = bench_alloc(5 * apart);
        for (size_t k = 0; k < 3 * apart / p->of->size; k++) {
            const float value = (float)(8 * random_fraction() - 4);
            if (p->of->size == 4)
                ((float *)(void *)p->memory)[k] = value;
            else
                ((pto_bf16 *)(void *)p->memory)[k] = pto_bf16_from_f32(value);
        }
        p->t.x = p->memory;
        p->t.w = p->memory + apart;
        p->t.b = p->memory + 2 * apart;
        p->t.y = p->wanted = p->memory + 3 * apart;
        p->of->plain(&p->t);
        p->t.y = p->memory + 4 * apart;
    }
    memset(p->t.y, 0xff, bytes_of(p));
}

static bool is_right(void *data)
{
    const problem *p = data;
    for (int64_t k = 0; k < p->t.m * p->t.n; k++) {
        const double want = element(p, p->wanted, k);
        if (!(fabs(element(p, p->t.y, k) - want) <=
              (p->of->size == 4 ? 1e-5 : 0.008) * (1 + fabs(want))))
            return false;
    }
    return true;
}

static void release(void *data)
{
    problem *p = data;
    free(p->memory);
}

#define CONTENDER(which)                                                                           \
    static void run_##which(void *data)                                                            \
    {                                                                                              \
        const problem *p = data;                                                                   \
        p->of->which(&p->t);                                                                       \
    }
CONTENDER(ours)
CONTENDER(plain)
CONTENDER(unfused)

static void run_copy(void *data)
{
    const problem *p = data;
    memcpy(p->t.y, p->t.x, bytes_of(p));
}

static void add_group(const group *g)
{
    /* Two shapes in the second-level cache, and two out of it; one of each is ragged. */
    static const int64_t shapes[][2] = {{32, 768}, {32, 777}, {1000, 777}, {512, 4096}};
    char name[64];
    (void)snprintf(name, sizeof name, "%s, %s", g->name, PTO_BACKEND_NAME);
    bench_group(name);
    for (size_t k = 0; k < sizeof shapes / sizeof *shapes; k++) {
        problem *p = bench_alloc(sizeof *p);
        *p = (problem){.of = g, .t = {.m = shapes[k][0], .n = shapes[k][1]}};
        (void)snprintf(name, sizeof name, "%s %dx%d", g->name, (int)p->t.m, (int)p->t.n);
        bench_case(name, (bench_work){2 * (double)bytes_of(p), p, reset, is_right, release});
        bench_contender("pto", BENCH_OURS, run_ours, p);
        if (g->unfused)
            bench_contender("pto unfused", BENCH_OURS, run_unfused, p);
        bench_contender("plain loop", BENCH_PLAIN, run_plain, p);
        bench_contender("memcpy", BENCH_LIMIT, run_copy, p);
    }
    bench_compare("pto", "plain loop", g->target, g->target);
    if (g->unfused)
        bench_compare("pto unfused", "plain loop", 0, 0);
}

int main(int argc, char **argv)
{
    static const group groups[] = {
        {"add_bias f32", our_add_bias, plain_add_bias, unfused_add_bias, 4, 0.95},
        {"chain f32", our_chain, plain_chain, NULL, 4, 0.95},
        {"swiglu f32", our_swiglu, plain_swiglu, NULL, 4, 1.1},
        {"gelu f32", our_gelu, plain_gelu, NULL, 4, 1.1},
        {"gelu_tanh f32", our_gelu_tanh, plain_gelu_tanh, NULL, 4, 1.1},
        {"rmsnorm bf16", our_rmsnorm, plain_rmsnorm, NULL, 2, 1.3},
        {"layernorm bf16", our_layernorm, plain_layernorm, NULL, 2, 1.3},
    };
    for (size_t k = 0; k < sizeof groups / sizeof *groups; k++)
        add_group(&groups[k]);
    return bench_main(argc, argv);
}
