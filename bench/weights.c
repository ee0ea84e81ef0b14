/* Products of activations and weights, on views of whole matrices. One row is set beside a plain
 * read of the weights and OpenBLAS's sgemv, and many rows beside its sgemm. */
#include "../tests/support/narrow.h"
#include "bare.h"
#include "shim.h"

#include <math.h>
#include <pto/tload.h>
#include <pto/tmatmul.h>
#include <pto/tmatmul_acc.h>
#include <pto/tmatmul_block.h>
#include <pto/tview.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#ifdef HAVE_OPENBLAS
#include <cblas.h>
#endif

enum { MOST = 1 << 20, DEPTH = 256, WIDTH = 256 };

typedef struct {
    const char *name;
    void (*run)(void *), (*run_boxed)(void *);
    enum dtype a, b;
    bool scaled;
} format;

typedef struct {
    format format;
    bool transposed, has_peer;
    int m, n, k;
    grid d, a, b, a_scales, b_scales;
    grid wide_a, wide_b; /* the same values as f32, for the peer */
} problem;

#define VIEW_OF(name, dt, g)                                                                       \
    PTO_VIEW(dt, MOST, MOST) name;                                                                 \
    const pto_layout of_##name = pto_dense((g).rows, (g).cols);                                    \
    pto_tview(&name, (pto_##dt *)(void *)(g).data, &of_##name, 0, 0)

/* The loop of examples/gemm_kernel.h: each block of b is packed once, for all the rows of a. */
#define DEFINE_BOXED(name, of_d, of_a, of_b)                                                       \
    static void box_##name(void *data)                                                             \
    {                                                                                              \
        static PTO_TILE_EX(of_b, DEPTH, WIDTH, PTO_DYNAMIC | PTO_RIGHT | PTO_BOXED) b;             \
        const problem *p = data;                                                                   \
        const pto_layout in_d = pto_dense(p->m, p->n), in_a = pto_dense(p->m, p->k),               \
                         in_b = p->transposed ? pto_strided(2, (const int64_t[]){p->k, p->n},      \
                                                            (const int64_t[]){1, p->k})            \
                                              : pto_dense(p->k, p->n);                             \
        PTO_VIEW(of_d, MOST, WIDTH) d;                                                             \
        PTO_VIEW(of_a, MOST, DEPTH) a;                                                             \
        for (int j = 0; j < p->n; j += WIDTH)                                                      \
            for (int k = 0; k < p->k; k += DEPTH) {                                                \
                pto_tload(&b, (pto_##of_b *)(void *)p->b.data, &in_b, k, j);                       \
                pto_tview(&a, (pto_##of_a *)(void *)p->a.data, &in_a, 0, k);                       \
                pto_tview(&d, (pto_##of_d *)(void *)p->d.data, &in_d, 0, j);                       \
                if (k == 0)                                                                        \
                    pto_tmatmul(&d, &a, &b);                                                       \
                else                                                                               \
                    pto_tmatmul_acc(&d, &d, &a, &b);                                               \
            }                                                                                      \
    }

#define PLAIN_FORMAT(name, of_d, of_a, of_b)                                                       \
    static void run_##name(void *data)                                                             \
    {                                                                                              \
        const problem *p = data;                                                                   \
        VIEW_OF(d, of_d, p->d);                                                                    \
        VIEW_OF(a, of_a, p->a);                                                                    \
        VIEW_OF(b, of_b, p->b);                                                                    \
        if (p->transposed)                                                                         \
            pto_tmatmul_nt(&d, &a, &b);                                                            \
        else                                                                                       \
            pto_tmatmul(&d, &a, &b);                                                               \
    }                                                                                              \
    DEFINE_BOXED(name, of_d, of_a, of_b)                                                           \
    static const format name = {#of_a " by " #of_b, run_##name, box_##name, of_a, of_b, false}

#define SCALED_FORMAT(name, of_a, of_b, ...)                                                       \
    static void run_##name(void *data)                                                             \
    {                                                                                              \
        const problem *p = data;                                                                   \
        VIEW_OF(d, f32, p->d);                                                                     \
        VIEW_OF(a, of_a, p->a);                                                                    \
        VIEW_OF(b, of_b, p->b);                                                                    \
        VIEW_OF(a_scales, f32, p->a_scales);                                                       \
        VIEW_OF(b_scales, f16, p->b_scales);                                                       \
        pto_tmatmul_block(&d, __VA_ARGS__, &b, &b_scales);                                         \
    }                                                                                              \
    static const format name = {                                                                   \
        #of_a " by scaled " #of_b, run_##name, NULL, of_a, DTYPE_##of_b, true}

PLAIN_FORMAT(singles, f32, f32, f32);
PLAIN_FORMAT(halves, f32, f16, f16);
PLAIN_FORMAT(brains, f32, bf16, bf16);
PLAIN_FORMAT(mixed_halves, f32, f32, f16);
PLAIN_FORMAT(mixed_brains, f32, f32, bf16);
PLAIN_FORMAT(bytes, i32, i8, i8);
SCALED_FORMAT(q8, i8, i8, &a, &a_scales);
SCALED_FORMAT(q4, i8, i4x2, &a, &a_scales);
SCALED_FORMAT(f32_q8, f32, i8, &a);
SCALED_FORMAT(f32_q4, f32, i4x2, &a);

/* Random values, which repeat after a prime number of elements so that they are quick to make. */
static grid new_grid(enum dtype dt, int64_t rows, int64_t cols)
{
    const size_t size = (size_t)size_of(dt), total = (size_t)(rows * cols) * size;
    const grid g = dense_grid(dt, bench_alloc(total), rows, cols);
    const size_t period = total < 4099 * size ? total : 4099 * size;
    fill_random(g.data, period);
    for (size_t k = 0; is_float(dt) && k < period / size; k++)
        set(&g, 0, (int64_t)k, 2 * random_fraction() - 1);
    for (size_t at = period; at < total; at += period)
        memcpy(g.data + at, g.data, total - at < period ? total - at : period);
    return g;
}

static double scaled_at(const grid *g, const grid *scales, int64_t row, int64_t k)
{
    return (double)(value_at(g, row, k) * (scales ? at(scales, row, k / 32) : 1));
}

static const grid *scales_of(const problem *p, const grid *g)
{
    return !p->format.scaled || g->dt == f32 ? NULL : g == &p->a ? &p->a_scales : &p->b_scales;
}

static grid widened(const problem *p, const grid *g)
{
    const grid wide = new_grid(f32, g->rows, g->dt == DTYPE_i4x2 ? 2 * g->cols : g->cols);
    EACH_PLACE (wide, r, c)
        set(&wide, r, c, scaled_at(g, scales_of(p, g), r, c));
    return wide;
}

static void reset(void *data)
{
    problem *p = data;
    if (!p->d.data) {
        const int depth = p->format.b == DTYPE_i4x2 ? p->k / 2 : p->k;
        p->d = new_grid(p->format.b == i8 && !p->format.scaled ? i32 : f32, p->m, p->n);
        p->a = new_grid(p->format.a, p->m, p->k);
        p->b = new_grid(p->format.b, p->transposed ? p->n : depth, p->transposed ? depth : p->n);
        p->a_scales = new_grid(f32, p->m, p->k / 32);
        p->b_scales = new_grid(f16, p->n, p->format.scaled ? p->k / 32 : 0);
        if (p->has_peer) {
            p->wide_a = widened(p, &p->a);
            p->wide_b = widened(p, &p->b);
        }
    }
    memset(p->d.data, 0x7f, (size_t)(p->d.rows * p->d.step));
}

static void release(void *data)
{
    const problem *p = data;
    const grid grids[] = {p->d, p->a, p->b, p->a_scales, p->b_scales, p->wide_a, p->wide_b};
    for (size_t k = 0; k < sizeof grids / sizeof *grids; k++)
        free(grids[k].data);
}

static bool is_right(void *data)
{
    const problem *p = data;
    for (int sample = 0; sample < 100; sample++) {
        const int64_t r = random_between(0, p->m - 1), c = random_between(0, p->n - 1);
        double sum = 0, sizes = 0;
        for (int64_t k = 0; k < p->k; k++) {
            const double term = scaled_at(&p->a, scales_of(p, &p->a), r, k) *
                                (p->transposed ? scaled_at(&p->b, scales_of(p, &p->b), c, k)
                                               : (double)at(&p->b, k, c));
            sum += term;
            sizes += fabs(term);
        }
        if (!(fabs((double)at(&p->d, r, c) - sum) <= 1e-5 * sizes))
            return false;
    }
    return true;
}

static void plain_read(void *data)
{
    const problem *p = data;
    BARE_LOADS((void *)p->b.data, (size_t)(p->b.rows * p->b.step));
    BARE_LOADS((void *)p->b_scales.data, (size_t)(p->b_scales.rows * p->b_scales.step));
}

#ifdef HAVE_OPENBLAS
static void openblas(void *data)
{
    const problem *p = data;
    const float *a = (void *)p->wide_a.data, *b = (void *)p->wide_b.data;
    const int rows = (int)p->wide_b.rows, cols = (int)p->wide_b.cols;
    if (p->m == 1)
        cblas_sgemv(CblasRowMajor, p->transposed ? CblasNoTrans : CblasTrans, rows, cols, 1, b,
                    cols, a, 1, 0, (void *)p->d.data, 1);
    else
        cblas_sgemm(CblasRowMajor, CblasNoTrans, p->transposed ? CblasTrans : CblasNoTrans, p->m,
                    p->n, p->k, 1, a, p->k, b, cols, 0, (void *)p->d.data, p->n);
}
#endif

static problem *add_case(const char *kind, format f, bool transposed, int m, int n, int k)
{
    problem *p = bench_alloc(sizeof *p);
    char name[96];
    *p = (problem){.format = f, .transposed = transposed, .m = m, .n = n, .k = k};
    (void)snprintf(name, sizeof name, "%s %dx%dx%d, %s, %s", kind, m, n, k,
                   transposed ? "NxK" : "KxN", f.name);
    const double per_weight = (f.b == DTYPE_i4x2 ? 0.5 : size_of(f.b)) + (f.scaled ? 2.0 / 32 : 0);
    bench_case(name, (bench_work){per_weight * n * k, p, reset, is_right, release});
    bench_contender("pto", BENCH_OURS, f.run, p);
    if (m > 8 && f.run_boxed)
        bench_contender("pto, boxed", BENCH_OURS, f.run_boxed, p);
    if (m > 1)
        bench_flops(2.0 * m * n * k);
    return p;
}

static void add_openblas(problem *p)
{
#ifdef HAVE_OPENBLAS
    p->has_peer = true;
    bench_contender("OpenBLAS f32", BENCH_PEER, openblas, p);
#else
    (void)p;
#endif
}

/* Each matrix has 113 million weights. */
static void add_streams(const char *group, const format *formats, int count, double floor)
{
    bench_group(group);
    for (const format *f = formats; f < formats + count; f++)
        for (int transposed = f->scaled; transposed < 2; transposed++)
            for (int k = 576; k <= 4608; k *= 8) {
                problem *p = add_case("stream", *f, transposed, 1, 576 * 196608 / k, k);
                bench_contender("plain read", BENCH_LIMIT, plain_read, p);
            }
    bench_compare("pto", "plain read", floor, floor);
}

static void add_gemms(const char *group, const format *formats, int count, int least, int most,
                      double floor)
{
    bench_group(group);
    for (const format *f = formats; f < formats + count; f++)
        for (int transposed = f->scaled; transposed < 2; transposed++)
            for (int m = least; m <= most; m *= m == 128 ? 4 : least > 8 ? 8 : 2)
                add_openblas(add_case(least > 8 ? "gemm" : "few", *f, transposed, m, 3072, 768));
    bench_compare("pto", NULL, 0, 0);
    if (floor > 0)
        bench_compare("pto, boxed", NULL, floor, 0);
}

int main(int argc, char **argv)
{
    add_streams("one row by 16-bit weights in memory, " PTO_BACKEND_NAME,
                (const format[]){mixed_brains, mixed_halves}, 2, 0.85);
    add_streams("one row by 8-bit weights in memory", (const format[]){q8, bytes}, 2, 0.75);
    add_streams("one row by 4-bit weights in memory", &q4, 1, 0.6);
    add_streams("one row of f32 by scaled weights in memory", (const format[]){f32_q8, f32_q4}, 2,
                0);

    bench_group("one row by f32 weights in the cache");
    static const int shapes[][2] = {{64, 64}, {192, 256}, {576, 576}, {1536, 576}, {576, 1536}};
    for (int transposed = 0; transposed < 2; transposed++)
        for (size_t s = 0; s < sizeof shapes / sizeof *shapes; s++)
            add_openblas(add_case("cached", singles, transposed, 1, shapes[s][0], shapes[s][1]));
    bench_compare("pto", NULL, 1, 0);

    add_gemms("2 to 8 rows", (const format[]){singles, mixed_brains, q4}, 3, 2, 8, 0);
    add_gemms("16 to 512 rows of floats", (const format[]){singles, brains, halves, mixed_brains},
              4, 16, 512, 0.95);
    add_gemms("16 to 512 rows by scaled weights", (const format[]){q8, q4, f32_q4}, 3, 16, 512, 0);
    return bench_main(argc, argv);
}
