/* Comparisons, selections and fills. */
#include "../support/views.h"

#include <pto/pto.h>

#define EACH_SHAPE(run) for (int run = 0; run < SHAPES; run++)

static bool passes(any_number a, int mode, any_number b)
{
    const bool results[] = {a == b, a != b, a<b, a <= b, a> b, a >= b};
    return results[mode - PTO_EQ];
}

static bool bit_of(const grid *mask, int64_t r, int64_t c)
{
    return (int)at(mask, r, c / 8) >> c % 8 & 1;
}

/* `b` is null for a comparison with s. */
static void check_mask(const grid *mask, const grid *a, int mode, const grid *b, any_number s)
{
    cr_assert(is_intact(mask));
    for (int64_t r = 0; r < a->rows; r++)
        for (int64_t c = 0; c < 8 * mask->cols; c++)
            EXPECT(bit_of(mask, r, c) ==
                       (c < a->cols && passes(at(a, r, c), mode, b ? at(b, r, c) : s)),
                   "dtype %d, mode %d, [%d][%d] of %d columns", a->dt, mode - PTO_EQ, (int)r,
                   (int)c, (int)a->cols);
}

static void check_matches(const grid *x, const grid *counts, const grid *a, int mode, any_number s)
{
    cr_assert(is_intact(x) && is_intact(counts));
    for (int64_t r = 0; r < a->rows; r++) {
        int64_t found = 0;
        for (int64_t c = 0; c < a->cols; c++)
            if (passes(at(a, r, c), mode, s))
                EXPECT(at(x, r, found++) == c, "column %d", (int)c);
        EXPECT(at(counts, r, 0) == found, "the count");
        while (found < a->cols)
            EXPECT(at(x, r, found++) == -1, "the padding");
    }
}

#define COMPARE(dt, unused)                                                                        \
    Test(tcmp, compares_##dt##_in_each_mode)                                                       \
    {                                                                                              \
        EACH_SHAPE (run) {                                                                         \
            const int mode = PTO_EQ + (int)random_between(0, 5);                                   \
            const grid a = random_grid(0, dt, rows_of_run(run), cols_of_run(run), run),            \
                       b = random_grid(1, dt, a.rows, a.cols, run);                                \
            const grid mask = random_grid(2, u8, a.rows, (a.cols + 7) / 8, run);                   \
            const grid x = random_grid(3, i32, a.rows, a.cols, run),                               \
                       counts = random_grid(4, i32, a.rows, 1, run);                               \
            const any_number s = random_number(dt);                                                \
            pto_tcmp(VIEW(u8, &mask), VIEW(dt, &a), VIEW(dt, &b), mode);                           \
            check_mask(&mask, &a, mode, &b, 0);                                                    \
            pto_tcmps(VIEW(u8, &mask), VIEW(dt, &a), SCALAR(dt, s), mode);                         \
            check_mask(&mask, &a, mode, NULL, s);                                                  \
            pto_tgather_cmp(VIEW(i32, &x), VIEW(i32, &counts), VIEW(dt, &a), SCALAR(dt, s), mode); \
            check_matches(&x, &counts, &a, mode, s);                                               \
        }                                                                                          \
    }
ANY(COMPARE, ~)

/* Runs the statement on grids dst, a and b and a scalar s; then each element must be `want`. */
#define FILLS(op, dt, want, ...)                                                                   \
    Test(op, fills_##dt)                                                                           \
    {                                                                                              \
        EACH_SHAPE (run) {                                                                         \
            const grid a = random_grid(0, dt, rows_of_run(run), cols_of_run(run), run),            \
                       b = random_grid(1, dt, a.rows, a.cols, run);                                \
            const grid dst = random_grid(2, dt, a.rows, a.cols, run),                              \
                       mask = random_grid(3, u8, a.rows, (a.cols + 7) / 8, run);                   \
            const any_number s = random_number(dt);                                                \
            const int64_t diagonal = run % 9   ? random_between(-a.rows - 1, a.cols + 1)           \
                                     : run % 2 ? INT64_MAX                                         \
                                               : INT64_MIN;                                        \
            const bool upper = random_bits() % 2;                                                  \
            (void)b, (void)mask, (void)s, (void)diagonal, (void)upper;                             \
            __VA_ARGS__;                                                                           \
            cr_assert(is_intact(&dst));                                                            \
            EACH_PLACE (dst, r, c)                                                                 \
                EXPECT(same_number(at(&dst, r, c), want), "[%d][%d] of %d columns", (int)r,        \
                       (int)c, (int)a.cols);                                                       \
        }                                                                                          \
    }
#define IN_TRIANGLE (upper ? c - r >= diagonal : c - r <= diagonal)
#define CHOICES(dt, unused)                                                                        \
    FILLS(tsel, dt, at(bit_of(&mask, r, c) ? &a : &b, r, c),                                       \
          pto_tsel(VIEW(dt, &dst), VIEW(u8, &mask), VIEW(dt, &a), VIEW(dt, &b)))                   \
    FILLS(tsels, dt, bit_of(&mask, r, c) ? at(&a, r, c) : s,                                       \
          pto_tsels(VIEW(dt, &dst), VIEW(u8, &mask), VIEW(dt, &a), SCALAR(dt, s)))                 \
    FILLS(trowexpand, dt, at(&a, r, 0), pto_trowexpand(VIEW(dt, &dst), VIEW(dt, &a)))              \
    FILLS(ttri, dt, IN_TRIANGLE, pto_ttri(VIEW(dt, &dst), diagonal, upper))                        \
    FILLS(tmask_tri, dt, IN_TRIANGLE ? at(&a, r, c) : s,                                           \
          pto_tmask_tri(VIEW(dt, &dst), VIEW(dt, &a), diagonal, upper, SCALAR(dt, s)))
WIDTHS(CHOICES, ~)

#define CONSTANT(dt, unused) FILLS(texpands, dt, s, pto_texpands(VIEW(dt, &dst), SCALAR(dt, s)))
ANY(CONSTANT, ~)

#define COUNTS(dt, unused)                                                                         \
    Test(tci, counts_in_##dt##_and_wraps)                                                          \
    {                                                                                              \
        EACH_SHAPE (run) {                                                                         \
            const grid dst = random_grid(0, dt, 1, cols_of_run(run), run);                         \
            const any_number s = random_number(dt);                                                \
            pto_tci(VIEW(dt, &dst), SCALAR(dt, s), run % 2);                                       \
            cr_assert(is_intact(&dst));                                                            \
            EACH_PLACE (dst, r, c)                                                                 \
                EXPECT(at(&dst, r, c) == wrapped(dt, (any_integer)s + (run % 2 ? -c : c)),         \
                       "column %d", (int)c);                                                       \
        }                                                                                          \
    }
INTEGERS(COUNTS, ~)

#define PADS(dt, unused)                                                                           \
    Test(tfillpad, pads_##dt##_to_the_capacity)                                                    \
    {                                                                                              \
        EACH_SHAPE (run) {                                                                         \
            const grid a = random_grid(0, dt, rows_of_run(run), cols_of_run(run), run),            \
                       dst = random_grid(1, dt, VIEW_ROWS, VIEW_COLS, run);                        \
            pto_tfillpad(VIEW(dt, &dst), VIEW(dt, &a), 7);                                         \
            cr_assert(is_intact(&dst));                                                            \
            EACH_PLACE (dst, r, c)                                                                 \
                EXPECT(r < a.rows && c < a.cols ? same_bits(&dst, r, c, &a, r, c)                  \
                                                : at(&dst, r, c) == 7,                             \
                       "[%d][%d]", (int)r, (int)c);                                                \
        }                                                                                          \
    }
WIDTHS(PADS, ~)

Test(fills, give_a_dynamic_tile_the_region_that_is_asked_for)
{
    PTO_TILE_DYN(i32, 4, 8) t, line;
    pto_texpands(&t, 5, 3, 2);
    cr_assert(pto_valid_rows(&t) == 3 && pto_valid_cols(&t) == 2 && t.data[2][1] == 5);
    pto_trowexpand(&t, &t, 7);
    cr_assert(pto_valid_rows(&t) == 3 && pto_valid_cols(&t) == 7 && t.data[2][6] == 5);
    pto_ttri(&t, 0, false, 2, 3);
    cr_assert(pto_valid_rows(&t) == 2 && pto_valid_cols(&t) == 3 && t.data[1][1] == 1);
    pto_tfillpad(&t, &t, -1);
    cr_assert(pto_valid_rows(&t) == 4 && pto_valid_cols(&t) == 8 && t.data[1][2] == 0 &&
              t.data[2][0] == -1);
    pto_tci(&line, 10, true, 6);
    cr_assert(pto_valid_rows(&line) == 1 && pto_valid_cols(&line) == 6 && line.data[0][5] == 5);
    pto_tci(&line, 10, false, 1, 4);
    cr_assert(pto_valid_rows(&line) == 1 && pto_valid_cols(&line) == 4 && line.data[0][3] == 13);
}
