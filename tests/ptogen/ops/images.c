/* The keys and inputs of convolutions that only a graph file can give. tests/onnx has the rest. */
#include "images.h"

#include "../../support/support.h"

#include <criterion/criterion.h>

enum { N = 2, L = 11, GROUP = 200 };

static max_align_t workspace[4096];
static float x[N][3][L], w[5][3][2], bias[5], residual[N][5][L], y[N][5][L];
static uint8_t bytes[4][2 * GROUP];
static int8_t filters[2][GROUP][3];
static const int8_t zeros[2] = {127, -128};
static int32_t sums[3][2];

static void fill(void *floats, size_t size)
{
    for (size_t k = 0; k < size / sizeof(float); k++)
        ((float *)floats)[k] = (float)random_fraction() * 4 - 2;
}

static void run(void)
{
    fill(x, sizeof x);
    fill(w, sizeof w);
    fill(bias, sizeof bias);
    fill(residual, sizeof residual);
    for (int k = 0; k < 4 * 2 * GROUP; k++)
        bytes[k % 4][k / 4] = (uint8_t)random_between(230, 255);
    for (int k = 0; k < 2 * GROUP * 3; k++)
        filters[k % 2][k / 6][k / 2 % 3] =
            (int8_t)(k % 2 ? random_between(100, 127) : -128 + k % 7);
    cr_assert_leq(images_workspace(N, L), sizeof workspace);
    cr_assert_eq(images((float *)x, (float *)w, bias, (float *)residual, (uint8_t *)bytes,
                        (int8_t *)filters, zeros, (float *)y, (int32_t *)sums, N, L, workspace),
                 PTO_OK);
}

Test(images, conv_adds_then_clamps_then_activates, .init = run)
{
    for (int k = 0; k < N * 5 * L; k++) {
        const int n = k / L / 5, m = k / L % 5, at = k % L;
        double sum = (double)bias[m] + residual[n][m][at];
        for (int c = 0; c < 3; c++)
            sum += (at < 2 ? 0 : (double)x[n][c][at - 2] * w[m][c][0]) +
                   (double)x[n][c][at] * w[m][c][1];
        cr_assert_float_eq(y[n][m][at], tanh(fmin(fmax(sum, -3), 2)), 1e-5, "at %d", k);
    }
}

/* The sums pass 2^24, above which f32 skips integers. */
Test(images, conv_integer_is_exact, .init = run)
{
    for (int k = 0; k < 3 * 2; k++) {
        const int at = k / 2, m = k % 2;
        int32_t sum = 0;
        for (int c = 0; c < GROUP; c++)
            for (int tap = 0; tap < 3 && at + tap < 4; tap++)
                sum += (bytes[at + tap][m * GROUP + c] - 1) * (filters[m][c][tap] - zeros[m]);
        cr_assert(sum > 1 << 24 || sum < -(1 << 24));
        cr_assert_eq(sums[at][m], sum, "at %d", k);
    }
}
