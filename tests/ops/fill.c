/* The ops that fill a tile with a scalar, a column, a count, a triangle or padding. */
#include "../support/views.h"

#include <pto/pto.h>

static grid grid_of_run(int slot, enum dtype dt, int run)
{
    return random_grid(slot, dt, rows_of_run(run), cols_of_run(run), run);
}

#define FILL(dt, ...) pto_texpands(VIEW(dt, dst), SCALAR(dt, s))
PER_DTYPE(fill, ANY, (const grid *dst, any_number s), FILL);

DTYPE_TEST(texpands, writes_the_scalar_everywhere, ANY)
{
    EACH_SHAPE (run) {
        const grid dst = grid_of_run(0, dt, run);
        const any_number s = random_number(dt);
        fill[dt](&dst, s);
        EXPECT_INTACT(&dst);
        EACH_PLACE (dst, r, c)
            EXPECT_AT(r, c, same_number(at(&dst, r, c), s));
    }
}

#define REPEAT_COLUMN(dt, ...) pto_trowexpand(VIEW(dt, dst), VIEW(dt, a))
PER_DTYPE(repeat_column, WIDTHS, (const grid *dst, const grid *a), REPEAT_COLUMN);

DTYPE_TEST(trowexpand, repeats_the_first_column, WIDTHS)
{
    EACH_SHAPE (run) {
        const grid a = grid_of_run(0, dt, run), dst = random_grid(1, dt, a.rows, a.cols, run);
        repeat_column[dt](&dst, &a);
        EXPECT_INTACT(&dst);
        EACH_PLACE (dst, r, c)
            EXPECT_AT(r, c, same_number(at(&dst, r, c), at(&a, r, 0)));
    }
}

#define TRIANGLES(dt, ...)                                                                         \
    pto_ttri(VIEW(dt, ones), diagonal, upper);                                                     \
    pto_tmask_tri(VIEW(dt, masked), VIEW(dt, a), diagonal, upper, SCALAR(dt, s))
PER_DTYPE(triangles, WIDTHS,
          (const grid *ones, const grid *masked, const grid *a, int64_t diagonal, bool upper,
           any_number s),
          TRIANGLES);

DTYPE_TEST(ttri, and_tmask_tri_follow_any_diagonal, WIDTHS)
{
    EACH_SHAPE (run) {
        const grid a = grid_of_run(0, dt, run), ones = random_grid(1, dt, a.rows, a.cols, run),
                   masked = random_grid(2, dt, a.rows, a.cols, run);
        const int64_t diagonal = run % 9   ? random_between(-a.rows - 1, a.cols + 1)
                                 : run % 2 ? INT64_MAX
                                           : INT64_MIN;
        const bool upper = random_bits() % 2;
        const any_number s = random_number(dt);
        triangles[dt](&ones, &masked, &a, diagonal, upper, s);
        EXPECT_INTACT(&ones);
        EXPECT_INTACT(&masked);
        EACH_PLACE (a, r, c) {
            const bool inside = upper ? c - r >= diagonal : c - r <= diagonal;
            EXPECT_AT(r, c, same_number(at(&ones, r, c), inside));
            EXPECT_AT(r, c, same_number(at(&masked, r, c), inside ? at(&a, r, c) : s));
        }
    }
}

#define COUNT(dt, ...) pto_tci(VIEW(dt, dst), SCALAR(dt, first), descending)
PER_DTYPE(count, INTEGERS, (const grid *dst, any_number first, bool descending), COUNT);

DTYPE_TEST(tci, counts_either_way_and_wraps, INTEGERS)
{
    EACH_SHAPE (run) {
        const grid dst = random_grid(0, dt, 1, cols_of_run(run), run);
        const any_number first = random_number(dt);
        const bool descending = run % 2;
        count[dt](&dst, first, descending);
        EXPECT_INTACT(&dst);
        EACH_PLACE (dst, r, c)
            EXPECT_AT(r, c,
                      at(&dst, r, c) == wrapped(dt, (any_integer)first + (descending ? -c : c)));
    }
}

#define PAD(dt, ...) pto_tfillpad(VIEW(dt, dst), VIEW(dt, a), 7)
PER_DTYPE(pad_with_7, WIDTHS, (const grid *dst, const grid *a), PAD);

DTYPE_TEST(tfillpad, pads_to_the_capacity, WIDTHS)
{
    EACH_SHAPE (run) {
        const grid a = grid_of_run(0, dt, run),
                   dst = random_bits_grid(1, dt, VIEW_ROWS, VIEW_COLS, run);
        pad_with_7[dt](&dst, &a);
        EXPECT_INTACT(&dst);
        EACH_PLACE (dst, r, c)
            EXPECT_AT(r, c,
                      r < a.rows && c < a.cols ? same_bits(&dst, r, c, &a, r, c)
                                               : at(&dst, r, c) == 7);
    }
}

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
