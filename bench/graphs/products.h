/* Generated matmuls of each dtype and layout of b, beside OpenBLAS's f32 on the same values. */
#include "../shim.h"

#include "made_bf16_bf16_kn.h"
#include "made_bf16_bf16_nk.h"
#include "made_f16_f16_kn.h"
#include "made_f16_f16_nk.h"
#include "made_f32_bf16_kn.h"
#include "made_f32_bf16_nk.h"
#include "made_f32_f16_kn.h"
#include "made_f32_f16_nk.h"
#include "made_f32_f32_kn.h"
#include "made_f32_f32_nk.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#ifdef HAVE_OPENBLAS
#include <cblas.h>
#endif

enum { DEPTH = 1024, WIDTH = 2048, MOST_ROWS = 512 };

/* The cases take turns with these. Each factor is held in all three dtypes. */
static struct {
    float *f32;
    pto_bf16 *bf16;
    pto_f16 *f16;
} factor_a, factor_b;
static float *sums;
static void *product_workspace;

typedef struct {
    int rows;
    bool transposed;
} product;

static void spoil_sums(void *data)
{
    (void)data;
    memset(sums, 0xff, sizeof(float[MOST_ROWS][WIDTH]));
}

/* The values have few bits, so every order of the sum is exact. */
static bool sums_are_right(void *data)
{
    const product *p = data;
    bool all = true;
    for (int i = 0; i < p->rows; i++)
        for (int j = i % 61; j < WIDTH; j += 61) {
            float sum = 0;
            for (int k = 0; k < DEPTH; k++)
                sum += factor_a.f32[i * DEPTH + k] *
                       factor_b.f32[p->transposed ? j * DEPTH + k : k * WIDTH + j];
            all &= sums[i * WIDTH + j] == sum;
        }
    return all;
}

#ifdef HAVE_OPENBLAS
static void openblas(void *data)
{
    const product *p = data;
    cblas_sgemm(CblasRowMajor, CblasNoTrans, p->transposed ? CblasTrans : CblasNoTrans, p->rows,
                WIDTH, DEPTH, 1, factor_a.f32, DEPTH, factor_b.f32, p->transposed ? DEPTH : WIDTH,
                0, sums, WIDTH);
}
#endif

#define PRODUCTS(X) X(f32, f32) X(f32, bf16) X(f32, f16) X(bf16, bf16) X(f16, f16)
#define DEFINE_PRODUCT(a, b, layout)                                                               \
    static void a##_##b##_##layout(void *data)                                                     \
    {                                                                                              \
        if (made_##a##_##b##_##layout(factor_a.a, factor_b.b, sums, ((const product *)data)->rows, \
                                      DEPTH, WIDTH, product_workspace))                            \
            abort();                                                                               \
    }
#define DEFINE_PRODUCTS(a, b) DEFINE_PRODUCT(a, b, kn) DEFINE_PRODUCT(a, b, nk)
PRODUCTS(DEFINE_PRODUCTS)

static void add_products(const char *dtypes, bool transposed, void (*made)(void *))
{
    char name[80];
    (void)snprintf(name, sizeof name, "matmul %s %s, " PTO_BACKEND_NAME, dtypes,
                   transposed ? "[N][K]" : "[K][N]");
    bench_group(name);
    static const int rows[] = {16, 32, 64, 128, MOST_ROWS};
    for (size_t k = 0; k < sizeof rows / sizeof *rows; k++) {
        product *p = bench_alloc(sizeof *p);
        *p = (product){rows[k], transposed};
        (void)snprintf(name, sizeof name, "matmul %s %s %dx%dx%d", dtypes, transposed ? "nk" : "kn",
                       p->rows, DEPTH, WIDTH);
        bench_case(name,
                   (bench_work){sizeof(float[DEPTH][WIDTH]), p, spoil_sums, sums_are_right, NULL});
        bench_flops(2.0 * p->rows * DEPTH * WIDTH);
        bench_contender("generated", BENCH_OURS, made, p);
#ifdef HAVE_OPENBLAS
        bench_contender("OpenBLAS", BENCH_PEER, openblas, p);
#endif
    }
    bench_compare("generated", "OpenBLAS", 0.95, 0.95);
}

#define FILL_FACTOR(factor, count, step)                                                           \
    do {                                                                                           \
        (factor).f32 = bench_alloc(sizeof(float[count]));                                          \
        (factor).bf16 = bench_alloc(sizeof(pto_bf16[count]));                                      \
        (factor).f16 = bench_alloc(sizeof(pto_f16[count]));                                        \
        for (int k = 0; k < (count); k++) {                                                        \
            (factor).f32[k] = (float)(k * (step) % 101 - 50) / 32;                                 \
            (factor).bf16[k] = pto_bf16_from_f32((factor).f32[k]);                                 \
            (factor).f16[k] = pto_f16_from_f32((factor).f32[k]);                                   \
        }                                                                                          \
    } while (0)

static void add_all_products(void)
{
    FILL_FACTOR(factor_a, MOST_ROWS * DEPTH, 37);
    FILL_FACTOR(factor_b, DEPTH * WIDTH, 41);
    sums = bench_alloc(sizeof(float[MOST_ROWS][WIDTH]));
    /* The block of f32 is the largest. */
    product_workspace = bench_alloc(made_f32_f32_kn_workspace(MOST_ROWS, DEPTH, WIDTH));
#define ADD_PRODUCTS(a, b)                                                                         \
    add_products(#a " by " #b, false, a##_##b##_kn);                                               \
    add_products(#a " by " #b, true, a##_##b##_nk);
    PRODUCTS(ADD_PRODUCTS)
}
