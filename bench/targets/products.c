/* Products whose instructions are counted. Each case is a function whose name starts with case_. */
#include <pto/tmatmul.h>
#include <pto/tmatmul_block.h>
#include <pto/tview.h>

enum { SIDE = 256, BLOCKS = SIDE / PTO_QUANT_BLOCK };

/* No path depends on the values, so they stay zero. */
static _Alignas(64) char left[SIDE * SIDE * 4], right[SIDE * SIDE * 4], result[SIDE * SIDE * 4],
    scales[SIDE * BLOCKS * 2];

#define VIEW(name, dt, memory, rows, cols)                                                         \
    const pto_layout of_##name = pto_dense(rows, cols);                                            \
    PTO_VIEW(dt, SIDE, cols) name;                                                                 \
    pto_tview(&name, (pto_##dt *)(void *)(memory), &of_##name, 0, 0)

#define PRODUCT(name, op, to, of_left, of_right)                                                   \
    __attribute__((unused)) static void name(int64_t rows)                                         \
    {                                                                                              \
        VIEW(d, to, result, rows, SIDE);                                                           \
        VIEW(a, of_left, left, rows, SIDE);                                                        \
        VIEW(b, of_right, right, SIDE, SIDE);                                                      \
        op(&d, &a, &b);                                                                            \
    }

#define BLOCK_PRODUCT(name, dt, bytes)                                                             \
    __attribute__((unused)) static void name(int64_t rows)                                         \
    {                                                                                              \
        VIEW(d, f32, result, rows, SIDE);                                                          \
        VIEW(a, i8, left, rows, SIDE);                                                             \
        VIEW(b, dt, right, SIDE, bytes);                                                           \
        VIEW(a_scales, f16, scales, rows, BLOCKS);                                                 \
        VIEW(b_scales, f16, scales, SIDE, BLOCKS);                                                 \
        pto_tmatmul_block(&d, &a, &a_scales, &b, &b_scales);                                       \
    }

PRODUCT(i8_kn, pto_tmatmul, i32, i8, i8)
PRODUCT(i8_nk, pto_tmatmul_nt, i32, i8, i8)
PRODUCT(u8_i8_nk, pto_tmatmul_nt, i32, u8, i8)
PRODUCT(bf16_nk, pto_tmatmul_nt, f32, bf16, bf16)
PRODUCT(f32_kn, pto_tmatmul, f32, f32, f32)
BLOCK_PRODUCT(q8, i8, SIDE)
BLOCK_PRODUCT(q4, i4x2, SIDE / 2)

#ifndef CASES
#define CASES(X) X(i8_kn) X(i8_nk) X(u8_i8_nk) X(q8) X(q4) X(bf16_nk) X(f32_kn)
#endif

#define DEFINE_CASE(name, rows)                                                                    \
    __attribute__((noinline)) static void case_##name##_##rows(void)                               \
    {                                                                                              \
        void (*const volatile product)(int64_t) = name;                                            \
        product(rows);                                                                             \
    }
#define DEFINE_CASES(name) DEFINE_CASE(name, 256) DEFINE_CASE(name, 1)
#define RUN_CASES(name) case_##name##_256(), case_##name##_1();
CASES(DEFINE_CASES)

int main(void)
{
    CASES(RUN_CASES)
}
