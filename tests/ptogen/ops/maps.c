/* Ops that are fused into maps give what they give one by one. */
#include "chain.h"
#include "functions.h"

#include <criterion/criterion.h>

enum { M = 19, N = 45, FUNCTIONS = 10 };

static max_align_t workspace[1024];

static float as_bf16(float value)
{
    return pto_bf16_to_f32(pto_bf16_from_f32(value));
}

static float ragged(int k, float scale)
{
    return (float)(k * 7919 % 1009 - 400) * scale + 0.001F;
}

Test(maps, each_op_of_a_chain_rounds_to_its_dtype)
{
    static pto_bf16 x[M * N], z[M * N], row[N], column[M];
    static pto_f16 gain[N];
    static int32_t counts[M * N];
    static uint8_t keep[N];
    float y[M];
    for (int k = 0; k < M * N; k++) {
        x[k] = pto_bf16_from_f32(ragged(k, 0.013F));
        z[k] = pto_bf16_from_f32(3 + ragged(k + 1, 0.003F));
        row[k % N] = pto_bf16_from_f32(ragged(k + 2, 0.007F));
        column[k % M] = pto_bf16_from_f32(ragged(k + 3, 0.011F));
        gain[k % N] = pto_f16_from_f32(ragged(k + 4, 0.005F));
        counts[k] = k % 5 - 2;
    }
    cr_assert_leq(chain_workspace(M, N), sizeof workspace);
    /* One column is kept at a time, so that the maximum shows each element. */
    for (int j = 0; j < N; j++) {
        keep[j] = (uint8_t)(1 + j);
        cr_assert_eq(chain(x, z, row, column, counts, keep, gain, y, M, N, workspace), PTO_OK);
        keep[j] = 0;
        for (int i = 0; i < M; i++) {
            const float a = as_bf16(pto_bf16_to_f32(x[i * N + j]) * pto_bf16_to_f32(row[j]));
            const float b = as_bf16(a + pto_bf16_to_f32(column[i])),
                        c = as_bf16(b > 0.1F ? b : 0.1F);
            const float g = as_bf16(c / pto_bf16_to_f32(z[i * N + j])) - (float)counts[i * N + j];
            cr_assert_eq(y[i], pto_f16_to_f32(pto_f16_from_f32(g)) * pto_f16_to_f32(gain[j]),
                         "at %d, %d", i, j);
        }
    }
}

Test(maps, the_functions_are_those_of_libm)
{
    float x[N], y[FUNCTIONS][N];
    for (int k = 0; k < N; k++)
        x[k] = ragged(k, 0.006F);
    cr_assert_leq(functions_workspace(N), sizeof workspace);
    cr_assert_eq(functions(x, y[0], N, workspace), PTO_OK);
    for (int k = 0; k < N; k++) {
        const double v = -x[k], inner = 0.7978845608028654 * (v + 0.044715 * v * v * v);
        const double wanted[FUNCTIONS] = {tanh(v),
                                          1 / (1 + exp(-v)),
                                          erf(v),
                                          sin(v),
                                          cos(v),
                                          v * erfc(-v / sqrt(2)) / 2,
                                          v * (1 + tanh(inner)) / 2,
                                          v / (1 + exp(-v)),
                                          exp(v),
                                          1 / v};
        for (int f = 0; f < FUNCTIONS; f++)
            cr_expect_leq(fabs(y[f][k] - wanted[f]), 5e-7 * fabs(wanted[f]), "function %d of %g", f,
                          v);
    }
}
