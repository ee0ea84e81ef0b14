/* Ops that compare, round and pick elements. */
#include "comparisons.h"
#include "picks.h"
#include "rounding.h"

#include <criterion/criterion.h>

static max_align_t workspace[4096];

#define ASSERT_HOLDS(got, type, ...)                                                               \
    cr_assert_arr_eq(got, ((type[]){__VA_ARGS__}), sizeof((type[]){__VA_ARGS__}))

/* Neighbours above 2^24 would be equal in f32. */
Test(elements, comparisons_are_exact_and_false_for_nan)
{
    enum { M = 3, N = 301, EDGE = 16777217 };
    static int64_t a[M * N];
    static float x[M * N], chosen[M * N], raised[M * N];
    static uint8_t truths[6][M * N], small[M * N];
    const int64_t b[M] = {EDGE - 1, EDGE, EDGE + 2};
    for (int k = 0; k < M * N; k++) {
        a[k] = EDGE + k * 7 % 5 - 2;
        x[k] = k % 11 == 0 ? NAN : k % 13 == 0 ? -INFINITY : (float)(k % 9) * 0.25F - 1;
    }
    cr_assert_leq(comparisons_workspace(M, N), sizeof workspace);
    cr_assert_eq(comparisons(a, b, x, (uint8_t *)truths, chosen, small, raised, M, N, workspace),
                 PTO_OK);
    for (int k = 0; k < M * N; k++) {
        const bool wanted[6] = {a[k] == b[k / N], a[k] != b[k / N],
                                EDGE<a[k], a[k] <= EDGE, b[k / N]> a[k], EDGE >= a[k]};
        for (int c = 0; c < 6; c++)
            cr_assert_eq(truths[c][k], wanted[c], "comparison %d at %d", c, k);
        cr_assert_eq(chosen[k], isfinite(x[k]) ? 2 * x[k] : 7, "at %d", k);
        cr_assert_eq(small[k], x[k] < 0.5F, "at %d", k);
        cr_assert(isnan(x[k]) ? isnan(raised[k]) : raised[k] == (small[k] ? 1 : x[k]), "at %d", k);
    }
}

static bool is_same(double a, double b)
{
    return isnan(a) ? isnan(b) : a == b && !signbit(a) == !signbit(b);
}

Test(elements, rounding_and_remainders_are_those_of_libm)
{
    const double x[] = {0,    -0.0, 0.3,    -0.3,         0.5,     -0.5,   1.5,       2.5,
                        -2.5, 3.7,  0x1p23, 0x1p51 + 0.5, -0x1p63, 0x1p70, -INFINITY, NAN};
    enum { N = sizeof x / sizeof *x };
    double wide[5][N];
    float narrow[3][N];
    cr_assert_leq(rounding_workspace(N), sizeof workspace);
    cr_assert_eq(rounding(x, (double *)wide, (float *)narrow, N, workspace), PTO_OK);
    for (int k = 0; k < N; k++) {
        const double rest = fmod(x[k], 2), single = (float)x[k];
        const double wanted[] = {
            floor(x[k]),   ceil(x[k]),    rint(x[k]),   rest > 0 ? rest - 2 : -fabs(rest),
            fmod(7, x[k]), floor(single), ceil(single), rint(single)};
        for (int f = 0; f < 8; f++)
            cr_expect(is_same(f < 5 ? wide[f][k] : narrow[f - 5][k], wanted[f]),
                      "function %d of %g", f, x[k]);
    }
}

Test(elements, picks_break_ties_by_index_and_integers_wrap)
{
    const int32_t x[] = {3, -7, 9, 3, -7, INT32_MAX, 2, -1, 2, 5};
    int8_t ids[] = {-5, 2, 4, -3};
    int32_t largest[6], columns[6], smallest[2], picked[4], sums[10], products[5];
#define PICKS(k)                                                                                   \
    picks(x, ids, largest, columns, smallest, picked, sums, products, 2, 5, k, workspace)
    cr_assert_eq(PICKS(0), PTO_OK);
    cr_assert_eq(PICKS(3), PTO_OK);
    ASSERT_HOLDS(largest, int32_t, 9, 3, 3, INT32_MAX, 5, 2);
    ASSERT_HOLDS(columns, int32_t, 2, 0, 3, 0, 4, 1);
    ASSERT_HOLDS(smallest, int32_t, 1, 2);
    ASSERT_HOLDS(picked, int32_t, 3, 9, 5, -1);
    ASSERT_HOLDS(sums, int32_t, 3, -4, 5, 8, 1, INT32_MAX, INT32_MIN + 1, INT32_MIN, INT32_MIN + 2,
                 INT32_MIN + 7);
    ASSERT_HOLDS(products, int32_t, INT32_MAX - 2, -14, -9, 6, -35);
    cr_assert_eq(PICKS(6), PTO_BAD_ARGUMENT);
    ids[3] = 5;
    cr_assert_eq(PICKS(3), PTO_BAD_ARGUMENT);
    ids[3] = -6;
    cr_assert_eq(PICKS(3), PTO_BAD_ARGUMENT);
}
