/* Run gemm_kernel.h, and check the result. */
#include "gemm_kernel.h"

#include <float.h>
#include <math.h>
#include <stdio.h>

enum { M = 101, N = 333, K = 279 };

static float a[M * K], b[K * N], c[M * N];
static gemm_block packed;

int main(void)
{
    /* Fractions that need every bit of an f32, so that lost precision shows. */
    for (int k = 0; k < M * K; k++)
        a[k] = (float)(k * 7 % 23 - 11) / 7;
    for (int k = 0; k < K * N; k++)
        b[k] = (float)(k * 5 % 19 - 9) / 3;

    gemm(c, a, b, M, N, K, &packed);

    bool right = true;
    for (int i = 0; i < M; i++)
        for (int j = 0; j < N; j++) {
            double sum = 0, sizes = 0;
            for (int k = 0; k < K; k++) {
                const double term = (double)a[i * K + k] * b[k * N + j];
                sum += term;
                sizes += fabs(term);
            }
            /* This bounds the rounding error of a sum of K terms, in any order. */
            right &= fabs(c[i * N + j] - sum) <= K * (FLT_EPSILON / 2) * sizes;
        }
    printf("gemm %dx%dx%d f32 on %s: %s\n", M, N, K, PTO_BACKEND_NAME, right ? "correct" : "WRONG");
    return !right;
}
