/* Matrix products against plain loops. Half of the runs take small whole numbers, whose sums are
 * exact in any order. The others take floats that use every bit, and so show lost precision. */
#ifndef TESTS_PRODUCTS_H
#define TESTS_PRODUCTS_H

#include "narrow.h"
#include "views.h"

#include <pto/pto.h>
#include <stdlib.h>

typedef struct {
    grid dst, a, b, c;
    grid a_scales, b_scales; /* empty if there are none */
    bool transposed, exact;
} product;

/* What is added to the product. It is the grid c, which for ITSELF is a copy of dst. */
enum addend { NOTHING, TILE, ROW, ITSELF };

/* M, N and K that pass the end of each kind of block, for few rows and for many. */
static const int64_t large_shapes[][3] = {
    {1, 5, 7002}, {3, 4200, 10}, {8, 9, 2102},  {2, 300, 70},  {1, 530, 38},   {4, 7, 576},
    {7, 290, 42}, {200, 19, 41}, {13, 270, 35}, {85, 21, 603}, {14, 130, 270}, {21, 3, 1100}};
enum { LARGE_SHAPES = sizeof large_shapes / sizeof *large_shapes, LARGE = 8000 };

/* Random bits: between guard pages if they fit there, and otherwise on the heap. */
static inline grid any_size_grid(int slot, enum dtype dt, int64_t rows, int64_t cols, int run)
{
    static void *kept[FENCE_SLOTS + 1];
    if (slot < FENCE_SLOTS && rows <= FENCE_ROWS && cols * size_of(dt) <= 2048)
        return random_bits_grid(slot, dt, rows, cols, run);
    const size_t bytes = (size_t)(rows * cols * size_of(dt));
    free(kept[slot]);
    kept[slot] = malloc(bytes + !bytes);
    cr_assert(kept[slot]);
    fill_random(kept[slot], bytes);
    return dense_grid(dt, kept[slot], rows, cols);
}

/* Bytes take every value. */
static inline grid operand(int slot, enum dtype dt, int64_t rows, int64_t cols, int run, bool exact)
{
    const grid g = any_size_grid(slot, dt, rows, cols, run);
    const int most = size_of(dt) < 4 ? 127 : 200;
    if (size_of(dt) > 1)
        EACH_PLACE (g, r, c)
            set(&g, r, c,
                exact ? (double)random_between(-most, most)
                      : (random_bits() % 2 ? -1 : 1) * (0.25 + 1.75 * random_fraction()));
    return g;
}

static inline product make_product(enum dtype to, enum dtype of_a, enum dtype of_b,
                                   const int64_t *mnk, bool transposed, enum addend addend, int run)
{
    const int64_t m = mnk[0], n = mnk[1], k = mnk[2], b_depth = of_b == DTYPE_i4x2 ? k / 2 : k;
    const bool exact = !is_float(to) || (is_float(of_b) && k < 300 && (run + run / 20) % 2 == 0);
    product p = {.transposed = transposed, .exact = exact};
    p.dst = operand(0, to, m, n, run, exact);
    p.a = operand(1, of_a, m, k, run, exact);
    p.b = operand(2, of_b, transposed ? n : b_depth, transposed ? b_depth : n, run, exact);
    p.c = operand(3, to, addend == ROW ? 1 : m, n, run, exact);
    if (addend == ITSELF || addend == NOTHING)
        EACH_PLACE (p.c, r, c)
            set(&p.c, r, c, addend == ITSELF ? at(&p.dst, r, c) : 0);
    return p;
}

/* The values of a factor, with its scales, in rows along K. The caller frees them. */
static inline double *values_of(const grid *g, const grid *scales, bool along_k, int64_t count,
                                int64_t depth)
{
    double *values = malloc((size_t)(count * depth + 1) * sizeof *values);
    cr_assert(values);
    for (int64_t r = 0; r < count; r++)
        for (int64_t k = 0; k < depth; k++) {
            const double value = (double)(along_k ? value_at(g, r, k) : value_at(g, k, r));
            values[r * depth + k] = scales->cols ? value * (double)at(scales, r, k / 32) : value;
        }
    return values;
}

/* In any order, a sum of n terms is off by at most n * epsilon / 2 times the sum of their sizes.
 * The bound is twice that, as for f64 the sum that is taken here may be off by as much. A long sum
 * of random terms is far better, and is held to that so that one lost term shows. */
static inline void check_product(const product *p)
{
    const int64_t depth = p->a.cols, roundings = p->b_scales.cols ? 2 : 0;
    const int64_t steps = (depth < 140 ? depth : 140) + 1 + roundings;
    const double epsilon = p->exact ? 0 : (double)spacing_at(p->dst.dt, 1);
    double *a = values_of(&p->a, &p->a_scales, true, p->dst.rows, depth),
           *b = values_of(&p->b, &p->b_scales, p->transposed, p->dst.cols, depth);
    if (p->dst.fence.data)
        EXPECT_INTACT(&p->dst);
    EACH_PLACE (p->dst, r, c) {
        const double got = (double)at(&p->dst, r, c);
        double sum = (double)at(&p->c, p->c.rows == 1 ? 0 : r, c), sizes = fabs(sum);
        for (int64_t k = 0; k < depth; k++) {
            sum += a[r * depth + k] * b[c * depth + k];
            sizes += fabs(a[r * depth + k] * b[c * depth + k]);
        }
        EXPECT(fabs(got - sum) <= (double)steps * epsilon * sizes,
               "[%d][%d] of %dx%dx%d is %.17g, not %.17g", (int)r, (int)c, (int)p->dst.rows,
               (int)p->dst.cols, (int)depth, got, sum);
    }
    free(a);
    free(b);
}

#endif
