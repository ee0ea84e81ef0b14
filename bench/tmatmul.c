/* pto_tmatmul on cache-hot tiles beside libxsmm, and the GEMM example beside OpenBLAS.
 * The limit is as many multiply-adds on registers. */
#include "../examples/gemm_kernel.h"
#include "bare.h"
#include "xsmm_ops.h"

#ifdef HAVE_OPENBLAS
#include <cblas.h>
#endif

// clang-format off
#define F32_SHAPES(X)                                                                              \
    X(f32, f32, 16, 16, 16) X(f32, f32, 17, 19, 23) X(f32, f32, 24, 24, 24) X(f32, f32, 31, 33, 35)\
    X(f32, f32, 32, 32, 32) X(f32, f32, 16, 64, 32) X(f32, f32, 64, 16, 32) X(f32, f32, 48, 48, 48)\
    X(f32, f32, 47, 53, 59) X(f32, f32, 63, 63, 63) X(f32, f32, 64, 64, 64)
#define NARROW_SHAPES(X, to, dt) X(to, dt, 16, 16, 16) X(to, dt, 32, 32, 32) X(to, dt, 64, 64, 64)
// clang-format on

typedef struct {
    grid c, a, b;
    void *boxed; /* b as pto packs it */
    void (*pack)(void *);
    grid paired; /* b as libxsmm wants narrow types: neighbours along K side by side */
} problem;

static grid new_grid(enum dtype dt, int rows, int cols)
{
    const int64_t step = (int64_t)cols * size_of(dt);
    return (grid){.dt = dt,
                  .rows = rows,
                  .cols = cols,
                  .step = step,
                  .data = bench_alloc((size_t)(rows * step))};
}

static void reset(void *data)
{
    const problem *p = data;
    const int together = 4 / size_of(p->b.dt);
    EACH_PLACE (p->a, r, c)
        set(&p->a, r, c, (any_number)random_between(-9, 9));
    EACH_PLACE (p->b, r, c) {
        set(&p->b, r, c, (any_number)random_between(-9, 9));
        set(&p->paired, r - r % together, c * together + r % together, at(&p->b, r, c));
    }
    EACH_PLACE (p->c, r, c)
        set(&p->c, r, c, 1e6);
    if (p->pack)
        p->pack(data);
}

/* Every element of a tile, and a spread of a large matrix's. */
static bool is_right(void *data)
{
    const problem *p = data;
    for (int64_t place = 0; place<p->c.rows * p->c.cols; place += p->c.rows> 64 ? 251 : 1) {
        const int64_t r = place / p->c.cols, c = place % p->c.cols;
        any_number sum = 0;
        for (int64_t k = 0; k < p->a.cols; k++)
            sum += at(&p->a, r, k) * at(&p->b, k, c);
        if (at(&p->c, r, c) != sum)
            return false;
    }
    return true;
}

static void peak(void *data)
{
    const problem *p = data;
    BARE_MULTIPLY_ADDS(float, p->c.data, p->c.rows * p->c.cols * p->a.cols);
}

static problem *start_case(const char *name, enum dtype to, enum dtype dt, int m, int n, int k,
                           void (*run)(void *))
{
    problem *p = bench_alloc(sizeof *p);
    *p = (problem){.c = new_grid(to, m, n),
                   .a = new_grid(dt, m, k),
                   .b = new_grid(dt, k, n),
                   .paired = new_grid(dt, k, n)};
    bench_case(name, (bench_work){0, p, reset, is_right, NULL});
    bench_flops(2.0 * m * n * k);
    bench_contender("pto", BENCH_OURS, run, p);
    if (dt == f32)
        bench_contender("peak", BENCH_LIMIT, peak, p);
    return p;
}

#define DEFINE_CASE(to, dt, M, N, K)                                                               \
    static void fixed_##dt##_##M##_##N##_##K(void *data)                                           \
    {                                                                                              \
        const problem *p = data;                                                                   \
        PTO_TILE(to, M, N) *c = (void *)p->c.data;                                                 \
        PTO_TILE(dt, M, K) *a = (void *)p->a.data;                                                 \
        PTO_TILE(dt, K, N) *b = (void *)p->b.data;                                                 \
        pto_tmatmul(c, a, b);                                                                      \
    }
F32_SHAPES(DEFINE_CASE)
NARROW_SHAPES(DEFINE_CASE, f32, bf16)
NARROW_SHAPES(DEFINE_CASE, i32, i8)

#define DEFINE_BOXED(to, dt, M, N, K)                                                              \
    typedef PTO_TILE_EX(dt, K, N, PTO_RIGHT | PTO_BOXED) packed_##dt##_##M;                        \
    static void pack_##dt##_##M(void *data)                                                        \
    {                                                                                              \
        const problem *p = data;                                                                   \
        PTO_TILE(dt, K, N) *b = (void *)p->b.data;                                                 \
        pto_tmov((packed_##dt##_##M *)p->boxed, b);                                                \
    }                                                                                              \
    static void boxed_##dt##_##M(void *data)                                                       \
    {                                                                                              \
        const problem *p = data;                                                                   \
        PTO_TILE(to, M, N) *c = (void *)p->c.data;                                                 \
        PTO_TILE(dt, M, K) *a = (void *)p->a.data;                                                 \
        pto_tmatmul(c, a, (packed_##dt##_##M *)p->boxed);                                          \
    }
NARROW_SHAPES(DEFINE_BOXED, f32, bf16)
NARROW_SHAPES(DEFINE_BOXED, i32, i8)

/* Shapes that are known only at run time. */
static void on_views(void *data)
{
    const problem *p = data;
    const pto_layout of_c = pto_dense(p->c.rows, p->c.cols), of_a = pto_dense(p->a.rows, p->a.cols),
                     of_b = pto_dense(p->b.rows, p->b.cols);
    PTO_VIEW(f32, 128, 128) c, a, b;
    pto_tview(&c, (float *)(void *)p->c.data, &of_c, 0, 0);
    pto_tview(&a, (float *)(void *)p->a.data, &of_a, 0, 0);
    pto_tview(&b, (float *)(void *)p->b.data, &of_b, 0, 0);
    pto_tmatmul(&c, &a, &b);
}

static void example(void *data)
{
    static gemm_block packed;
    const problem *p = data;
    gemm((float *)(void *)p->c.data, (float *)(void *)p->a.data, (float *)(void *)p->b.data,
         p->c.rows, p->c.cols, p->a.cols, &packed);
}

#ifdef HAVE_OPENBLAS
static void openblas(void *data)
{
    const problem *p = data;
    const int m = (int)p->c.rows, n = (int)p->c.cols, k = (int)p->a.cols;
    cblas_sgemm(CblasRowMajor, CblasNoTrans, CblasNoTrans, m, n, k, 1, (float *)(void *)p->a.data,
                k, (float *)(void *)p->b.data, n, 0, (float *)(void *)p->c.data, n);
}
#define add_openblas(p) bench_contender("OpenBLAS", BENCH_PEER, openblas, p)
#else
#define add_openblas(p) (void)(p)
#endif

#define ADD_CASE(to, dt, M, N, K)                                                                  \
    {                                                                                              \
        problem *p =                                                                               \
            start_case(#dt " " #M "x" #N "x" #K, to, dt, M, N, K, fixed_##dt##_##M##_##N##_##K);   \
        add_xsmm_product(&p->c, &p->a, &p->b);                                                     \
        bench_contender("pto on views", BENCH_OURS, on_views, p);                                  \
    }

#define ADD_NARROW_CASE(to, dt, M, N, K)                                                           \
    {                                                                                              \
        problem *p =                                                                               \
            start_case(#dt " " #M "x" #N "x" #K, to, dt, M, N, K, fixed_##dt##_##M##_##N##_##K);   \
        p->boxed = bench_alloc(sizeof(packed_##dt##_##M));                                         \
        p->pack = pack_##dt##_##M;                                                                 \
        bench_contender("pto, boxed", BENCH_OURS, boxed_##dt##_##M, p);                            \
        add_xsmm_product(&p->c, &p->a, &p->paired);                                                \
    }

int main(int argc, char **argv)
{
    bench_group("f32 tmatmul, " PTO_BACKEND_NAME);
    F32_SHAPES(ADD_CASE)
    bench_compare("pto", "libxsmm", 0.95, 0.85);
    bench_compare("pto on views", "libxsmm", 0, 0);
    bench_compare("pto", "peak", 0, 0);
    bench_group("bf16 tmatmul, with b already paired for libxsmm, " PTO_BACKEND_NAME);
    NARROW_SHAPES(ADD_NARROW_CASE, f32, bf16)
    bench_compare("pto, boxed", "libxsmm", 1, 0);
    bench_compare("pto", "libxsmm", 0, 0);
    bench_group("i8 tmatmul, with b already paired for libxsmm, " PTO_BACKEND_NAME);
    NARROW_SHAPES(ADD_NARROW_CASE, i32, i8)
    bench_compare("pto, boxed", "libxsmm", 0, 0);
    bench_compare("pto", "libxsmm", 0, 0);

    bench_group("the GEMM example, " PTO_BACKEND_NAME);
    add_openblas(start_case("gemm f32 1024x1024x1024", f32, f32, 1024, 1024, 1024, example));
    bench_compare("pto", "OpenBLAS", 0.85, 0);
    bench_group("the GEMM example at a ragged size, " PTO_BACKEND_NAME);
    add_openblas(start_case("gemm f32 1001x777x901", f32, f32, 1001, 777, 901, example));
    bench_compare("pto", "OpenBLAS", 0, 0);
    return bench_main(argc, argv);
}
