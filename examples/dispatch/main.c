/* Run kernels.c, and check the results. This file is compiled once, for the baseline. */
#include "kernels.h"

#include <math.h>
#include <stdbool.h>
#include <stdio.h>

static bool product_is_right(void)
{
    int8_t a[ROWS * DEPTH], b[DEPTH * COLS];
    int32_t c[ROWS * COLS];
    for (int k = 0; k < ROWS * DEPTH; k++)
        a[k] = (int8_t)(k * 37 % 256 - 128);
    for (int k = 0; k < DEPTH * COLS; k++)
        b[k] = (int8_t)(k * 101 % 255 - 128);

    product(c, a, b);

    bool right = true;
    for (int i = 0; i < ROWS; i++)
        for (int j = 0; j < COLS; j++) {
            int32_t sum = 0;
            for (int k = 0; k < DEPTH; k++)
                sum += a[i * DEPTH + k] * b[k * COLS + j];
            right &= c[i * COLS + j] == sum;
        }
    return right;
}

static bool squash_is_right(void)
{
    enum { COUNT = 203 };
    float x[COUNT], y[COUNT];
    for (int k = 0; k < COUNT; k++)
        x[k] = (float)(k - 90) / 21;

    squash(y, x, 0.7F, COUNT);

    bool right = true;
    for (int k = 0; k < COUNT; k++)
        right &= fabs(y[k] - tanh(0.7 * x[k])) <= 1e-6;
    return right;
}

int main(void)
{
    const bool right = product_is_right() && squash_is_right();
    printf("kernels on %s: %s\n", kernels_target(), right ? "correct" : "WRONG");
    return !right;
}
