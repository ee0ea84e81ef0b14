/* Reductions of rows and columns, and the ops that find where an extreme is. */
#include "../../tools/op_table.h"
#include "../support/views.h"

#include <pto/pto.h>

/* dst takes the values, and x the indices. */
#define PARAMETERS (const grid *dst, const grid *x, const grid *a)
typedef void(*reduction) PARAMETERS;

/* Element k of a row or a column. */
static any_number along(const grid *g, bool per_row, int64_t line, int64_t k)
{
    return per_row ? at(g, line, k) : at(g, k, line);
}

/* The index of the first NaN, or else of the first extreme. */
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

static any_number sum_or_product(const grid *a, bool per_row, int64_t line, bool product)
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

/* Floats are powers of two, so that every order is exact, and integers are odd, so that a product
 * does not wrap to 0. */
static grid factors(enum dtype dt, int64_t rows, int64_t cols, int run)
{
    const grid a = random_grid(0, dt, rows, cols, run);
    EACH_PLACE (a, r, c)
        set(&a, r, c,
            is_float(dt) ? ldexpl(random_bits() % 2 ? 1 : -1, (int)random_between(-1, 1))
                         : wrapped(dt, (any_integer)at(&a, r, c) | 1));
    return a;
}

/* Floats are whole, so that every order is exact. */
static grid terms(enum dtype dt, int64_t rows, int64_t cols, int run)
{
    return is_float(dt) ? grid_between(0, dt, rows, cols, run, run % 2 ? 0 : -120, 120)
                        : random_grid(0, dt, rows, cols, run);
}

/* Odd runs have many ties, and some of them only negative numbers, which padding with 0 would
 * beat. Even runs have any numbers, but few enough NaNs that some lines have none. */
static grid candidates(enum dtype dt, int64_t rows, int64_t cols, int run)
{
    if (run % 2)
        return grid_between(0, dt, rows, cols, run, -3,
                            run % 4 == 1       ? 120
                            : least_of(dt) < 0 ? -1
                                               : 3);
    const grid a = random_grid(0, dt, rows, cols, run);
    EACH_PLACE (a, r, c)
        if (isnan(at(&a, r, c)) && random_bits() % 4)
            set(&a, r, c, 0);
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
        const any_number want = sum_or_product(&a, per_row, line, product),
                         got = along(&dst, per_row, line, 0),
                         sizes = product ? fabsl(want) : 1.2L * n,
                         error = n * spacing_at(compute_dtype(dt), 1) * sizes;
        EXPECT(fabsl(got - want) <= error + spacing_at(to, got) / 2, "line %d: %La, not %La",
               (int)line, got, want);
    }
}

static void check(const char *op, reduction run_op, enum dtype to, enum dtype dt)
{
    const bool per_row = op[1] == 'r', sum = strstr(op, "sum"),
               extreme = strstr(op, "max") || strstr(op, "min");
    for (int run = 0; run < SHAPES && is_float(dt) && !extreme; run++)
        check_precision(op, run_op, to, dt, run);
    for (int run = 0; run < 2 * SHAPES; run++) {
        const int64_t rows = run < SHAPES ? rows_of_run(run) : random_between(1, VIEW_ROWS),
                      cols = cols_of_run(run % SHAPES);
        if (!sum && (per_row ? cols : rows) == 0)
            continue;
        const grid a = (extreme ? candidates : sum ? terms : factors)(dt, rows, cols, run);
        const grid dst = random_grid(1, to, per_row ? rows : 1, per_row ? 1 : cols, run),
                   x = random_grid(2, i32, dst.rows, dst.cols, run);
        run_op(&dst, &x, &a);
        EXPECT_INTACT(&dst);
        EXPECT_INTACT(&x);
        for (int64_t line = 0; line < (per_row ? rows : cols); line++) {
            const int64_t best = extreme ? best_of(&a, per_row, line, strstr(op, "max")) : 0;
            const any_number want = extreme ? along(&a, per_row, line, best)
                                            : sum_or_product(&a, per_row, line, !sum),
                             got = along(&dst, per_row, line, 0);
            if (strstr(op, "arg"))
                EXPECT(along(&x, per_row, line, 0) == best, "the index of line %d", (int)line);
            if (!strstr(op, "arg") || strstr(op, "_val"))
                EXPECT(is_float(to) ? ulps_between(to, got, want) <= 0.5 : got == want,
                       "line %d: %Lg, not %Lg", (int)line, got, want);
        }
    }
}

#define VALUES(dt, op, ...)                                                                        \
    (void)x;                                                                                       \
    pto_##op(VIEW(dt, dst), VIEW(dt, a))
#define INDICES(dt, op, ...)                                                                       \
    (void)dst;                                                                                     \
    pto_##op(VIEW(i32, x), VIEW(dt, a))
#define BOTH(dt, op, ...) pto_##op(VIEW(dt, dst), VIEW(u32, x), VIEW(dt, a))

#define TEST_REDUCTION(op, list, outputs)                                                          \
    PER_DTYPE(op, list, PARAMETERS, outputs, op);                                                  \
    DTYPE_TEST(op, matches_a_plain_loop, list)                                                     \
    {                                                                                              \
        check(#op, op[dt], dt, dt);                                                                \
    }

#define TEST_INTO_F32(op, from, ...)                                                               \
    static void op##_into_f32 PARAMETERS                                                           \
    {                                                                                              \
        (void)x;                                                                                   \
        pto_##op(VIEW(f32, dst), __VA_ARGS__);                                                     \
    }                                                                                              \
    Test(op, reduces_##from##_into_f32)                                                            \
    {                                                                                              \
        check(#op, op##_into_f32, f32, from);                                                      \
    }

#define TEST_OP(op, form, set) TEST_REDUCTION(op, set, VALUES) TEST_INTO_F32(op, f16, VIEW(f16, a))

REDUCTION_OPS(TEST_OP)
TEST_REDUCTION(trowargmax_val, ANY, BOTH)
TEST_REDUCTION(tcolargmin_val, ANY, BOTH)
TEST_REDUCTION(trowargmin_val, WIDTHS, BOTH)
TEST_REDUCTION(tcolargmax_val, WIDTHS, BOTH)
TEST_REDUCTION(trowargmax, WIDTHS, INDICES)
TEST_REDUCTION(trowargmin, WIDTHS, INDICES)
TEST_REDUCTION(tcolargmax, WIDTHS, INDICES)
TEST_REDUCTION(tcolargmin, WIDTHS, INDICES)
TEST_INTO_F32(tcolargmax_val, bf16, VIEW(i32, x), VIEW(bf16, a))
