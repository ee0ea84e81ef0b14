/* Kernels beside plain loops that are built the same way, and f16 beside f32. WebAssembly has no
 * Google Benchmark, so this keeps its own time: the best of many turns, taken alternately. */
#define _POSIX_C_SOURCE 200809L

#ifdef __wasm__
#include "../../examples/gemm_kernel.h"
#include "../../examples/softmax_kernel.h"
#endif

#include <math.h>
#include <pto/pto.h>
#include <stdio.h>
#include <time.h>

enum { SIDE = 256, ROWS = 64, COLS = SIDE * SIDE / ROWS };

static float a[SIDE * SIDE], b[SIDE * SIDE];

#ifdef __wasm__

static float ours[SIDE * SIDE], theirs[SIDE * SIDE];

static void tile_gemm(void)
{
    static gemm_block packed;
    gemm(ours, a, b, SIDE, SIDE, SIDE, &packed);
}

/* In the order that the compiler vectorises. */
static void plain_gemm(void)
{
    for (int i = 0; i < SIDE; i++) {
        for (int j = 0; j < SIDE; j++)
            theirs[i * SIDE + j] = 0;
        for (int k = 0; k < SIDE; k++)
            for (int j = 0; j < SIDE; j++)
                theirs[i * SIDE + j] += a[i * SIDE + k] * b[k * SIDE + j];
    }
}

static void tile_softmax(void)
{
    softmax(ours, a, ROWS, COLS);
}

static void plain_softmax(void)
{
    for (ptrdiff_t i = 0; i < ROWS; i++) {
        const float *x = a + i * COLS;
        float *y = theirs + i * COLS, most = x[0], sum = 0;
        for (int j = 0; j < COLS; j++)
            most = x[j] > most ? x[j] : most;
        for (int j = 0; j < COLS; j++)
            sum += y[j] = expf(x[j] - most);
        for (int j = 0; j < COLS; j++)
            y[j] *= 1 / sum;
    }
}

static bool results_agree(void)
{
    bool agree = true;
    for (int k = 0; k < SIDE * SIDE; k++)
        agree &= fabsf(ours[k] - theirs[k]) <= 1e-4F * theirs[k];
    if (!agree)
        puts("The results differ.");
    return agree;
}

#else

static PTO_TILE(f16, 16, 128) halves[3];
static PTO_TILE(f32, 16, 128) floats[3];

static void add_f16(void)
{
    pto_tadd(&halves[2], &halves[0], &halves[1]);
}

static void add_f32(void)
{
    pto_tadd(&floats[2], &floats[0], &floats[1]);
}

#endif

static double microseconds_of(void (*volatile kernel)(void), int calls)
{
    struct timespec start, end;
    clock_gettime(CLOCK_MONOTONIC, &start);
    for (int call = 0; call < calls; call++)
        kernel();
    clock_gettime(CLOCK_MONOTONIC, &end);
    return ((double)(end.tv_sec - start.tv_sec) * 1e6 +
            (double)(end.tv_nsec - start.tv_nsec) / 1e3) /
           calls;
}

static void compare(const char *name, void (*first)(void), void (*second)(void), int calls)
{
    double best[] = {INFINITY, INFINITY};
    for (int turn = 0; turn < 100; turn++) {
        best[0] = fmin(best[0], microseconds_of(first, calls));
        best[1] = fmin(best[1], microseconds_of(second, calls));
    }
    printf("%-44s %9.3f us %9.3f us %6.2fx\n", name, best[0], best[1], best[1] / best[0]);
}

int main(void)
{
    for (int k = 0; k < SIDE * SIDE; k++) {
        a[k] = (float)(k * 7 % 23) / 7;
        b[k] = (float)(k * 5 % 19) / 3;
    }
#ifdef __wasm__
    compare("gemm f32 256x256x256: pto, plain", tile_gemm, plain_gemm, 1);
    if (!results_agree())
        return 1;
    compare("softmax f32 64x1024: pto, plain", tile_softmax, plain_softmax, 4);
    return !results_agree();
#else
    const pto_layout layout = pto_dense(SIDE, SIDE);
    for (int k = 0; k < 2; k++) {
        pto_tload(&floats[k], k ? a : b, &layout, 0, 0);
        pto_tcvt(&halves[k], &floats[k], PTO_CAST_RINT);
    }
    compare("tadd 16x128: f32, f16", add_f32, add_f16, 200);
    return 0;
#endif
}
