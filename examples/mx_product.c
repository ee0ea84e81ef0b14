/* A linear layer in MX formats: fp8 activations times fp4 weights, checked against doubles.
 *
 *     cc -O2 -march=native -Iinclude examples/mx_product.c -lm
 */
#include <pto/tdequant.h>
#include <pto/tmatmul_mx.h>
#include <pto/tquant.h>

#include <math.h>
#include <stdio.h>

enum { M = 12, N = 40, K = 256, BLOCKS = K / PTO_QUANT_BLOCK };

static PTO_TILE(f32, M, K) x;
static PTO_TILE(f32, N, K) w; /* a row for each output, as checkpoints have it */
static PTO_TILE(f32, M, N) y;

/* The norm of y's error against x times the transpose of w, over the norm of that product. */
static double relative_error(void)
{
    double error = 0, size = 0;
    for (int i = 0; i < M; i++)
        for (int j = 0; j < N; j++) {
            double exact = 0;
            for (int k = 0; k < K; k++)
                exact += (double)x.data[i][k] * w.data[j][k];
            error += (y.data[i][j] - exact) * (y.data[i][j] - exact);
            size += exact * exact;
        }
    return sqrt(error / size);
}

int main(void)
{
    /* The blocks differ in size by factors of up to 2^14, which fp4 alone could not span. */
    for (int k = 0; k < K; k++) {
        const int exponent = 2 * (k / PTO_QUANT_BLOCK);
        for (int i = 0; i < M; i++)
            x.data[i][k] = ldexpf(sinf((float)(k * k + 31 * i * k)), -exponent);
        for (int j = 0; j < N; j++)
            w.data[j][k] = ldexpf(cosf((float)(3 * k * k + 17 * j * k)), exponent);
    }

    PTO_TILE(e4m3, M, K) x8;
    PTO_TILE(e2m1x2, N, K / 2) w4;
    PTO_TILE(u8, M, BLOCKS) x_scales;
    PTO_TILE(u8, N, BLOCKS) w_scales;
    pto_tquant_mx(&x8, &x, &x_scales, PTO_MX_NV);
    pto_tquant_mx(&w4, &w, &w_scales, PTO_MX_NV);
    pto_tmatmul_mx_nt(&y, &x8, &x_scales, &w4, &w_scales);
    const double from_originals = relative_error();

    /* Against the values that the MX tiles hold, only the sum's rounding is left. */
    pto_tdequant_mx(&x, &x8, &x_scales);
    pto_tdequant_mx(&w, &w4, &w_scales);
    const double from_quantised = relative_error();

    printf("error: %.3f from the f32 factors, %.1e from the quantised\n", from_originals,
           from_quantised);
    return !(from_originals < 0.2 && from_quantised < 1e-6);
}
