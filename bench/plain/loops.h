/* Kernels as plain C loops. Each file is built with the flags that make its loops fastest. */
#ifndef BENCH_PLAIN_LOOPS_H
#define BENCH_PLAIN_LOOPS_H

#include <stdint.h>

/* y is the result, and x the input; both are m x n. w and b are second and third inputs. */
typedef struct {
    void *y;
    const void *x, *w, *b;
    int64_t m, n;
} tensors;

/* In exact.c, at -O3. */
void plain_add_bias(const tensors *t);
void plain_chain(const tensors *t);

/* In fast_math.c, at -O3 -ffast-math, with glibc's vector math library. */
void plain_swiglu(const tensors *t);
void plain_gelu(const tensors *t);
void plain_gelu_tanh(const tensors *t);
void plain_rmsnorm(const tensors *t);
void plain_layernorm(const tensors *t);

#endif
