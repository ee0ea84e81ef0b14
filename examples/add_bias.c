/* Runs add_bias_kernel.h at a size that no tile divides, checks it, and times it beside a loop. */
#include "add_bias_kernel.h"

#include <stdio.h>
#include <time.h>

typedef void kernel(float *y, const float *x, const float *bias, int64_t m, int64_t n);

/* clang vectorises this at -O2, and gcc only at -O3. */
#ifndef __clang__
__attribute__((optimize("O3")))
#endif
static void
plain_loop(float *y, const float *x, const float *bias, int64_t m, int64_t n)
{
    for (int64_t i = 0; i < m; i++)
        for (int64_t j = 0; j < n; j++)
            y[i * n + j] = x[i * n + j] + bias[j];
}

enum { M = 1000, N = 777, TURNS = 10, RUNS = 20 };

static float x[M * N], y[M * N], bias[N];

/* Lowers *best to the seconds of one run. The pointer is volatile, so that no run is left out. */
static void take_turn(kernel *volatile run, double *best)
{
    const clock_t start = clock();
    for (int k = 0; k < RUNS; k++)
        run(y, x, bias, M, N);
    const double seconds = (double)(clock() - start) / CLOCKS_PER_SEC / (double)RUNS;
    *best = seconds < *best ? seconds : *best;
}

int main(void)
{
    for (int k = 0; k < M * N; k++)
        x[k] = (float)(k % 1009);
    for (int j = 0; j < N; j++)
        bias[j] = (float)j / 4;

    add_bias(y, x, bias, M, N);
    for (int k = 0; k < M * N; k++)
        if (y[k] != x[k] + bias[k % N]) {
            printf("wrong result at [%d][%d]\n", k / N, k % N);
            return 1;
        }

    double ours = 1e9, plain = 1e9;
    for (int turn = 0; turn < TURNS; turn++) {
        take_turn(add_bias, &ours);
        take_turn(plain_loop, &plain);
    }
    const double gigabytes = (double)(sizeof x + sizeof y) / 1e9;
    printf("add_bias %dx%d f32: correct, %s back end, %.1f GB/s; a plain loop at -O3: %.1f GB/s\n",
           M, N, PTO_BACKEND_NAME, gigabytes / ours, gigabytes / plain);
    return 0;
}
