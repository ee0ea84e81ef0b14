/* Kernels whose loops on a GPU are not the CPU's. cases.c runs each on both, and compares them. */
#ifndef TESTS_SIMT_PARITY_KERNELS_H
#define TESTS_SIMT_PARITY_KERNELS_H

#include "../kernel.h"

/* The input has a part for each dtype. Floats are from -2 to 2, and integers any bits. */
enum { PART_BYTES = 1 << 16, PARTS = 8, PART_f32 = 0, PART_f64, PART_f16, PART_bf16, PART_i8 };
enum { PART_u8 = PART_i8, PART_i32 };
#define INPUT(dt)                                                                                  \
    ((PTO_GLOBAL const pto_##dt *)(PTO_GLOBAL const void *)(in + (size_t)PART_##dt * PART_BYTES))

/* The first half of the output must be the same on both, and the second, of f32, nearly. */
#define EXACT(dt, part)                                                                            \
    ((PTO_GLOBAL pto_##dt *)(PTO_GLOBAL void *)(out + (size_t)(part)*PART_BYTES))
#define CLOSE(part) EXACT(f32, PARTS / 2 + (part))
#define EXACT_SUMS(part) EXACT(i32, part)

/* Loads from a dense rows x cols tensor that starts some elements into an input. */
#define LOAD(t, dt, rows, cols, skipped)                                                           \
    do {                                                                                           \
        const pto_layout whole_ = pto_dense(rows, cols);                                           \
        pto_tload(t, INPUT(dt) + (skipped), &whole_, 0, 0);                                        \
    } while (0)

#define STORE(pointer, t)                                                                          \
    do {                                                                                           \
        const pto_layout whole_ = pto_dense(PTO_ROWS(t), PTO_COLS(t));                             \
        pto_tstore(pointer, &whole_, t, 0, 0);                                                     \
    } while (0)

#include "fragments.h"
#include "moves.h"
#include "products.h"
#include "teams.h"

#define KERNELS(X) FRAGMENT_KERNELS(X) MOVE_KERNELS(X) PRODUCT_KERNELS(X) TEAM_KERNELS(X)

#endif
