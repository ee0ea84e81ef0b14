/* Runs layernorm_kernel.h at a ragged size, and checks the result. */
#include "layernorm_kernel.h"

#include <math.h>
#include <stdio.h>

enum { M = 21, N = 1003 };

static pto_bf16 x[M][N], y[M][N], weight[N], bias[N];

static bool is_row_right(int i)
{
    double mean = 0, variance = 0;
    for (int j = 0; j < N; j++)
        mean += pto_bf16_to_f32(x[i][j]) / (double)N;
    for (int j = 0; j < N; j++)
        variance += pow(pto_bf16_to_f32(x[i][j]) - mean, 2) / N;
    bool right = true;
    for (int j = 0; j < N; j++) {
        const double normal = (pto_bf16_to_f32(x[i][j]) - mean) / sqrt(variance + 1e-5);
        const double want = normal * pto_bf16_to_f32(weight[j]) + pto_bf16_to_f32(bias[j]);
        right &= fabs(pto_bf16_to_f32(y[i][j]) - want) <= fabs(want) / 255 + 1e-4;
    }
    return right;
}

int main(void)
{
    for (int j = 0; j < N; j++) {
        weight[j] = pto_bf16_from_f32((float)(1 + sin(j) / 2));
        bias[j] = pto_bf16_from_f32((float)cos(j));
        for (int i = 0; i < M; i++) /* the later rows have a mean far larger than their spread */
            x[i][j] = pto_bf16_from_f32((float)(i * i + 8 * sin(i + j * j)));
    }

    layernorm(y[0], x[0], weight, bias, M, N, 1e-5F);

    bool right = true;
    for (int i = 0; i < M; i++)
        right &= is_row_right(i);
    printf("layernorm %dx%d bf16 on %s: %s\n", M, N, PTO_BACKEND_NAME, right ? "correct" : "WRONG");
    return !right;
}
