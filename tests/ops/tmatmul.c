/* Matrix products against plain loops. Half of the runs take small whole numbers, whose sums are
 * exact in any order. The others take floats that use every bit, and so show lost precision. */
#include "../support/views.h"

#include <pto/pto.h>

typedef struct {
    grid dst, a, b, c;
    bool transposed, exact;
} product;

/* What is added to the product. It is the grid c, which for ITSELF is a copy of dst. */
enum addend { NOTHING, TILE, ROW, ITSELF };

/* a * b, a * transpose(b), or a * b where a has one row. */
enum kind { PLAIN, TRANSPOSED, VECTOR };

static grid operand(int slot, enum dtype dt, int64_t rows, int64_t cols, int run, bool exact)
{
    const int most = size_of(dt) < 4 ? 127 : 200;
    return exact ? grid_between(slot, dt, rows, cols, run, -most - 1, most)
                 : real_grid(slot, dt, rows, cols, run, 0.25, 2);
}

static product make_product(enum dtype dt, const int64_t *mnk, bool transposed, enum addend addend,
                            int run)
{
    const int64_t m = mnk[0], n = mnk[1], k = mnk[2];
    const enum dtype to = is_float(dt) ? compute_dtype(dt) : i32;
    const bool exact = !is_float(dt) || (run + run / 20) % 2 == 0;
    product p = {operand(0, to, m, n, run, exact),
                 operand(1, dt, m, k, run, exact),
                 operand(2, dt, transposed ? n : k, transposed ? k : n, run, exact),
                 {0},
                 transposed,
                 exact};
    p.c = addend == ITSELF    ? copy_of(3, &p.dst)
          : addend == NOTHING ? grid_between(3, to, m, n, run, 0, 0)
                              : operand(3, to, addend == ROW ? 1 : m, n, run, exact);
    return p;
}

/* In any order, a sum of n terms is off by at most n * epsilon / 2 times the sum of their sizes.
 * The bound is twice that, as for f64 the sum that is taken here may be off by as much. */
static void check(const product *p)
{
    static double a[FENCE_ROWS][FENCE_ROWS], b[FENCE_ROWS][FENCE_ROWS];
    const int64_t depth = p->a.cols;
    const double epsilon = p->exact ? 0 : (double)spacing_at(p->dst.dt, 1);
    EXPECT_INTACT(&p->dst);
    EACH_PLACE (p->a, r, c)
        a[r][c] = (double)at(&p->a, r, c);
    EACH_PLACE (p->b, r, c)
        b[p->transposed ? c : r][p->transposed ? r : c] = (double)at(&p->b, r, c);
    EACH_PLACE (p->dst, r, c) {
        const double got = (double)at(&p->dst, r, c);
        double sum = (double)at(&p->c, p->c.rows == 1 ? 0 : r, c), sizes = fabs(sum);
        for (int64_t k = 0; k < depth; k++) {
            sum += a[r][k] * b[k][c];
            sizes += fabs(a[r][k] * b[k][c]);
        }
        EXPECT(fabs(got - sum) <= (double)(depth + 1) * epsilon * sizes,
               "[%d][%d] is %.17g, not %.17g", (int)r, (int)c, got, sum);
    }
}

enum { SIDE = 140 }; /* more than one block of the packed loop in each of M, N and K */

/* The first 20 runs and the last 20 both take K from 0 to 19, apart from a few that are deep. */
static void check_shapes(void (*multiply)(const product *), enum dtype dt, enum kind kind,
                         enum addend addend)
{
    for (int run = 0; run < 40; run++) {
        const int64_t mnk[] = {kind == VECTOR ? 1 : run,
                               run < 39 ? random_between(0, run % 2 ? 70 : SIDE) : SIDE,
                               run % 8 == 7 ? random_between(128, SIDE) : run % 20};
        const product p = make_product(dt, mnk, kind == TRANSPOSED, addend, run);
        multiply(&p);
        check(&p);
    }
}

#define FACTORS(X, ...) X(i8, __VA_ARGS__) EVERY_FLOAT(X, __VA_ARGS__)

EVERY_ARITHMETIC(DEFINE_VIEW, square, SIDE, SIDE)

/* The sums of i8 are i32, and those of a float have its compute dtype. */
#define DEFINE_SUMS(dt, to)                                                                        \
    typedef square_##to square_sums_##dt;                                                          \
    static square_##to *(*const bind_square_sums_##dt)(square_##to *, const grid *) =              \
        bind_square_##to;
#define DEFINE_FLOAT_SUMS(unused, name, id, type, bits, class, compute, ...)                       \
    DEFINE_SUMS(name, compute)
DEFINE_SUMS(i8, i32)
PTO_FLOAT_TABLE_(DEFINE_FLOAT_SUMS, ~)

/* Declares the views dst, a, b and c of the product p. */
#define VIEWS(dt)                                                                                  \
    square_##dt *const a = VIEW_AS(square, dt, &p->a), *const b = VIEW_AS(square, dt, &p->b);      \
    square_sums_##dt *const dst = VIEW_AS(square_sums, dt, &p->dst), *const c = VIEW_AS(           \
                                                                         square_sums, dt, &p->c);  \
    (void)c

#define MULTIPLY(dt, op, arguments, ...)                                                           \
    VIEWS(dt);                                                                                     \
    pto_##op arguments

#define TEST_FORM(op, name, arguments, kind, addend)                                               \
    PER_DTYPE(op, FACTORS, (const product *p), MULTIPLY, op, arguments);                           \
    DTYPE_TEST(op, name, FACTORS)                                                                  \
    {                                                                                              \
        check_shapes(op[dt], dt, kind, addend);                                                    \
    }
TEST_FORM(tmatmul, multiplies, (dst, a, b), PLAIN, NOTHING)
TEST_FORM(tmatmul_acc, adds_in_place, (dst, dst, a, b), PLAIN, ITSELF)
TEST_FORM(tmatmul_bias, adds_a_row, (dst, a, b, c), PLAIN, ROW)
TEST_FORM(tmatmul_nt, multiplies, (dst, a, b), TRANSPOSED, NOTHING)
TEST_FORM(tmatmul_nt_acc, adds_a_tile, (dst, c, a, b), TRANSPOSED, TILE)
TEST_FORM(tgemv, multiplies, (dst, a, b), VECTOR, NOTHING)
TEST_FORM(tgemv_acc, adds_a_tile, (dst, c, a, b), VECTOR, TILE)
TEST_FORM(tgemv_bias, adds_a_row, (dst, a, b, c), VECTOR, ROW)

#define TEST_LAYOUTS(dt, left, right)                                                              \
    static void dt##_##left##_by_##right(const product *p)                                         \
    {                                                                                              \
        static PTO_TILE_EX(dt, 43, SIDE, PTO_DYNAMIC | PTO_LEFT | PTO_##left) x;                   \
        static PTO_TILE_EX(dt, SIDE, SIDE, PTO_DYNAMIC | PTO_RIGHT | PTO_##right) y;               \
        VIEWS(dt);                                                                                 \
        pto_tmov(&x, a);                                                                           \
        pto_tmov(&y, b);                                                                           \
        if (p->transposed)                                                                         \
            pto_tmatmul_nt(dst, &x, &y);                                                           \
        else                                                                                       \
            pto_tmatmul(dst, &x, &y);                                                              \
    }                                                                                              \
    Test(tmatmul, multiplies_##dt##_##left##_by_##right)                                           \
    {                                                                                              \
        check_shapes(dt##_##left##_by_##right, dt, PLAIN, NOTHING);                                \
        check_shapes(dt##_##left##_by_##right, dt, TRANSPOSED, NOTHING);                           \
    }
TEST_LAYOUTS(f32, ROW_MAJOR, BOXED)
TEST_LAYOUTS(f32, COL_MAJOR, COL_MAJOR)
TEST_LAYOUTS(f32, BOXED, ROW_MAJOR)
TEST_LAYOUTS(f64, COL_MAJOR, BOXED)
TEST_LAYOUTS(bf16, BOXED, BOXED)
TEST_LAYOUTS(i8, COL_MAJOR, COL_MAJOR)

static void check_fixed(void (*multiply)(const product *), enum dtype dt, const int64_t *mnk)
{
    for (int run = 0; run < 2; run++) {
        const product p = make_product(dt, mnk, false, ITSELF, run);
        multiply(&p);
        check(&p);
    }
}

/* Fixed tiles get code for their shape. */
#define TEST_FIXED(to, dt, M, N, K, layout)                                                        \
    static void dt##_##M##x##N##x##K(const product *p)                                             \
    {                                                                                              \
        static PTO_TILE(dt, M, K) a;                                                               \
        static PTO_TILE_EX(dt, K, N, PTO_##layout) b;                                              \
        PTO_VIEW(to, M, N) dst;                                                                    \
        const pto_layout of_a = layout_of(&p->a), of_b = layout_of(&p->b);                         \
        pto_tload(&a, ELEMENTS(dt, &p->a), &of_a, 0, 0);                                           \
        pto_tload(&b, ELEMENTS(dt, &p->b), &of_b, 0, 0);                                           \
        BIND(&dst, to, &p->dst);                                                                   \
        pto_tmatmul_acc(&dst, &dst, &a, &b);                                                       \
    }                                                                                              \
    Test(tmatmul_acc, multiplies_fixed_##dt##_##M##x##N##x##K##_##layout)                          \
    {                                                                                              \
        check_fixed(dt##_##M##x##N##x##K, dt, (const int64_t[]){M, N, K});                         \
    }
TEST_FIXED(f32, f32, 1, 1, 1, ROW_MAJOR)
TEST_FIXED(f32, f32, 16, 16, 16, ROW_MAJOR)
TEST_FIXED(f32, f32, 23, 83, 5, ROW_MAJOR)
TEST_FIXED(f32, f32, 31, 112, 9, BOXED)
TEST_FIXED(f64, f64, 13, 19, 33, ROW_MAJOR)
TEST_FIXED(f32, f16, 25, 17, 9, ROW_MAJOR)
TEST_FIXED(f32, bf16, 26, 67, 10, ROW_MAJOR)
TEST_FIXED(f32, bf16, 5, 16, 7, ROW_MAJOR)
TEST_FIXED(i32, i8, 27, 83, 127, ROW_MAJOR)
