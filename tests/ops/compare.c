/* Comparisons, and selection by their masks. */
#include "../support/views.h"

#include <pto/pto.h>

static bool passes(any_number a, int mode, any_number b)
{
    const bool results[] = {a == b, a != b, (a < b), a <= b, (a > b), a >= b};
    return results[mode - PTO_EQ];
}

static bool bit_of(const grid *mask, int64_t r, int64_t c)
{
    return (int)at(mask, r, c / 8) >> c % 8 & 1;
}

/* `b` is null for a comparison with s. */
static void check_mask(const grid *mask, const grid *a, int mode, const grid *b, any_number s)
{
    EXPECT_INTACT(mask);
    for (int64_t r = 0; r < a->rows; r++)
        for (int64_t c = 0; c < 8 * mask->cols; c++)
            EXPECT(bit_of(mask, r, c) ==
                       (c < a->cols && passes(at(a, r, c), mode, b ? at(b, r, c) : s)),
                   "mode %d, [%d][%d]", mode - PTO_EQ, (int)r, (int)c);
}

static void check_matches(const grid *x, const grid *counts, const grid *a, int mode, any_number s)
{
    EXPECT_INTACT(x);
    EXPECT_INTACT(counts);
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

#define COMPARE(dt, ...) pto_tcmp(VIEW(u8, mask), VIEW(dt, a), VIEW(dt, b), mode)
PER_DTYPE(compare, ANY, (const grid *mask, const grid *a, const grid *b, int mode), COMPARE);

#define COMPARE_SCALAR(dt, ...) pto_tcmps(VIEW(u8, mask), VIEW(dt, a), SCALAR(dt, s), mode)
PER_DTYPE(compare_scalar, ANY, (const grid *mask, const grid *a, any_number s, int mode),
          COMPARE_SCALAR);

#define LIST_MATCHES(dt, ...)                                                                      \
    pto_tgather_cmp(VIEW(i32, x), VIEW(i32, counts), VIEW(dt, a), SCALAR(dt, s), mode)
PER_DTYPE(list_matches, ANY,
          (const grid *x, const grid *counts, const grid *a, any_number s, int mode), LIST_MATCHES);

static grid random_mask(int slot, const grid *a, int run)
{
    return random_grid(slot, u8, a->rows, (a->cols + 7) / 8, run);
}

DTYPE_TEST(tcmp, and_tcmps_and_tgather_cmp_follow_each_mode, ANY)
{
    EACH_SHAPE (run) {
        const int mode = PTO_EQ + (int)random_between(0, 5);
        const grid a = random_grid(0, dt, rows_of_run(run), cols_of_run(run), run),
                   b = random_grid(1, dt, a.rows, a.cols, run), mask = random_mask(2, &a, run);
        const grid x = random_grid(3, i32, a.rows, a.cols, run),
                   counts = random_grid(4, i32, a.rows, 1, run);
        const any_number s = random_number(dt);
        compare[dt](&mask, &a, &b, mode);
        check_mask(&mask, &a, mode, &b, 0);
        compare_scalar[dt](&mask, &a, s, mode);
        check_mask(&mask, &a, mode, NULL, s);
        list_matches[dt](&x, &counts, &a, s, mode);
        check_matches(&x, &counts, &a, mode, s);
    }
}

#define SELECT(dt, ...) pto_tsel(VIEW(dt, dst), VIEW(u8, mask), VIEW(dt, a), VIEW(dt, b))
PER_DTYPE(select_tiles, WIDTHS, (const grid *dst, const grid *mask, const grid *a, const grid *b),
          SELECT);

#define SELECT_SCALAR(dt, ...) pto_tsels(VIEW(dt, dst), VIEW(u8, mask), VIEW(dt, a), SCALAR(dt, s))
PER_DTYPE(select_scalar, WIDTHS, (const grid *dst, const grid *mask, const grid *a, any_number s),
          SELECT_SCALAR);

DTYPE_TEST(tsel, and_tsels_follow_the_mask, WIDTHS)
{
    EACH_SHAPE (run) {
        const grid a = random_grid(0, dt, rows_of_run(run), cols_of_run(run), run),
                   b = random_grid(1, dt, a.rows, a.cols, run), mask = random_mask(2, &a, run);
        const grid of_tiles = random_grid(3, dt, a.rows, a.cols, run),
                   of_scalar = random_grid(4, dt, a.rows, a.cols, run);
        const any_number s = random_number(dt);
        select_tiles[dt](&of_tiles, &mask, &a, &b);
        select_scalar[dt](&of_scalar, &mask, &a, s);
        EXPECT_INTACT(&of_tiles);
        EXPECT_INTACT(&of_scalar);
        EACH_PLACE (a, r, c) {
            const bool chosen = bit_of(&mask, r, c);
            EXPECT_AT(r, c, same_number(at(&of_tiles, r, c), at(chosen ? &a : &b, r, c)));
            EXPECT_AT(r, c, same_number(at(&of_scalar, r, c), chosen ? at(&a, r, c) : s));
        }
    }
}
