/* The error of sums and norms does not grow with their length. */
#include "counted_sums.h"
#include "layernorms.h"
#include "long_sums.h"

#include <criterion/criterion.h>
#include <stdlib.h>

enum { HELD = 4096, LONGEST = 40000 };

static float x[LONGEST], held[HELD], down[LONGEST], along[LONGEST];
static max_align_t workspace[64];

/* Equal terms are the worst case, as their rounding errors all go one way. */
Test(long_sums, a_mean_of_a_hundred_million_values_is_accurate)
{
    const float row[] = {0.1F, 1000.1F, -3.3F}, one = 0.7F;
    float mean = 0, means[3];
    cr_assert_leq(long_sums_workspace(100000000, 3000000), sizeof workspace);
    cr_assert_eq(long_sums(row, &one, &mean, means, 100000000, 3000000, workspace), PTO_OK);
    cr_expect_float_eq(mean / one, 1, 2e-6);
    for (int k = 0; k < 3; k++)
        cr_expect_float_eq(means[k] / row[k], 1, 2e-6, "column %d", k);
}

Test(long_sums, every_tile_is_counted_once)
{
    const int lengths[] = {0,    1,    31,   32,   33,   64,    65,   1023,
                           1024, 1025, 1056, 2048, 2081, 32768, 33825};
    for (size_t k = 0; k < sizeof lengths / sizeof *lengths; k++) {
        float sum = -1, wanted = 0;
        for (int at = 0; at < lengths[k]; at++)
            wanted += x[at] = (float)(1 + at % 7);
        cr_assert_eq(counted_sums(x, &sum, lengths[k], workspace), PTO_OK);
        cr_expect_eq(sum, wanted, "%d elements", lengths[k]);
    }
    float sum = 0;
    x[5] = INFINITY;
    cr_assert_eq(counted_sums(x, &sum, 2081, workspace), PTO_OK);
    cr_expect_eq(sum, INFINITY);
}

static double worst_error(const float *got, int count)
{
    double mean = 0, variance = 0, worst = 0;
    for (int k = 0; k < count; k++)
        mean += x[k];
    mean /= count;
    for (int k = 0; k < count; k++)
        variance += (x[k] - mean) * (x[k] - mean) / count;
    for (int k = 0; k < count; k++) {
        const double error = fabs(got[k] - (x[k] - mean) / sqrt(variance + 1e-5));
        worst = error <= worst ? worst : error;
    }
    return worst;
}

Test(long_sums, layernorm_of_large_values_with_little_spread)
{
    const int lengths[] = {777, HELD, LONGEST - 1};
    for (int spread = 0; spread < 2; spread++)
        for (int n = 0; n < 3; n++) {
            for (int k = 0; k < LONGEST; k++)
                x[k] = 1000.1F + (float)(spread * (k * 37 % 101)) / 1000;
            cr_assert_leq(layernorms_workspace(lengths[n]), sizeof workspace);
            cr_assert_eq(layernorms(x, x, held, down, along, lengths[n], workspace), PTO_OK);
            cr_expect_leq(worst_error(held, HELD), spread * 1e-5);
            cr_expect_leq(worst_error(down, lengths[n]), spread * 1e-5, "%d rows", lengths[n]);
            cr_expect_leq(worst_error(along, lengths[n]), spread * 1e-5, "%d columns", lengths[n]);
        }
}
