/* Small enough that the wide runs reach the streaming path. */
#define PTO_STREAM_BYTES 8192

#include "../support/views.h"

#include <pto/trowsoftmax.h>

/* From -10 to 10, with as many bits as leave the difference of any two exact. */
static any_number random_logit(enum dtype dt)
{
    const any_number step = spacing_at(compute_dtype(dt), 16);
    return step * rintl((20 * (any_number)random_fraction() - 10) / step);
}

/* Some rows are partly masked, wholly masked or spoilt by a NaN or an infinity. */
static grid logits(enum dtype dt, int64_t rows, int64_t cols, int run)
{
    const grid a = random_grid(0, dt, rows, cols, run);
    for (int64_t r = 0; r < rows && cols > 0; r++) {
        const int64_t kind = random_between(0, 11), shift = random_between(-1, 1) * 200;
        for (int64_t c = 0; c < cols; c++)
            set(&a, r, c,
                kind == 0 || (kind < 4 && random_bits() % 2) ? -INFINITY
                                                             : random_logit(dt) + shift);
        if (kind >= 10)
            set(&a, r, random_between(0, cols - 1), kind == 10 ? NAN : INFINITY);
    }
    return a;
}

static void check(const grid *dst, const grid *a)
{
    const double slack = 16;
    EXPECT_INTACT(dst);
    for (int64_t r = 0; r < a->rows; r++) {
        any_number sum = 0;
        for (int64_t c = 0; c < a->cols; c++)
            sum += expl(at(a, r, c));
        for (int64_t c = 0; c < a->cols; c++) {
            const any_number want = sum == 0 ? 0 : isinf(sum) ? NAN : expl(at(a, r, c)) / sum;
            EXPECT(ulps_between(a->dt, at(dst, r, c), want) <= (size_of(a->dt) == 2 ? 0.51 : slack),
                   "[%d][%d] is %Lg, not %Lg", (int)r, (int)c, at(dst, r, c), want);
        }
    }
}

#define SOFTMAX(dt, ...)                                                                           \
    PTO_VIEW(dt, VIEW_ROWS, 512) out, in;                                                          \
    BIND(&out, dt, dst);                                                                           \
    BIND(&in, dt, src);                                                                            \
    pto_trowsoftmax_with(variant, &out, &in)
PER_DTYPE(softmax, FLOATS, (int variant, const grid *dst, const grid *src), SOFTMAX);

#define LISTED(variant) variant,
static const int variants[] = {PTO_TROWSOFTMAX_VARIANTS(LISTED)};

/* The last 20 runs are wide, and start at every alignment. */
DTYPE_TEST(trowsoftmax, normalises_each_row, FLOATS)
{
    for (int run = 0; run < SHAPES + 20; run++) {
        const bool in_place = run % 5 == 0;
        const grid a = logits(dt, run < SHAPES ? run % 7 : 9,
                              run < SHAPES ? cols_of_run(run) : 200 + run, run);
        const grid dst = in_place ? copy_of(1, &a) : random_grid(1, dt, a.rows, a.cols, run);
        softmax[dt](PTO_TROWSOFTMAX_DEFAULT, &dst, in_place ? &dst : &a);
        check(&dst, &a);

        const grid other = random_grid(2, dt, a.rows, a.cols, run);
        softmax[dt](variants[run % 3], &other, &a);
        check(&other, &a);
    }
}
