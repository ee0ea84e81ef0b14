/* Generated kernels give values that were worked out by hand. */
#include "cache.h"
#include "collectives.h"
#include "constants.h"
#include "early_axis.h"
#include "first_row.h"
#include "mixed.h"
#include "norm_axes.h"
#include "number_name.h"
#include "odd_names.h"
#include "ring.h"
#include "slices.h"
#include "sums.h"
#include "tail.h"

#include "../../support/support.h"

#include <criterion/criterion.h>

#define HOLDS(got, type, ...)                                                                      \
    (memcmp(got, (type[]){__VA_ARGS__}, sizeof((type[]){__VA_ARGS__})) == 0)

static max_align_t workspace[1024];

Test(generated, slices_leave_their_source_whole)
{
    float low[4], high[4], later[8];
    cr_assert_eq(
        slices((float[]){0, 1, 2, 3, 4, 5, 6, 7}, (float[]){1, 10}, low, high, later, workspace),
        PTO_OK);
    cr_expect(HOLDS(low, float, 0, 10, 4, 50));
    cr_expect(HOLDS(high, float, 2, 30, 6, 70));
    cr_expect(HOLDS(later, float, 0, 1, 2, 3, 4, 5, 6, 7));
}

Test(generated, sums_keep_their_buffers)
{
    float total[2], product[2];
    cr_assert_eq(sums((float[]){1, 2}, (pto_bf16[]){{0x4120}, {0x41a0}}, total, product, workspace),
                 PTO_OK);
    cr_expect(HOLDS(total, float, 13, 26));
    cr_expect(HOLDS(product, float, 40, 160));
}

Test(generated, a_tail_ends_where_the_tensor_does)
{
    float *a = (void *)fence(0, 1, 40, true).data, *b = (void *)fence(1, 1, 40, true).data,
          *c = (void *)fence(2, 1, 40, true).data;
    for (int k = 0; k < 10; k++) {
        a[k] = (float)k;
        b[k] = 1;
    }
    cr_assert_eq(tail_workspace(10), 0);
    cr_assert_eq(tail(a, b, c, 10, NULL), PTO_OK);
    cr_expect(HOLDS(c, float, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10));
}

Test(generated, sizes_out_of_range_are_refused)
{
    cr_expect_eq(tail(NULL, NULL, NULL, -1, NULL), PTO_BAD_ARGUMENT);
    cr_expect_eq(tail(NULL, NULL, NULL, INT64_MAX, NULL), PTO_BAD_ARGUMENT);
    cr_expect_eq(tail(NULL, NULL, NULL, 0, NULL), PTO_OK);
    cr_expect_eq(cache_workspace(INT64_MAX / 2, 1), 0);
}

Test(generated, an_offset_from_a_tensor_is_checked)
{
    int32_t table[] = {1, 2, 3, 4, 5, 6}, row[] = {1, 2}, before[2], largest = 0;
    const int64_t bad[] = {-1, 3, INT64_MAX, INT64_MIN};
    for (int k = 0; k < 4; k++)
        cr_expect_eq(cache(table, row, &bad[k], before, &largest, 3, 10, workspace),
                     PTO_BAD_ARGUMENT);
    cr_expect_eq(cache(table, row, &(int64_t){1}, before, &largest, 3, INT32_MAX + 1LL, workspace),
                 PTO_BAD_ARGUMENT);
    cr_expect_eq(cache(table, row, &(int64_t){1}, before, &largest, 3, 10, NULL), PTO_BAD_ARGUMENT);
    cr_assert_eq(cache(table, row, &(int64_t){1}, before, &largest, 3, 10, workspace), PTO_OK);
    cr_expect(HOLDS(table, int32_t, 1, 2, 13, 24, 5, 6));
    cr_expect(HOLDS(before, int32_t, 9, 12));
    cr_expect_eq(largest, 24);
}

Test(generated, names_and_labels_stay_text)
{
    float difference[2], negated = 0;
    cr_assert_eq(int_graph((float[]){10, 20}, (float[]){1, 2}, (float[]){1, 2, 3}, (float[]){4},
                           difference, &negated, 2, 3, 1, workspace),
                 PTO_OK);
    cr_expect(HOLDS(difference, float, 5, 16));
    cr_expect_eq(negated, -4);
}

Test(generated, vectors_means_weights_and_rounding)
{
    float xv[2], vx[2], mean[2], normal[4];
    int8_t rounded[4];
    cr_assert_eq(exp_graph((float[]){1, 3, -2, -6}, (float[]){2, 10}, xv, vx, mean, normal, rounded,
                           workspace),
                 PTO_OK);
    cr_expect(HOLDS(xv, float, 32, -64));
    cr_expect(HOLDS(vx, float, -18, -54));
    cr_expect(HOLDS(mean, float, -0.5F, -1.5F));
    for (int k = 0; k < 4; k++)
        cr_expect_float_eq(normal[k], ((float[]){-2.5F, 8.5F, 1.5F, -11.5F})[k], 1e-5F);
    cr_expect(HOLDS(rounded, int8_t, 51, 127, -100, -128));
}

Test(generated, constants_keep_their_values_from_call_to_call)
{
    for (int call = 0; call < 2; call++) {
        float y[2], updated[4], picked[2];
        pto_bf16 halves[3];
        int64_t extremes[2];
        double tiny = 0;
        cr_assert_eq(
            constants((float[]){1, 10}, y, updated, picked, halves, extremes, &tiny, workspace),
            PTO_OK);
        cr_expect(HOLDS(y, float, 31, -38));
        cr_expect(HOLDS(updated, float, 2, 12, 3, -4));
        cr_expect(HOLDS(picked, float, 3, -4));
        cr_expect(HOLDS(halves, uint16_t, 0x3dcd, 0xff80, 0x8000));
        cr_expect(HOLDS(extremes, int64_t, INT64_MIN, INT64_MAX));
        cr_expect_eq(tiny, 1.2345678901234567e-300);
    }
}

Test(generated, a_tile_spans_an_early_axis)
{
    enum { M = 37, N = 3, WIDTH = 300 };
    static int32_t x[M][N][WIDTH], total[N][WIDTH], least[M][1][1];
    for (int k = 0; k < M * N * WIDTH; k++)
        x[k / WIDTH / N][k / WIDTH % N][k % WIDTH] = k * 7919 % 1001 - 500;
    static char room[sizeof x];
    cr_assert_leq(early_axis_workspace(M, N), sizeof room);
    cr_assert_eq(early_axis(x[0][0], total[0], least[0][0], M, N, room), PTO_OK);
    for (int k = 0; k < N * WIDTH; k++) {
        int32_t sum = 0;
        for (int m = 0; m < M; m++)
            sum += abs(x[m][k / WIDTH][k % WIDTH]);
        cr_assert_eq(total[k / WIDTH][k % WIDTH], sum, "at %d", k);
    }
    for (int m = 0; m < M; m++) {
        int32_t smallest = INT32_MAX;
        for (int c = 0; c < WIDTH; c++)
            smallest = x[m][1][c] < smallest ? x[m][1][c] : smallest;
        cr_assert_eq(least[m][0][0], smallest, "at %d", m);
    }
}

Test(generated, an_extent_of_at_most_one_broadcasts)
{
    const float x[] = {1, 2, 3, 5, 8, 13};
    float changes[6], scaled[6], later[2];
    cr_assert_eq(first_row(x, changes, scaled, later, 3, 2, workspace), PTO_OK);
    cr_expect(HOLDS(changes, float, 0, 0, 2, 3, 7, 11));
    cr_expect(HOLDS(scaled, float, 2, 4, 15, 25, 104, 169));
    cr_expect(HOLDS(later, float, 8, 13));
    cr_assert_eq(first_row(x, changes, scaled, later, 0, 2, workspace), PTO_OK);
    cr_expect(HOLDS(later, float, 0, 0));
    /* There is no second column to repeat. */
    cr_expect_eq(first_row(x, changes, scaled, later, 3, 1, workspace), PTO_BAD_ARGUMENT);
}

Test(generated, a_weight_lies_along_the_axis_of_its_norm)
{
    float along[4], across[4];
    cr_assert_eq(norm_axes((float[]){1, 7, 7, -1}, (float[]){2, 10}, along, across, workspace),
                 PTO_OK);
    for (int k = 0; k < 4; k++) {
        cr_expect_float_eq(along[k], ((float[]){0.4F, 2.8F, 14, -2})[k], 1e-5F);
        cr_expect_float_eq(across[k], ((float[]){0, 12, 12, 0})[k], 1e-5F);
    }
}

Test(generated, a_quoted_name_does_not_capture_a_number)
{
    float y[2];
    cr_assert_eq(number_name((float[]){1, 10}, y, workspace), PTO_OK);
    cr_expect(HOLDS(y, float, -7, -16));
}

static pto_status pass_around(pto_world *w, void *unused)
{
    const float own = (float)pto_rank(w), before = (float)((pto_rank(w) + 2) % 3);
    float *inbox = pto_shmem_alloc(w, 9 * sizeof(float)), got[9], doubled[3];
    double corner[2];
    char room[1024];
    (void)unused;
    const pto_status status =
        ring(w, (float[]){own, 1, 2}, inbox, pto_shmem_alloc(w, 2 * sizeof(pto_signal)), got,
             doubled, corner, room);
    return status ? status
           : HOLDS(got, float, before, 1, 2, 0.5F, 0.5F, 0.5F, 10 * before + 0.5F, 10.5F, 20.5F) &&
                   HOLDS(doubled, float, 2 * own, 2, 4) && HOLDS(corner, double, 10.5, 20.5)
               ? PTO_OK
               : PTO_ABORTED;
}

static pto_status collect(pto_world *w, void *unused)
{
    const int32_t r = pto_rank(w);
    int32_t a[2], b[4], c = 0, d[2], e[2], f[2], g = 0;
    (void)unused;
    const pto_status status =
        collectives(w, (int32_t[]){10 * r + 1, 10 * r + 2}, a, b, &c, d, e, f, &g, NULL);
    const bool rooted = r ? HOLDS(b, int32_t, 0, 0, 0, 0) && HOLDS(f, int32_t, 11, 12)
                          : HOLDS(b, int32_t, 1, 2, 11, 12) && HOLDS(f, int32_t, 0, 0);
    return status ? status
           : rooted && HOLDS(a, int32_t, 11, 12) && c == 11 + r && HOLDS(d, int32_t, 11, 12) &&
                   HOLDS(e, int32_t, 1 + r, 11 + r) && g == 12 + 2 * r
               ? PTO_OK
               : PTO_ABORTED;
}

Test(generated, ranks_communicate)
{
    cr_expect_eq(pto_world_run(3, 4096, pass_around, NULL), PTO_OK, "%s", pto_world_error(NULL));
    cr_expect_eq(pto_world_run(2, 0, collect, NULL), PTO_OK, "%s", pto_world_error(NULL));
    cr_expect_eq(pto_world_run(1, 0, collect, NULL), PTO_BAD_ARGUMENT); /* there is no rank 1 */
}
