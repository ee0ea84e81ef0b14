#include "../support/support.h"

#include <criterion/criterion.h>
#include <math.h>
#include <pto/tadd.h>
#include <pto/tview.h>
#include <string.h>

/* Whether `sum` is a + b. Any NaN stands for any other. */

#define INTEGER_SUM(dt, bits)                                                                      \
    static bool is_sum_##dt(pto_##dt sum, pto_##dt a, pto_##dt b)                                  \
    {                                                                                              \
        return (uint##bits##_t)sum == (uint##bits##_t)((uint64_t)a + (uint64_t)b);                 \
    }
INTEGER_SUM(i8, 8)
INTEGER_SUM(u8, 8)
INTEGER_SUM(i16, 16)
INTEGER_SUM(u16, 16)
INTEGER_SUM(i32, 32)
INTEGER_SUM(u32, 32)
INTEGER_SUM(i64, 64)
INTEGER_SUM(u64, 64)

static bool same_number(double a, double b)
{
    return isnan(a) ? isnan(b) : a == b && !signbit(a) == !signbit(b);
}

static bool is_half_sum(uint16_t sum, uint16_t a, uint16_t b, int mantissa)
{
    const uint16_t want =
        encode_half(decode_half(a, mantissa) + decode_half(b, mantissa), mantissa);
    return same_number(decode_half(sum, mantissa), decode_half(want, mantissa));
}

#define is_sum_f16(sum, a, b) is_half_sum((sum).bits, (a).bits, (b).bits, 10)
#define is_sum_bf16(sum, a, b) is_half_sum((sum).bits, (a).bits, (b).bits, 7)
#define is_sum_f32(sum, a, b) same_number(sum, (float)((a) + (b)))
#define is_sum_f64(sum, a, b) same_number(sum, (a) + (b))

#define WIDE(dt) ((int)(392 / sizeof(pto_##dt)))
#define ROW(dt, f, r) ((const pto_##dt *)(const void *)fenced_row(&(f), r))

#define EVERY_WIDTH(dt)                                                                            \
    Test(tadd, adds_every_width_of_##dt##_between_guard_pages)                                     \
    {                                                                                              \
        PTO_VIEW(dt, 3, WIDE(dt)) dst, a, b;                                                       \
        for (int64_t run = 0; run <= 2 * WIDE(dt) + 1; run++) {                                    \
            const int64_t cols = run / 2, bytes = cols * (int64_t)sizeof(pto_##dt);                \
            const fenced to = fence(0, 3, bytes, run % 2);                                         \
            const fenced x = fence(1, 3, bytes, run % 2), y = fence(2, 3, bytes, run % 2);         \
            VIEW_FENCED(&dst, dt, to);                                                             \
            VIEW_FENCED(&a, dt, x);                                                                \
            VIEW_FENCED(&b, dt, y);                                                                \
            pto_tadd(&dst, &a, &b);                                                                \
            cr_assert(canaries_hold(&to), "%d columns", (int)cols);                                \
            for (int r = 0; r < 3; r++)                                                            \
                for (int c = 0; c < cols; c++)                                                     \
                    cr_assert(is_sum_##dt(ROW(dt, to, r)[c], ROW(dt, x, r)[c], ROW(dt, y, r)[c]),  \
                              "[%d][%d] of %d columns", r, c, (int)cols);                          \
        }                                                                                          \
    }
PTO_DTYPES(EVERY_WIDTH)

#define IN_PLACE(dt)                                                                               \
    Test(tadd, adds_##dt##_in_place_within_the_region)                                             \
    {                                                                                              \
        PTO_TILE_DYN(dt, 5, 21) a, b, was;                                                         \
        for (int run = 0; run < 6 * 22; run++) {                                                   \
            const int rows = run / 22, cols = run % 22;                                            \
            fill_random(a.data, sizeof a.data);                                                    \
            fill_random(b.data, sizeof b.data);                                                    \
            pto_set_valid(&a, rows, cols);                                                         \
            pto_set_valid(&b, rows, cols);                                                         \
            was = a;                                                                               \
            pto_tadd(&a, &a, &b);                                                                  \
            for (int r = 0; r < 5; r++)                                                            \
                for (int c = 0; c < 21; c++)                                                       \
                    cr_assert(r < rows && c < cols                                                 \
                                  ? is_sum_##dt(a.data[r][c], was.data[r][c], b.data[r][c])        \
                                  : !memcmp(&a.data[r][c], &was.data[r][c], sizeof(pto_##dt)),     \
                              "[%d][%d] of %dx%d", r, c, rows, cols);                              \
        }                                                                                          \
    }
PTO_DTYPES(IN_PLACE)

/* Each value meets -0, itself, and a near neighbour of either sign, where ties and carries are. */
#define EVERY_VALUE(dt)                                                                            \
    Test(tadd, rounds_every_##dt##_value)                                                          \
    {                                                                                              \
        PTO_TILE(dt, 4, 64) dst, a, b;                                                             \
        for (int first = 0; first < 0x10000; first += 64) {                                        \
            for (int c = 0; c < 64; c++) {                                                         \
                const int bits = first + c, near = bits + (int)random_between(-3000, 3000);        \
                const int partners[] = {0x8000, bits, near, near ^ 0x8000};                        \
                for (int r = 0; r < 4; r++) {                                                      \
                    a.data[r][c].bits = (uint16_t)bits;                                            \
                    b.data[r][c].bits = (uint16_t)partners[r];                                     \
                }                                                                                  \
            }                                                                                      \
            pto_tadd(&dst, &a, &b);                                                                \
            for (int r = 0; r < 4; r++)                                                            \
                for (int c = 0; c < 64; c++)                                                       \
                    cr_assert(is_sum_##dt(dst.data[r][c], a.data[r][c], b.data[r][c]),             \
                              "%04x + %04x", a.data[r][c].bits, b.data[r][c].bits);                \
        }                                                                                          \
    }
EVERY_VALUE(f16)
EVERY_VALUE(bf16)

Test(tadd, mixes_fixed_and_dynamic_tiles_of_any_capacity)
{
    PTO_TILE(f32, 4, 64) a;
    PTO_TILE_DYN(f32, 4, 64) b;
    PTO_TILE_DYN(f32, 6, 70) sum;
    for (int r = 0; r < 4; r++)
        for (int c = 0; c < 64; c++) {
            a.data[r][c] = 1;
            b.data[r][c] = 2;
        }
    pto_set_valid(&b, 4, 64);
    memset(&sum, CANARY, sizeof sum);
    pto_tadd(&sum, &a, &b);
    cr_assert(pto_valid_rows(&sum) == 4 && pto_valid_cols(&sum) == 64);
    cr_assert(canary_outside(sum.data, sizeof(float), 6, 70, 4, 64));
    for (int r = 0; r < 4; r++)
        for (int c = 0; c < 64; c++)
            cr_assert(sum.data[r][c] == 3);
}
