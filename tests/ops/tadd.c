/* pto_tadd stands for the loop that all elementwise ops share, so it gets more shapes than they. */
#include "../support/views.h"

#include <pto/tadd.h>
#include <pto/texp.h>
#include <pto/tmov.h>

/* Whether an element of `sum` is that of a + b. A sum of narrower floats that is rounded to double
 * first still rounds correctly. */
static bool is_sum(const grid *sum, const grid *a, const grid *b, int64_t r, int64_t c)
{
    const any_number x = at(a, r, c), y = at(b, r, c);
    if (!is_float(sum->dt))
        return at(sum, r, c) == wrapped(sum->dt, (any_integer)x + (any_integer)y);
    double room = 0;
    const grid want = dense_grid(sum->dt, &room, 1, 1);
    set(&want, 0, 0, (double)x + (double)y);
    return same_number(at(sum, r, c), at(&want, 0, 0));
}

enum { ROW_BYTES = 392 }; /* six of the widest vectors, and a tail */

#define ADD_VIEWS(dt, ...)                                                                         \
    PTO_VIEW(dt, 3, ROW_BYTES / (int)sizeof(pto_##dt)) to, x, y;                                   \
    BIND(&to, dt, sum);                                                                            \
    BIND(&x, dt, a);                                                                               \
    BIND(&y, dt, b);                                                                               \
    pto_tadd(&to, &x, &y)
PER_DTYPE(add_views, EVERY_ARITHMETIC, (const grid *sum, const grid *a, const grid *b), ADD_VIEWS);

DTYPE_TEST(tadd, adds_every_width_between_guard_pages, EVERY_ARITHMETIC)
{
    for (int run = 0; run / 2 <= ROW_BYTES / size_of(dt); run++) {
        const grid sum = random_bits_grid(0, dt, 3, run / 2, run % 2),
                   a = random_bits_grid(1, dt, 3, run / 2, run % 2),
                   b = random_bits_grid(2, dt, 3, run / 2, run % 2);
        add_views[dt](&sum, &a, &b);
        EXPECT_INTACT(&sum);
        EACH_PLACE (sum, r, c)
            EXPECT_AT(r, c, is_sum(&sum, &a, &b, r, c));
    }
}

enum { ROWS = 5, COLS = 21 };

/* a and b are adjacent rows, which fill the tiles' capacity. */
#define ADD_IN_PLACE(dt, ...)                                                                      \
    PTO_TILE_DYN(dt, ROWS, COLS) x, y;                                                             \
    memcpy(x.data, a->data, sizeof x.data);                                                        \
    memcpy(y.data, b->data, sizeof y.data);                                                        \
    pto_set_valid(&x, rows, cols);                                                                 \
    pto_set_valid(&y, rows, cols);                                                                 \
    pto_tadd(&x, &x, &y);                                                                          \
    memcpy(a->data, x.data, sizeof x.data)
PER_DTYPE(add_in_place, EVERY_ARITHMETIC, (const grid *a, const grid *b, int rows, int cols),
          ADD_IN_PLACE);

DTYPE_TEST(tadd, adds_in_place_within_the_region, EVERY_ARITHMETIC)
{
    for (int run = 0; run < (ROWS + 1) * (COLS + 1); run++) {
        const int rows = run / (COLS + 1), cols = run % (COLS + 1);
        const grid a = random_bits_grid(0, dt, ROWS, COLS, ROWS_ADJACENT),
                   b = random_bits_grid(1, dt, ROWS, COLS, ROWS_ADJACENT), was = copy_of(2, &a);
        add_in_place[dt](&a, &b, rows, cols);
        EACH_PLACE (a, r, c)
            EXPECT(r < rows && c < cols ? is_sum(&a, &was, &b, r, c)
                                        : same_bits(&a, r, c, &was, r, c),
                   "[%d][%d], with %dx%d valid", (int)r, (int)c, rows, cols);
    }
}

#define ADD_HALVES(dt, ...)                                                                        \
    PTO_TILE(dt, 4, 64) to, x, y;                                                                  \
    memcpy(x.data, a, sizeof x.data);                                                              \
    memcpy(y.data, b, sizeof y.data);                                                              \
    pto_tadd(&to, &x, &y);                                                                         \
    memcpy(sum, to.data, sizeof to.data)
PER_DTYPE(add_halves, EVERY_HALF, (void *sum, const void *a, const void *b), ADD_HALVES);

/* Each value is added to -0, to itself, and to a near neighbour of either sign. Those sums have the
 * most ties and carries. */
DTYPE_TEST(tadd, rounds_every_half_to_nearest_even, EVERY_HALF)
{
    const int mantissa = mantissa_bits_of(dt);
    uint16_t sum[4][64], a[4][64], b[4][64];
    for (int first = 0; first <= UINT16_MAX; first += 64) {
        for (int c = 0; c < 64; c++) {
            const int bits = first + c, near = bits + (int)random_between(-3000, 3000);
            const int partners[] = {0x8000, bits, near, near ^ 0x8000};
            for (int r = 0; r < 4; r++) {
                a[r][c] = (uint16_t)bits;
                b[r][c] = (uint16_t)partners[r];
            }
        }
        add_halves[dt](sum, a, b);
        for (int r = 0; r < 4; r++)
            for (int c = 0; c < 64; c++) {
                const uint16_t want = encode_half(
                    decode_half(a[r][c], mantissa) + decode_half(b[r][c], mantissa), mantissa);
                EXPECT(sum[r][c] == want || (isnan(decode_half(want, mantissa)) &&
                                             isnan(decode_half(sum[r][c], mantissa))),
                       "%04x + %04x", a[r][c], b[r][c]);
            }
    }
}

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

/* Each of these tiles lies just past the one before it, modulo 4096, so its rows go backwards. */
Test(tadd, and_texp_and_tmov_write_a_tile_that_trails_its_source)
{
    static PTO_TILE_DYN(f32, 4, 256) t[4];
    static const int regions[][2] = {{4, 256}, {3, 256}, {3, 203}, {2, 5}, {0, 256}};
    for (int run = 0; run < 5; run++) {
        const int rows = regions[run][0], cols = regions[run][1];
        memset(t, CANARY, sizeof t);
        pto_set_valid(&t[0], rows, cols);
        for (int k = 0; k < 4 * 256; k++)
            t[0].data[k / 256][k % 256] = (float)random_fraction();
        pto_tmov(&t[1], &t[0]);
        pto_tadd(&t[2], &t[1], &t[0]);
        pto_texp(&t[3], &t[2]);
        for (int k = 1; k < 4; k++)
            cr_assert(canary_outside(t[k].data, sizeof(float), 4, 256, rows, cols));
        for (int k = 0; k < rows * cols; k++) {
            const float x = t[0].data[k / cols][k % cols];
            cr_assert(t[1].data[k / cols][k % cols] == x && t[2].data[k / cols][k % cols] == 2 * x);
            cr_assert(fabsf(t[3].data[k / cols][k % cols] - expf(2 * x)) < 1e-5F);
        }
    }
}
