#include "../support/narrow.h"
#include "../support/views.h"

#include <pto/tgemv_mx.h>
#include <pto/tmatmul_mx.h>

/* More rows than a slab has. */
enum { MOST = 140 };
EVERY_DTYPE(DEFINE_VIEW, square, MOST, MOST)

typedef struct {
    grid d, c, a, sa, b, sb;
} operands;

enum { TRANSPOSED = 1, ONE_ROW = 2, ADDS_TILE = 4, ADDS_ROW = 8 };

/* Of any bits, but with few that are not finite, as each spoils a row or a column. */
static grid factor(int slot, enum dtype dt, int64_t rows, int64_t values, int run)
{
    const grid g = random_bits_grid(slot, dt, rows, values / values_per_element(dt), run);
    EACH_VALUE(g, r, c)
    if (!isfinite(value_at(&g, r, c)) && (run % 4 || random_bits() % 8))
        set_value(&g, r, c, 1);
    return g;
}

static grid scales(int slot, int64_t rows, int64_t cols, int low, int run)
{
    const grid g = grid_between(slot, u8, rows, cols, run, low, low + 6);
    if (run % 8 == 7 && rows * cols > 0)
        set(&g, rows - 1, cols - 1, 255);
    return g;
}

static void check(void (*multiply)(const operands *), enum dtype a, enum dtype b, int form, int run)
{
    static float addend[MOST * MOST];
    const bool transposed = form & TRANSPOSED;
    const int64_t m = form & ONE_ROW ? 1 : run == 3 ? 69 : run == 4 ? 0 : random_between(1, 9);
    int64_t n = run == 5 ? 0 : random_between(1, run == 3 ? 20 : 70),
            k = run == 6 ? 0 : random_between(1, MOST);
    if (values_per_element(a) == 2 || (transposed && values_per_element(b) == 2))
        k -= k % 2;
    if (!transposed)
        n -= n % values_per_element(b);
    /* Either scale may be far from 1, if the other makes up for it. */
    const int low = run % 2 ? 124 : 40;
    const int64_t blocks = (k + 31) / 32;
    const operands o = {
        real_grid(0, f32, m, n, run, 1, 1e4),
        dense_grid(f32, addend, form & ADDS_ROW ? 1 : m, n),
        factor(1, a, m, k, run),
        scales(2, m, blocks, low, run),
        factor(3, b, transposed ? n : k, transposed ? k : n, run),
        scales(4, transposed ? n : blocks, transposed ? blocks : n, 248 - low, run + 3)};
    EACH_PLACE (o.c, r, c)
        set(&o.c, r, c,
            form & ADDS_TILE  ? at(&o.d, r, c)
            : form & ADDS_ROW ? random_fraction() * 1e4
                              : 0);
    multiply(&o);
    EXPECT_INTACT(&o.d);
    EACH_PLACE (o.d, r, c) {
        const mx_sum product = mx_product_at(&o.a, &o.sa, &o.b, &o.sb, transposed, r, c);
        const any_number added = at(&o.c, form & ADDS_ROW ? 0 : r, c), exact = added + product.sum;
        const any_number bound = (any_number)(k + 1) * 0x1p-24L * (product.size + fabsl(added));
        EXPECT_AT(r, c,
                  isfinite(exact) ? fabsl(at(&o.d, r, c) - exact) <= bound
                                  : same_number(at(&o.d, r, c), exact));
    }
}

#define OPERAND(dt, g) VIEW_AS(square, dt, &o->g)
#define FACTORS(left, right) OPERAND(left, a), OPERAND(u8, sa), OPERAND(right, b), OPERAND(u8, sb)
#define PLAIN(...) OPERAND(f32, d), __VA_ARGS__
#define IN_PLACE(...) OPERAND(f32, d), OPERAND(f32, d), __VA_ARGS__
#define ONTO_ANOTHER(...) OPERAND(f32, d), OPERAND(f32, c), __VA_ARGS__
#define WITH_BIAS(...) OPERAND(f32, d), __VA_ARGS__, OPERAND(f32, c)
#define CALL(op, ...) op(__VA_ARGS__)

#define DEFINE(op, left, right, form, arguments)                                                   \
    static void op##_##left(const operands *o)                                                     \
    {                                                                                              \
        CALL(pto_##op, arguments(FACTORS(left, right)));                                           \
    }                                                                                              \
    Test(op, multiplies_##left##_by_##right)                                                       \
    {                                                                                              \
        for (int run = 0; run < 12; run++)                                                         \
            check(op##_##left, DTYPE_##left, DTYPE_##right, form, run);                            \
    }
DEFINE(tmatmul_mx, e4m3, e4m3, 0, PLAIN)
DEFINE(tmatmul_mx_acc, e2m1x2, e5m2, ADDS_TILE, IN_PLACE)
DEFINE(tmatmul_mx_bias, e5m2, e2m1x2, ADDS_ROW, WITH_BIAS)
DEFINE(tmatmul_mx_nt, e4m3, e2m1x2, TRANSPOSED, PLAIN)
DEFINE(tmatmul_mx_nt_acc, e2m1x2, e4m3, TRANSPOSED | ADDS_TILE, ONTO_ANOTHER)
DEFINE(tgemv_mx, e2m1x2, e2m1x2, ONE_ROW, PLAIN)
DEFINE(tgemv_mx_acc, e5m2, e5m2, ONE_ROW | ADDS_TILE, ONTO_ANOTHER)
DEFINE(tgemv_mx_bias, e4m3, e5m2, ONE_ROW | ADDS_ROW, WITH_BIAS)
