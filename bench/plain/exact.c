#include "loops.h"

static void add_bias(float *restrict y, const float *restrict x, const float *restrict bias,
                     int64_t m, int64_t n)
{
    for (int64_t i = 0; i < m; i++)
        for (int64_t j = 0; j < n; j++)
            y[i * n + j] = x[i * n + j] + bias[j];
}

void plain_add_bias(const tensors *t)
{
    add_bias(t->y, t->x, t->w, t->m, t->n);
}

void plain_chain(const tensors *t)
{
    float *y = t->y;
    const float *x = t->x, *w = t->w;
    for (int64_t k = 0, count = t->m * t->n; k < count; k++) {
        const float sum = x[k] * 0.5F + w[k];
        y[k] = (sum > 0 ? sum : 0) * x[k] - 1;
    }
}
