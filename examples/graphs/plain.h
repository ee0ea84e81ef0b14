/* Inputs, and the plain loops that the generated code is checked against. */
#include <math.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>

static inline void fill(float *x, int count, int seed)
{
    for (int k = 0; k < count; k++)
        x[k] = (float)sin(0.37 * k * (seed + 1) + seed);
}

/* c += a * b */
static inline void plain_matmul(float *c, const float *a, const float *b, int m, int depth, int n)
{
    for (int k = 0; k < m * n; k++)
        for (int d = 0; d < depth; d++)
            c[k] += a[k / n * depth + d] * b[d * n + k % n];
}

static inline void plain_softmax(float *row, int count)
{
    double total = 0;
    for (int k = 0; k < count; k++)
        total += exp((double)row[k]);
    for (int k = 0; k < count; k++)
        row[k] = (float)(exp((double)row[k]) / total);
}

static inline bool is_near(const float *got, const float *wanted, int count, float slack)
{
    bool all_close = true;
    for (int k = 0; k < count; k++)
        all_close &= fabsf(got[k] - wanted[k]) <= slack + 1e-4F * fabsf(wanted[k]);
    return all_close;
}

static inline bool tell(const char *name, bool right)
{
    printf("%s: %s\n", name, right ? "correct" : "WRONG");
    return right;
}
