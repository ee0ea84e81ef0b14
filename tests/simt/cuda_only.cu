/* What only CUDA has, and what only the PTX interpreter can see. */
#include <pto/pto.h>

#include "../ptx/counts.h"

#include <cmath>
#include <cstdio>
#include <numeric>

enum { WORKERS = 256, ELEMENTS = 1 << 15 };

/* Ops in host code, and a view of global memory. */
PTO_FUNCTION void double_and_turn(float *memory)
{
    PTO_SHARED PTO_VIEW(f32, 2, 2) v;
    const pto_layout layout = pto_dense(2, 2);
    pto_tview(&v, memory, &layout, 0, 0);
    pto_tadd(&v, &v, &v);
    pto_ttrans(&v, &v);
}

__global__ void doubles_and_turns(float *x)
{
    double_and_turn(x);
}

/* Every block reads the first row, so none may borrow from it. */
__global__ void reduces_global_memory(float *x)
{
    PTO_SHARED PTO_CONST_VIEW(f32, 1, 4096) row;
    PTO_SHARED PTO_VIEW(f32, 1, 4096) result;
    PTO_SHARED PTO_VIEW(f32, 1, 1) sum;
    const pto_layout layout = pto_dense(4, 4096);
    pto_tview(&row, x, &layout, 0, 0);
    pto_tview(&result, x, &layout, 1 + pto_group(), 0);
    pto_tview(&sum, x, &layout, 3, pto_group());
    pto_trowsum(&sum, &row);
    pto_trowsoftmax(&result, &row);
}

__global__ void multiplies_global_memory(float *d, const pto_f16 *factors)
{
    PTO_SHARED PTO_CONST_VIEW(f16, 32, 32) a;
    PTO_SHARED PTO_VIEW(f32, 32, 32) result;
    const pto_layout layout = pto_dense(32, 32);
    pto_tview(&a, factors, &layout, 0, 0);
    pto_tview(&result, d, &layout, 0, 0);
    pto_tmatmul_nt(&result, &a, &a);
}

/* All of the 48 KiB, which leaves an op no room of its own. */
typedef PTO_TILE(f32, 2, 6144) largest;

#define ON_A_TILE(name, type, op)                                                                  \
    __global__ void name(float *x)                                                                 \
    {                                                                                              \
        PTO_SHARED type t;                                                                         \
        const pto_layout layout = pto_dense(PTO_ROWS(&t), PTO_COLS(&t));                           \
        pto_tload(&t, x, &layout, 0, 0);                                                           \
        op;                                                                                        \
    }
typedef PTO_TILE(f32, 2, 2048) wide;
typedef PTO_TILE(f32, 512, 8) tall;
#define INTO(R, C, op)                                                                             \
    PTO_SHARED PTO_TILE(f32, R, C) d;                                                              \
    op

ON_A_TILE(softmax, largest, pto_trowsoftmax(&t, &t))
ON_A_TILE(row_sums, wide, INTO(2, 1, pto_trowsum(&d, &t)))
ON_A_TILE(column_sums, tall, INTO(1, 8, pto_tcolsum(&d, &t)))
ON_A_TILE(norms, wide, INTO(2, 1, pto_trowsum_map(&d, (v, &t), v *v)))
ON_A_TILE(map, tall, pto_tmap(&t, (v, &t), v + 1))
ON_A_TILE(row_expand, wide, pto_trowexpand(&t, &t))
ON_A_TILE(col_expand, tall, pto_tcolexpandadd(&t, &t, &t))

__global__ void scatter(float *x)
{
    PTO_SHARED PTO_TILE(f32, 1, 1024) t;
    PTO_SHARED PTO_TILE(i32, 1, 1024) places;
    const pto_layout layout = pto_dense(1024);
    pto_texpands(&t, 1);
    pto_tci(&places, 1023, true);
    pto_mscatter_elem(x, &layout, &t, &places, PTO_ADD);
}

__global__ void loads_large_tile(float *x)
{
    typedef PTO_TILE(f32, 128, 256) large;
    PTO_DYNAMIC_SHARED(large, t);
    const pto_layout layout = pto_dense(128, 256);
    pto_tload_async(t, x, &layout, 0, 0);
    pto_wait_loads(0);
    pto_tadd(t, t, t);
    pto_tstore(x, &layout, t, 0, 0);
}

/* The second load may be unfinished. */
__global__ void reads_load(float *x, int which)
{
    PTO_SHARED PTO_TILE(f32, 8, 32) t[2];
    const pto_layout layout = pto_dense(24, 32);
    pto_tload_async(&t[0], x, &layout, 0, 0);
    pto_tload_async(&t[1], x, &layout, 8, 0);
    pto_wait_loads(1);
    pto_tstore(x, &layout, &t[which], 16, 0);
    pto_wait_loads(0);
}

__global__ void shares_a_fragment(float *x)
{
    PTO_SHARED PTO_FRAGMENT(f32, 128, 8, WORKERS) f;
    const pto_layout layout = pto_dense(128, 8);
    pto_texpands(&f, 0);
    pto_tstore(x, &layout, &f, 0, 0);
}

static float *x;
static int failed;

static void expect(bool ok, const char *what)
{
    if (!ok)
        std::printf("FAILED: %s\n", what);
    failed += !ok;
    std::iota(x, x + ELEMENTS, 1.0F);
}
#define EXPECT(condition) expect(condition, #condition)
#define RUNS(kernel, blocks, bytes, ...)                                                           \
    (kernel<<<blocks, WORKERS, bytes>>>(__VA_ARGS__), cudaDeviceSynchronize() == cudaSuccess)

int main()
{
    pto_f16 *halves = nullptr;
    cudaMallocManaged(&x, ELEMENTS * sizeof *x);
    cudaMallocManaged(&halves, 1024 * sizeof *halves);
    std::iota(x, x + ELEMENTS, 1.0F);
    for (int k = 0; k < 1024; k++)
        halves[k] = pto_f16_from_f32(static_cast<float>(k / 32));

    double_and_turn(x);
    EXPECT(x[0] == 2 && x[1] == 6 && x[2] == 4 && x[3] == 8);
    EXPECT(RUNS(doubles_and_turns, 1, 0, x) && x[0] == 2 && x[1] == 6 && x[2] == 4 && x[3] == 8);
    EXPECT(RUNS(reduces_global_memory, 2, 0, x) && x[3 * 4096 + 1] == 4096 * 4097 / 2 &&
           std::fabs(x[3 * 4096 - 1] - (1 - std::exp(-1.0))) < 1e-6);
    EXPECT(RUNS(multiplies_global_memory, 1, 0, x, halves) && x[17 * 32 + 29] == 32 * 17 * 29 &&
           ptx::counts.products == 16);

    for (const auto kernel : {softmax, row_sums, column_sums, norms, map, row_expand, col_expand})
        EXPECT(RUNS(kernel, 1, 0, x) && ptx::counts.shared_readers == WORKERS);
    EXPECT(RUNS(scatter, 1, 0, x) && x[5] == 7 && ptx::counts.global_writers == WORKERS);

    const int bytes = ELEMENTS * sizeof *x;
    cudaFuncSetAttribute(loads_large_tile, cudaFuncAttributeMaxDynamicSharedMemorySize, bytes);
    EXPECT(RUNS(loads_large_tile, 1, bytes, x) && x[ELEMENTS - 1] == 2 * ELEMENTS &&
           ptx::counts.async_copies == bytes / 512);
    EXPECT(!RUNS(loads_large_tile, 1, bytes - 16, x) && ptx::counts.async_copies == 0);
    EXPECT(RUNS(reads_load, 1, 0, x, 0) && x[512] == 1);
    EXPECT(!RUNS(reads_load, 1, 0, x, 1));
    EXPECT(!RUNS(shares_a_fragment, 1, 0, x) && x[0] == 1);

    std::printf("CUDA only: %d failed\n", failed);
    return failed > 0;
}
