#include "loops.h"

#include <math.h>
#include <string.h>

void plain_swiglu(const tensors *t)
{
    float *y = t->y;
    const float *x = t->x, *w = t->w;
    for (int64_t k = 0, count = t->m * t->n; k < count; k++)
        y[k] = x[k] / (1 + expf(-x[k])) * w[k];
}

/* clang 14 does not know that glibc 2.35 has a vector erff, so it is called by name. */
#if defined(__clang__) && defined(__AVX2__) && defined(__GLIBC__) && __GLIBC_MINOR__ >= 35
#ifdef __AVX512F__
#define VECTOR_ERFF "_ZGVeN16v_erff"
typedef float floats __attribute__((vector_size(64), aligned(4)));
#else
#define VECTOR_ERFF "_ZGVdN8v_erff"
typedef float floats __attribute__((vector_size(32), aligned(4)));
#endif
floats vector_erff(floats x) __asm__(VECTOR_ERFF);
#endif

void plain_gelu(const tensors *t)
{
    float *y = t->y;
    const float *x = t->x;
    const int64_t count = t->m * t->n;
    int64_t k = 0;
#ifdef VECTOR_ERFF
    for (; count - k >= (int64_t)(sizeof(floats) / sizeof(float));
         k += sizeof(floats) / sizeof(float)) {
        const floats v = *(const floats *)(x + k);
        *(floats *)(y + k) = 0.5F * v * (1 + vector_erff(v * 0.707106781F));
    }
#endif
    for (; k < count; k++)
        y[k] = 0.5F * x[k] * (1 + erff(x[k] * 0.707106781F));
}

/* Through expf, as libmvec's tanhf is slower. */
void plain_gelu_tanh(const tensors *t)
{
    float *y = t->y;
    const float *x = t->x;
    for (int64_t k = 0, count = t->m * t->n; k < count; k++)
        y[k] = x[k] / (1 + expf(-1.59576912F * (x[k] + 0.044715F * x[k] * x[k] * x[k])));
}

static float widen(uint16_t half)
{
    const uint32_t bits = (uint32_t)half << 16;
    float value = 0;
    memcpy(&value, &bits, sizeof value);
    return value;
}

/* Rounds to nearest even. Unlike pto, it may turn a NaN into a number. */
static uint16_t narrow(float value)
{
    uint32_t bits = 0;
    memcpy(&bits, &value, sizeof bits);
    return (uint16_t)((bits + 0x7fff + (bits >> 16 & 1)) >> 16);
}

static void rmsnorm_row(uint16_t *restrict y, const uint16_t *restrict x,
                        const uint16_t *restrict w, int64_t n)
{
    float sum = 0;
    for (int64_t j = 0; j < n; j++)
        sum += widen(x[j]) * widen(x[j]);
    const float scale = 1 / sqrtf(sum / (float)n + 1e-5F);
    for (int64_t j = 0; j < n; j++)
        y[j] = narrow(widen(x[j]) * scale * widen(w[j]));
}

void plain_rmsnorm(const tensors *t)
{
    for (int64_t i = 0; i < t->m; i++)
        rmsnorm_row((uint16_t *)t->y + i * t->n, (const uint16_t *)t->x + i * t->n, t->w, t->n);
}

static void layernorm_row(uint16_t *restrict y, const uint16_t *restrict x,
                          const uint16_t *restrict w, const uint16_t *restrict b, int64_t n)
{
    float sum = 0, squares = 0;
    for (int64_t j = 0; j < n; j++)
        sum += widen(x[j]);
    const float mean = sum / (float)n;
    for (int64_t j = 0; j < n; j++)
        squares += (widen(x[j]) - mean) * (widen(x[j]) - mean);
    const float scale = 1 / sqrtf(squares / (float)n + 1e-5F);
    for (int64_t j = 0; j < n; j++)
        y[j] = narrow((widen(x[j]) - mean) * scale * widen(w[j]) + widen(b[j]));
}

void plain_layernorm(const tensors *t)
{
    for (int64_t i = 0; i < t->m; i++)
        layernorm_row((uint16_t *)t->y + i * t->n, (const uint16_t *)t->x + i * t->n, t->w, t->b,
                      t->n);
}
