#include "../support/views.h"

#include <pto/trowcumsum.h>

#define CUMSUM(dt, ...) pto_trowcumsum(VIEW(dt, dst), VIEW(dt, a))
PER_DTYPE(cumsum, FLOATS, (const grid *dst, const grid *a), CUMSUM);

/* Each result is within a few roundings of the sum of the sizes before it. */
DTYPE_TEST(trowcumsum, matches_a_plain_loop, FLOATS)
{
    EACH_SHAPE (run) {
        const grid a = real_grid(0, dt, rows_of_run(run), cols_of_run(run), run, 0.1, 3);
        const bool in_place = run % 4 == 1;
        const grid dst = in_place ? copy_of(1, &a) : random_grid(1, dt, a.rows, a.cols, run);
        cumsum[dt](&dst, in_place ? &dst : &a);
        EXPECT_INTACT(&dst);
        for (int64_t r = 0; r < a.rows; r++) {
            any_number sum = 0, sizes = 0;
            for (int64_t c = 0; c < a.cols; c++) {
                const any_number got = at(&dst, r, c);
                sum += at(&a, r, c);
                sizes += fabsl(at(&a, r, c));
                EXPECT_AT(r, c,
                          fabsl(got - sum) <=
                              4 * spacing_at(compute_dtype(dt), sizes) + spacing_at(dt, got) / 2);
            }
        }
    }
}
