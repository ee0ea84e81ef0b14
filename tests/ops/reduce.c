#include "../../tools/op_table.h"
#include "../support/views.h"

#include <pto/pto.h>
#include <string.h>

typedef void (*reduction)(const grid *dst, const grid *x, const grid *a);

static any_number along(const grid *g, bool per_row, int64_t line, int64_t k)
{
    return per_row ? at(g, line, k) : at(g, k, line);
}

/* The first NaN, or else the first extreme. */
static int64_t best_of(const grid *a, bool per_row, int64_t line, bool largest)
{
    int64_t best = 0;
    for (int64_t k = 1; k < (per_row ? a->cols : a->rows); k++) {
        const any_number so_far = along(a, per_row, line, best), next = along(a, per_row, line, k);
        if (!isnan(so_far) && (isnan(next) || (largest ? next > so_far : next < so_far)))
            best = k;
    }
    return best;
}

static any_number folded(const grid *a, bool per_row, int64_t line, bool product)
{
    any_number real = product;
    uint64_t bits = product;
    for (int64_t k = 0; k < (per_row ? a->cols : a->rows); k++) {
        const any_number next = along(a, per_row, line, k);
        if (is_float(a->dt))
            real = product ? real * next : real + next;
        else
            bits =
                product ? bits * (uint64_t)(any_integer)next : bits + (uint64_t)(any_integer)next;
    }
    return is_float(a->dt) ? real : wrapped(a->dt, bits);
}

/* Float sums and products are of numbers for which every order is exact. */
static grid input_for(const char *op, enum dtype dt, int64_t rows, int64_t cols, int run)
{
    const bool product = strstr(op, "prod"), sum = strstr(op, "sum");
    if (run % 2 ? !(product || sum) : sum && is_float(dt))
        return grid_between(0, dt, rows, cols, run, sum ? -120 : -3,
                            sum || run % 4 == 1 ? 120 : -1 + 4 * (least_of(dt) == 0));
    const grid a = is_float(dt) && sum ? grid_between(0, dt, rows, cols, run, 0, 120)
                                       : random_grid(0, dt, rows, cols, run);
    EACH_PLACE (a, r, c) {
        if (product)
            set(&a, r, c,
                is_float(dt) ? ldexpl(random_bits() % 2 ? 1 : -1, (int)random_between(-1, 1))
                             : wrapped(dt, (any_integer)at(&a, r, c) | 1));
        else if (isnan(at(&a, r, c)) && random_bits() % 4)
            set(&a, r, c, 0);
    }
    return a;
}

/* Sums and products of floats that use every bit. In any order, n steps in the precision of the
 * computation are off by at most n * epsilon times the sum of the sizes, or times the product. */
static void check_precision(const char *op, reduction run_op, enum dtype to, enum dtype dt, int run)
{
    const bool per_row = op[1] == 'r', product = strstr(op, "prod");
    const int64_t rows = rows_of_run(run), cols = cols_of_run(run), n = per_row ? cols : rows;
    if (n == 0)
        return;
    const grid a = real_grid(0, dt, rows, cols, run, 0.8, 1.2),
               dst = random_grid(1, to, per_row ? rows : 1, per_row ? 1 : cols, run);
    run_op(&dst, NULL, &a);
    for (int64_t line = 0; line < (per_row ? rows : cols); line++) {
        const any_number want = folded(&a, per_row, line, product),
                         got = along(&dst, per_row, line, 0),
                         sizes = product ? fabsl(want) : 1.2L * n,
                         error = n * spacing_at(dt == f64 ? f64 : f32, 1) * sizes;
        EXPECT(fabsl(got - want) <= error + spacing_at(to, got) / 2,
               "%s, dtype %d, line %d of %dx%d: %La, not %La", op, dt, (int)line, (int)rows,
               (int)cols, got, want);
    }
}

static void check(const char *op, reduction run_op, enum dtype to, enum dtype dt)
{
    const bool per_row = op[1] == 'r', sum = strstr(op, "sum"), extreme = strchr(op, 'm') && !sum;
    for (int run = 0; run < SHAPES && is_float(dt) && !extreme; run++)
        check_precision(op, run_op, to, dt, run);
    for (int run = 0; run < 2 * SHAPES; run++) {
        const int64_t rows = run < SHAPES ? rows_of_run(run) : random_between(1, VIEW_ROWS),
                      cols = cols_of_run(run % SHAPES);
        if (!sum && (per_row ? cols : rows) == 0)
            continue;
        const grid a = input_for(op, dt, rows, cols, run);
        const grid dst = random_grid(1, to, per_row ? rows : 1, per_row ? 1 : cols, run),
                   x = random_grid(2, i32, dst.rows, dst.cols, run);
        run_op(&dst, &x, &a);
        cr_assert(is_intact(&dst) && is_intact(&x));
        for (int64_t line = 0; line < (per_row ? rows : cols); line++) {
            const int64_t best = extreme ? best_of(&a, per_row, line, strstr(op, "max")) : 0;
            const any_number want = extreme ? along(&a, per_row, line, best)
                                            : folded(&a, per_row, line, !sum),
                             got = along(&dst, per_row, line, 0);
            if (strstr(op, "arg"))
                EXPECT(along(&x, per_row, line, 0) == best, "%s, dtype %d, line %d of %dx%d", op,
                       dt, (int)line, (int)rows, (int)cols);
            if (!strstr(op, "arg") || strstr(op, "_val"))
                EXPECT(is_float(to) ? ulps_between(to, got, want) <= 0.5 : got == want,
                       "%s, dtype %d, line %d of %dx%d: %Lg, not %Lg", op, dt, (int)line, (int)rows,
                       (int)cols, got, want);
        }
    }
}

#define DEFINE_CALL(dt, op, to, ...)                                                               \
    static void op##_##dt##_##to(const grid *dst, const grid *x, const grid *a)                    \
    {                                                                                              \
        (void)dst, (void)x;                                                                        \
        pto_##op(__VA_ARGS__, VIEW(dt, a));                                                        \
    }                                                                                              \
    Test(op, reduces_##dt##_to_##to)                                                               \
    {                                                                                              \
        check(#op, op##_##dt##_##to, to, dt);                                                      \
    }
#define VALUES(dt, op) DEFINE_CALL(dt, op, dt, VIEW(dt, dst))
#define PLACES(dt, op) DEFINE_CALL(dt, op, dt, VIEW(i32, x))
#define BOTH(dt, op) DEFINE_CALL(dt, op, dt, VIEW(dt, dst), VIEW(u32, x))
#define TEST_OP(op, form, dtypes) dtypes(VALUES, op) DEFINE_CALL(f16, op, f32, VIEW(f32, dst))

REDUCTION_OPS(TEST_OP)
ANY(BOTH, trowargmax_val)
ANY(BOTH, tcolargmin_val)
WIDTHS(BOTH, trowargmin_val)
WIDTHS(BOTH, tcolargmax_val)
WIDTHS(PLACES, trowargmax)
WIDTHS(PLACES, trowargmin)
WIDTHS(PLACES, tcolargmax)
WIDTHS(PLACES, tcolargmin)
DEFINE_CALL(bf16, tcolargmax_val, f32, VIEW(f32, dst), VIEW(i32, x))
