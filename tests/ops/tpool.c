#include "../support/views.h"
#include "../support/windows.h"

#include <pto/tpool.h>

#ifdef FEW_DTYPES
#define POOLED(X, ...) X(i8, __VA_ARGS__) AVERAGED(X, __VA_ARGS__)
#define AVERAGED(X, ...) X(f32, __VA_ARGS__)
#else
#define POOLED(X, ...) X(u8, __VA_ARGS__) X(i64, __VA_ARGS__) AVERAGED(X, __VA_ARGS__)
#define AVERAGED(X, ...) X(bf16, __VA_ARGS__) X(f32, __VA_ARGS__)
#endif

POOLED(DEFINE_VIEW, image, FENCE_ROWS, VIEW_COLS)
DEFINE_VIEW(i32, image, FENCE_ROWS, VIEW_COLS)

#define POOL(dt, op, ...) op(VIEW_AS(image, dt, dst), VIEW_AS(image, dt, a), line, config)
PER_DTYPE(largest, POOLED,
          (const grid *dst, const grid *a, int line, const pto_conv_config *config), POOL,
          pto_tpool_max);
PER_DTYPE(average, AVERAGED,
          (const grid *dst, const grid *a, int line, const pto_conv_config *config), POOL,
          pto_tpool_average);

enum { RUNS = 40 };

static int channels_for(int run)
{
    return run % 8 ? some(1, 9) : some(16, 70);
}

/* The row of the first largest element or NaN of a window, or -1. */
static int row_of_largest(const pto_conv_config *c, const grid *a, int64_t pixel, int64_t channel)
{
    int best = -1;
    for (int tap = 0; tap < taps_of(c); tap++) {
        const int row = source_under(c, (int)pixel, tap);
        if (row >= 0 && (best < 0 || (!isnan(at(a, best, channel)) &&
                                      !(at(a, row, channel) <= at(a, best, channel)))))
            best = row;
    }
    return best;
}

DTYPE_TEST(tpool, max_leaves_out_the_padding, POOLED)
{
    for (int run = 0; run < RUNS; run++) {
        const pto_conv_config c = random_window(run);
        const band b = random_band(&c);
        const grid a = random_grid(0, dt, pixels_of(&c), channels_for(run), run),
                   dst = random_bits_grid(1, dt, b.pixels, a.cols, run / 3);
        largest[dt](&dst, &a, b.first, &c);
        EXPECT_INTACT(&dst);
        EACH_PLACE (dst, i, j) {
            const int row = row_of_largest(&c, &a, b.first_pixel + i, j);
            const any_number lowest = is_float(dt) ? -INFINITY : least_of(dt),
                             wanted = row < 0 ? lowest : at(&a, row, j);
            EXPECT_AT(i, j, isnan(wanted) ? isnan(at(&dst, i, j)) : at(&dst, i, j) == wanted);
        }
    }
}

Test(tpool, argmax_takes_the_first_largest_or_nan)
{
    for (int run = 0; run < RUNS; run++) {
        const pto_conv_config c = random_window(run);
        const band b = random_band(&c);
        const grid a = random_grid(0, f32, pixels_of(&c), channels_for(run), run),
                   dst = random_bits_grid(1, i32, b.pixels, a.cols, run / 3);
        pto_tpool_argmax(VIEW_AS(image, i32, &dst), VIEW_AS(image, f32, &a), b.first, &c);
        EXPECT_INTACT(&dst);
        EACH_PLACE (dst, i, j)
            EXPECT_AT(i, j, at(&dst, i, j) == row_of_largest(&c, &a, b.first_pixel + i, j));
    }
}

DTYPE_TEST(tpool, average_counts_padding_only_if_asked, AVERAGED)
{
    for (int run = 0; run < RUNS; run++) {
        const pto_conv_config c = random_window(run);
        const band b = random_band(&c);
        const grid a = grid_between(0, dt, pixels_of(&c), channels_for(run), run, -99, 99),
                   dst = random_bits_grid(1, dt, b.pixels, a.cols, run / 3);
        average[dt](&dst, &a, b.first, &c);
        EXPECT_INTACT(&dst);
        EACH_PLACE (dst, i, j) {
            any_number sum = 0, count = 0;
            for (int tap = 0; tap < taps_of(&c); tap++) {
                const int row = source_under(&c, b.first_pixel + (int)i, tap);
                sum += row >= 0 ? at(&a, row, j) : 0;
                count += row >= 0 || (c.counts_padding && row == ON_PADDING);
            }
            EXPECT_AT(i, j, ulps_between(dt, at(&dst, i, j), sum / count) <= 0.51);
        }
    }
}
