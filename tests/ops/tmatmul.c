/* Matrix products against plain loops. Half of the runs take small whole numbers, whose sums are
 * exact in any order. The others take floats that use every bit, and so show lost precision. */
#include "../support/views.h"

#include <pto/pto.h>

typedef struct {
    grid dst, a, b, c;
    bool transposed, exact;
} product;

enum addend { NOTHING, TILE, ROW, ITSELF };

static grid operand(int slot, enum dtype dt, int64_t rows, int64_t cols, int run, bool exact)
{
    const int most = size_of(dt) < 4 ? 127 : 200;
    return exact ? grid_between(slot, dt, rows, cols, run, -most - 1, most)
                 : real_grid(slot, dt, rows, cols, run, 0.25, 2);
}

static product make_product(enum dtype to, enum dtype dt, const int64_t *mnk, bool transposed,
                            enum addend addend, int run)
{
    const int64_t m = mnk[0], n = mnk[1], k = mnk[2];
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
    cr_assert(is_intact(&p->dst));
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
               "[%d][%d] of %dx%dx%d: %.17g, not %.17g", (int)r, (int)c, (int)p->dst.rows,
               (int)p->dst.cols, (int)depth, got, sum);
    }
}

enum { SIDE = 140 }; /* past a strip, a chunk of rows and a chunk of K */

/* The statement has the views dst, a, b and c. */
#define PRODUCTS(op, name, to, dt, rows, transposed, addend, ...)                                  \
    Test(op, name##_##dt)                                                                          \
    {                                                                                              \
        PTO_VIEW(to, SIDE, SIDE) dst, c;                                                           \
        PTO_VIEW(dt, SIDE, SIDE) a, b;                                                             \
        for (int run = 0; run < 40; run++) {                                                       \
            const int64_t mnk[] = {rows, run < 39 ? random_between(0, run % 2 ? 70 : SIDE) : SIDE, \
                                   run % 8 == 7 ? random_between(128, SIDE) : run % 20};           \
            const product p = make_product(to, dt, mnk, transposed, addend, run);                  \
            BIND(&dst, to, p.dst);                                                                 \
            BIND(&a, dt, p.a);                                                                     \
            BIND(&b, dt, p.b);                                                                     \
            BIND(&c, to, p.c);                                                                     \
            __VA_ARGS__;                                                                           \
            check(&p);                                                                             \
        }                                                                                          \
    }

#define LAID_OUT(to, dt, left, right)                                                              \
    static PTO_TILE_EX(dt, 43, SIDE, PTO_DYNAMIC | PTO_LEFT | PTO_##left) left_##dt##_##left;      \
    static PTO_TILE_EX(dt, SIDE, SIDE, PTO_DYNAMIC | PTO_RIGHT | PTO_##right) right_##dt##_##left; \
    PRODUCTS(tmatmul, left##_by_##right, to, dt, run, false, NOTHING,                              \
             pto_tmov(&left_##dt##_##left, &a);                                                    \
             pto_tmov(&right_##dt##_##left, &b);                                                   \
             pto_tmatmul(&dst, &left_##dt##_##left, &right_##dt##_##left))                         \
    PRODUCTS(tmatmul_nt, left##_by_##right, to, dt, run, true, NOTHING,                            \
             pto_tmov(&left_##dt##_##left, &a);                                                    \
             pto_tmov(&right_##dt##_##left, &b);                                                   \
             pto_tmatmul_nt(&dst, &left_##dt##_##left, &right_##dt##_##left))

#define FORMS(to, dt)                                                                              \
    PRODUCTS(tmatmul, multiplies, to, dt, run, false, NOTHING, pto_tmatmul(&dst, &a, &b))          \
    PRODUCTS(tmatmul_acc, adds_in_place, to, dt, run, false, ITSELF,                               \
             pto_tmatmul_acc(&dst, &dst, &a, &b))                                                  \
    PRODUCTS(tmatmul_bias, adds_a_row, to, dt, run, false, ROW,                                    \
             pto_tmatmul_bias(&dst, &a, &b, &c))                                                   \
    PRODUCTS(tmatmul_nt_acc, adds_a_tile, to, dt, run, true, TILE,                                 \
             pto_tmatmul_nt_acc(&dst, &c, &a, &b))                                                 \
    PRODUCTS(tmatmul_nt, multiplies, to, dt, run, true, NOTHING, pto_tmatmul_nt(&dst, &a, &b))     \
    PRODUCTS(tgemv, multiplies, to, dt, 1, false, NOTHING, pto_tgemv(&dst, &a, &b))                \
    PRODUCTS(tgemv_acc, adds_a_tile, to, dt, 1, false, TILE, pto_tgemv_acc(&dst, &c, &a, &b))      \
    PRODUCTS(tgemv_bias, adds_a_row, to, dt, 1, false, ROW, pto_tgemv_bias(&dst, &a, &b, &c))

FORMS(f32, f32)
FORMS(f64, f64)
FORMS(f32, f16)
FORMS(f32, bf16)
FORMS(i32, i8)
LAID_OUT(f32, f32, ROW_MAJOR, BOXED)
LAID_OUT(f32, f32, COL_MAJOR, COL_MAJOR)
LAID_OUT(f32, f32, BOXED, ROW_MAJOR)
LAID_OUT(f64, f64, COL_MAJOR, BOXED)
LAID_OUT(f32, bf16, BOXED, BOXED)
LAID_OUT(i32, i8, COL_MAJOR, COL_MAJOR)

/* Fixed tiles get code for their shape. */
#define FIXED(to, dt, M, N, K, layout)                                                             \
    Test(tmatmul_acc, multiplies_fixed_##dt##_##M##x##N##x##K##_##layout)                          \
    {                                                                                              \
        static PTO_TILE(dt, M, K) a;                                                               \
        static PTO_TILE_EX(dt, K, N, PTO_##layout) b;                                              \
        PTO_VIEW(to, M, N) dst;                                                                    \
        for (int run = 0; run < 2; run++) {                                                        \
            const product p =                                                                      \
                make_product(to, dt, (const int64_t[]){M, N, K}, false, ITSELF, run);              \
            const pto_layout of_a = layout_of(&p.a), of_b = layout_of(&p.b);                       \
            pto_tload(&a, (pto_##dt *)(void *)p.a.data, &of_a, 0, 0);                              \
            pto_tload(&b, (pto_##dt *)(void *)p.b.data, &of_b, 0, 0);                              \
            BIND(&dst, to, p.dst);                                                                 \
            pto_tmatmul_acc(&dst, &dst, &a, &b);                                                   \
            check(&p);                                                                             \
        }                                                                                          \
    }
FIXED(f32, f32, 1, 1, 1, ROW_MAJOR)
FIXED(f32, f32, 16, 16, 16, ROW_MAJOR)
FIXED(f32, f32, 23, 83, 5, ROW_MAJOR)
FIXED(f32, f32, 31, 112, 9, BOXED)
FIXED(f64, f64, 13, 19, 33, ROW_MAJOR)
FIXED(f32, f16, 25, 17, 9, ROW_MAJOR)
FIXED(f32, bf16, 26, 67, 10, ROW_MAJOR)
FIXED(f32, bf16, 5, 16, 7, ROW_MAJOR)
FIXED(i32, i8, 27, 83, 127, ROW_MAJOR)
