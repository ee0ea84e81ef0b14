/* The error of a sum does not grow with its length.
 *
 * A view with a row stride of 0 gives a long column from little memory. Equal terms are the hard
 * case: their rounding errors all go one way, so a plain sum of this many is off by a percent. */
#include "../support/views.h"

#include <pto/tcolsum.h>
#include <pto/tmap.h>
#include <pto/trowcumsum.h>
#include <pto/trowsoftmax.h>
#include <pto/trowsum.h>

/* These extents reach both the wide loops and those for what is left. */
enum { LENGTH = 200003, ROWS = 9, COLS = 69 };

static float line[LENGTH], result[LENGTH];
static PTO_CONST_VIEW(f32, ROWS, LENGTH) wide;
static PTO_CONST_VIEW(f32, LENGTH, COLS) tall;
static PTO_VIEW(f32, 1, LENGTH) in, out;

static void start(void)
{
    const int64_t same_row[] = {0, 1};
    const pto_layout of_wide = pto_strided(2, (const int64_t[]){ROWS, LENGTH}, same_row),
                     of_tall = pto_strided(2, (const int64_t[]){LENGTH, COLS}, same_row),
                     of_line = pto_dense(LENGTH);
    for (int k = 0; k < LENGTH; k++)
        line[k] = 1000.1F;
    pto_tview(&wide, line, &of_wide, 0, 0);
    pto_tview(&tall, line, &of_tall, 0, 0);
    pto_tview(&in, line, &of_line, 0);
    pto_tview(&out, result, &of_line, 0);
}

static void expect_all(const float *got, int count, double want)
{
    for (int k = 0; k < count; k++)
        EXPECT(isinf(want) ? got[k] == want : fabs(got[k] / want - 1) < 4e-6,
               "%d is %.9g, not %.9g", k, got[k], want);
}

static void check_sums(double want, int cols)
{
    PTO_TILE(f32, ROWS, 1) of_rows;
    PTO_TILE(f32, 1, COLS) of_cols;
    pto_trowsum(&of_rows, &wide);
    expect_all((const float *)&of_rows, ROWS, want);
    pto_trowsum_map(&of_rows, (x, &wide), x);
    expect_all((const float *)&of_rows, ROWS, want);
    pto_tcolsum(&of_cols, &tall);
    expect_all(of_cols.data[0], cols, want);
    pto_tcolsum_map(&of_cols, (x, &tall), x);
    expect_all(of_cols.data[0], cols, want);
}

Test(long_sums, stay_accurate_along_both_axes)
{
    start();
    check_sums((double)line[0] * (double)LENGTH, COLS);
}

Test(long_sums, keep_an_infinity)
{
    start();
    line[0] = -INFINITY;
    check_sums(-INFINITY, 1);
    pto_trowcumsum(&out, &in);
    expect_all(result, LENGTH, -INFINITY);
}

Test(long_sums, stay_accurate_as_they_run)
{
    start();
    pto_trowcumsum(&out, &in);
    for (int k = 0; k < LENGTH; k++)
        expect_all(&result[k], 1, (double)line[0] * (k + 1));
}

Test(long_sums, stay_accurate_in_softmax)
{
    start();
    line[0] += 0.75F;
    pto_trowsoftmax(&out, &in);
    expect_all(result + 1, LENGTH - 1, 1 / (exp(0.75) + (LENGTH - 1)));
}
