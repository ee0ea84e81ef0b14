/* Runs flash_attention_kernel.h at a ragged size, and checks the result. */
#include "flash_attention_kernel.h"

#include <math.h>
#include <stdio.h>

enum { LENGTH = 431, WIDTH = 72 };

static float q[LENGTH][WIDTH], k[LENGTH][WIDTH], v[LENGTH][WIDTH], out[LENGTH][WIDTH];

static bool is_row_right(int i)
{
    double sums[WIDTH] = {0}, total = 0;
    for (int j = 0; j <= i; j++) {
        double score = 0;
        for (int d = 0; d < WIDTH; d++)
            score += (double)q[i][d] * k[j][d];
        const double weight = exp(score / sqrt(WIDTH));
        total += weight;
        for (int d = 0; d < WIDTH; d++)
            sums[d] += weight * v[j][d];
    }
    bool right = true;
    for (int d = 0; d < WIDTH; d++)
        right &= fabs(out[i][d] - sums[d] / total) < 1e-5;
    return right;
}

int main(void)
{
    for (int i = 0; i < LENGTH; i++)
        for (int d = 0; d < WIDTH; d++) {
            q[i][d] = (float)(2 * sin(i * 0.7 + d * d));
            k[i][d] = (float)(2 * cos(i * i + d * 0.3));
            v[i][d] = (float)sin(i * d);
        }

    attention(out[0], q[0], k[0], v[0], LENGTH, WIDTH);

    bool right = true;
    for (int i = 0; i < LENGTH; i++)
        right &= is_row_right(i);
    printf("attention %dx%d f32 on %s: %s\n", LENGTH, WIDTH, PTO_BACKEND_NAME,
           right ? "correct" : "WRONG");
    return !right;
}
