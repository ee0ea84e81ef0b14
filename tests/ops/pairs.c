/* Interleaving, and sums of neighbouring columns. */
#include "../support/views.h"

#include <pto/tdeinterleave.h>
#include <pto/tinterleave.h>
#include <pto/tpairreducesum.h>

#define MOVED(X, ...) WIDTHS(X, __VA_ARGS__) X(e4m3, __VA_ARGS__)

/* t is d1, d0, a1 and a0. Without an a1, a0 alone is split. */
#define REARRANGE(dt, ...)                                                                         \
    view_##dt *const d1 = VIEW(dt, &t[0]), *const d0 = VIEW(dt, &t[1]),                            \
                     *const a0 = VIEW(dt, &t[3]);                                                  \
    if (!t[2].data)                                                                                \
        pto_tdeinterleave_one(d1, d0, a0);                                                         \
    else if (zipping)                                                                              \
        pto_tinterleave(d1, d0, VIEW(dt, &t[2]), a0);                                              \
    else                                                                                           \
        pto_tdeinterleave(d1, d0, VIEW(dt, &t[2]), a0)
PER_DTYPE(rearrange, MOVED, (const grid *t, bool zipping), REARRANGE);

/* Each is tile 1 and then tile 0. */
static void check_interleaved(const grid *mixed, const grid *apart, int64_t count)
{
    for (int64_t r = 0; r < apart->rows; r++)
        for (int64_t n = 0; n < count; n++)
            EXPECT_AT(r, n,
                      same_bits(&mixed[n < mixed[1].cols], r, n % mixed[1].cols, &apart[n % 2 == 0],
                                r, n / 2));
}

DTYPE_TEST(tinterleave, and_tdeinterleave_take_columns_in_turn, MOVED)
{
    EACH_SHAPE (run)
        for (int form = 0; form < 3; form++) {
            const int64_t rows = rows_of_run(run), cols = 2 * (int64_t)run;
            grid t[4];
            for (int k = 0; k < 4; k++)
                t[k] = random_bits_grid(k, dt, rows, form == 2 && k < 2 ? run : cols, run + k);
            if (form == 2)
                t[2].data = NULL;
            rearrange[dt](t, form == 0);
            EXPECT_INTACT(&t[0]);
            EXPECT_INTACT(&t[1]);
            check_interleaved(form ? t + 2 : t, form ? t : t + 2, 2 * t[0].cols);
        }
}

#define SUM_PAIRS(dt, ...) pto_tpairreducesum(VIEW(dt, dst), VIEW(dt, a))
PER_DTYPE(sum_pairs, FLOATS, (const grid *dst, const grid *a), SUM_PAIRS);

DTYPE_TEST(tpairreducesum, adds_neighbours_and_zeroes_the_rest, FLOATS)
{
    EACH_SHAPE (run) {
        const grid a = real_grid(0, dt, rows_of_run(run), cols_of_run(run), run, 1, 16),
                   dst = random_grid(1, dt, a.rows, a.cols, run), want = copy_of(2, &dst);
        sum_pairs[dt](&dst, &a);
        EXPECT_INTACT(&dst);
        EACH_PLACE (dst, r, c) {
            set(&want, r, c,
                (2 * c < a.cols ? at(&a, r, 2 * c) : 0) +
                    (2 * c + 1 < a.cols ? at(&a, r, 2 * c + 1) : 0));
            EXPECT_AT(r, c, same_number(at(&dst, r, c), at(&want, r, c)));
        }
    }
}
