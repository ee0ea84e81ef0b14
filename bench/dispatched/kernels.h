/* Each kernel is built twice: as dispatched_NAME, and with the benchmarks' own flags as
 * native_NAME. */
#ifndef BENCH_DISPATCHED_KERNELS_H
#define BENCH_DISPATCHED_KERNELS_H

#include <stdint.h>

typedef struct {
    void *y;
    const void *x, *w;
} operands;

/* The name; the shape of y; and its dtype, whose size is that of x and w or more. */
#define KERNELS(X)                                                                                 \
    X(gemm, 256, 256, f32)                                                                         \
    X(product, 48, 64, i32)                                                                        \
    X(softmax, 64, 777, f32)                                                                       \
    X(swiglu, 32, 777, f32)                                                                        \
    X(rmsnorm, 32, 768, bf16)                                                                      \
    X(colexpand, 32, 100, f32)                                                                     \
    X(transpose, 64, 64, f32)                                                                      \
    X(transpose_bytes, 128, 128, u8)

#define DECLARE(name, rows, cols, dt)                                                              \
    enum { name##_rows = rows, name##_cols = cols };                                               \
    void dispatched_##name(const operands *o), native_##name(const operands *o);
KERNELS(DECLARE)

/* Adds two tiles of 8 floats, which is next to no work. */
void dispatched_call(const operands *o), native_call(const operands *o);

const char *dispatched_target(void);

#endif
