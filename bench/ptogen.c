/* Generated kernels beside the examples that they match, a fused chain beside separate passes, and
 * matmuls beside OpenBLAS. */
#include "../examples/flash_attention_kernel.h"
#include "../examples/gemm_kernel.h"
#include "../examples/rmsnorm_kernel.h"
#include "../examples/softmax_kernel.h"
#include "graphs/products.h"
#include "shim.h"

#include "five_passes.h"
#include "fused_chain.h"
#include "made_add_bias.h"
#include "made_attention.h"
#include "made_nhwc.h"
#include "made_rmsnorm.h"
#include "made_softmax.h"

#include <stdlib.h>
#include <string.h>

typedef struct {
    int64_t m, n;
    bool is_bf16;
    void (*reference)(void *);
    void *y, *wanted, *a, *b, *c, *workspace;
} problem;

/* `made` calls the generated function, and `written` does the same by hand. */
#define PAIR(name, made, written)                                                                  \
    static void name##_made(void *data)                                                            \
    {                                                                                              \
        const problem *p = data;                                                                   \
        if (made)                                                                                  \
            abort();                                                                               \
    }                                                                                              \
    static void name##_written(void *data)                                                         \
    {                                                                                              \
        const problem *p = data;                                                                   \
        written;                                                                                   \
    }

static void add_bias(float *y, const float *x, const float *bias, int64_t m, int64_t n)
{
    const pto_layout matrix = pto_dense(m, n),
                     repeated = pto_strided(2, matrix.shape, (int64_t[]){0, 1});
    PTO_CONST_VIEW(f32, 16, 1024) in, row;
    PTO_VIEW(f32, 16, 1024) out;
    for (int64_t i = 0; i < m; i += 16)
        for (int64_t j = 0; j < n; j += 1024) {
            pto_tview(&in, x, &matrix, i, j);
            pto_tview(&row, bias, &repeated, i, j);
            pto_tview(&out, y, &matrix, i, j);
            pto_tadd(&out, &in, &row);
        }
}

static void to_nhwc(float *y, const float *x, int64_t images)
{
    const pto_layout from = pto_dense(images, 64, 56, 56), to = pto_dense(images, 56, 56, 64);
    const int perm[] = {0, 2, 3, 1};
    pto_tpermute(y, &to, x, &from, perm);
}

static void plain_chain(float *restrict y, const float *x, const float *z, int64_t count)
{
    for (int64_t k = 0; k < count; k++) {
        const float sum = x[k] * 1.5F + z[k];
        y[k] = (sum > 0 ? sum * sum : 0) - x[k];
    }
}

static gemm_block packed;

PAIR(add_bias, made_add_bias(p->a, p->b, p->y, p->m, p->n, NULL),
     add_bias(p->y, p->a, p->b, p->m, p->n))
PAIR(softmax, made_softmax(p->a, p->y, p->m, p->n, NULL), softmax(p->y, p->a, p->m, p->n))
PAIR(rmsnorm, made_rmsnorm(p->a, p->b, p->y, p->m, p->n, p->workspace),
     rmsnorm(p->y, p->a, p->b, p->m, p->n, 1e-5F))
PAIR(gemm, made_f32_f32_kn(p->a, p->b, p->y, p->m, p->n, p->n, p->workspace),
     gemm(p->y, p->a, p->b, p->m, p->n, p->n, &packed))
PAIR(nhwc, made_nhwc(p->a, p->y, p->m, 64, 56, 56, NULL), to_nhwc(p->y, p->a, p->m))
PAIR(attention, made_attention(p->a, p->b, p->c, p->y, p->m, p->workspace),
     attention(p->y, p->a, p->b, p->c, p->m, p->n))
PAIR(chain, fused_chain(p->a, p->b, p->y, p->m, p->n, NULL),
     plain_chain(p->y, p->a, p->b, p->m * p->n))

static void in_five_passes(void *data)
{
    const problem *p = data;
    if (five_passes(p->a, p->b, p->y, p->m, p->n, p->workspace))
        abort();
}

static size_t bytes_of(const problem *p)
{
    return (size_t)(p->m * p->n) * (p->is_bf16 ? sizeof(pto_bf16) : sizeof(float));
}

static float element(const problem *p, const void *tensor, int64_t k)
{
    return p->is_bf16 ? pto_bf16_to_f32(((const pto_bf16 *)tensor)[k]) : ((const float *)tensor)[k];
}

/* Each example checks itself, so here it is the reference. */
static void reset(void *data)
{
    const problem *p = data;
    void *const inputs[] = {p->a, p->b, p->c};
    for (int t = 0; t < 3; t++)
        for (int64_t k = 0; k < p->m * p->n; k++) {
            const float value = (float)(k * (37 + 2 * t) % 101 - 50) / 32;
            if (p->is_bf16)
                ((pto_bf16 *)inputs[t])[k] = pto_bf16_from_f32(value);
            else
                ((float *)inputs[t])[k] = value;
        }
    p->reference(data);
    memcpy(p->wanted, p->y, bytes_of(p));
    memset(p->y, 0xff, bytes_of(p));
}

static bool is_right(void *data)
{
    const problem *p = data;
    bool right = true;
    for (int64_t k = 0; k < p->m * p->n; k++)
        right &= fabsf(element(p, p->y, k) - element(p, p->wanted, k)) <=
                 1e-5F + fabsf(element(p, p->wanted, k)) / 100;
    return right;
}

static problem *add_case(const char *name, int64_t m, int64_t n, void (*made)(void *),
                         void (*written)(void *), size_t workspace)
{
    problem *p = bench_alloc(sizeof *p);
    *p = (problem){.m = m,
                   .n = n,
                   .is_bf16 = strstr(name, "bf16"),
                   .reference = written,
                   .workspace = bench_alloc(workspace)};
    void **const buffers[] = {&p->y, &p->wanted, &p->a, &p->b, &p->c};
    for (int k = 0; k < 5; k++)
        *buffers[k] = bench_alloc(bytes_of(p));
    bench_case(name, (bench_work){(double)bytes_of(p), p, reset, is_right, NULL});
    bench_contender("generated", BENCH_OURS, made, p);
    bench_contender("by hand", BENCH_PEER, written, p);
    return p;
}

#define CASE(name, dt, m, n, workspace)                                                            \
    add_case(#name " " #dt " " #m "x" #n, m, n, name##_made, name##_written, workspace)

int main(int argc, char **argv)
{
    bench_group("generated kernels, " PTO_BACKEND_NAME);
    CASE(add_bias, f32, 32, 128, 0);
    CASE(add_bias, f32, 1000, 777, 0);
    CASE(softmax, f32, 64, 128, 0);
    CASE(softmax, f32, 4096, 1024, 0);
    CASE(rmsnorm, bf16, 21, 1003, made_rmsnorm_workspace(21, 1003));
    CASE(rmsnorm, bf16, 1024, 4096, made_rmsnorm_workspace(1024, 4096));
    CASE(gemm, f32, 1024, 1024, made_f32_f32_kn_workspace(1024, 1024, 1024));
    CASE(nhwc, f32, 32, 200704, 0);
    CASE(attention, f32, 512, 64, made_attention_workspace(512));
    bench_compare("generated", "by hand", 1 / 1.1, 1 / 1.1);

    bench_group("a chain of five ops, with no workspace, " PTO_BACKEND_NAME);
    bench_contender("five passes", BENCH_PLAIN, in_five_passes,
                    CASE(chain, f32, 4096, 4096, five_passes_workspace(4096, 4096)));
    bench_compare("generated", "five passes", 2.5, 0);

    add_all_products();
    return bench_main(argc, argv);
}
