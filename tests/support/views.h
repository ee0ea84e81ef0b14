/* Views of grids, and the shapes that tests go through. */
#ifndef TESTS_VIEWS_H
#define TESTS_VIEWS_H

#include "each_dtype.h"

#include <math.h>
#include <pto/tview.h>
#include <string.h>

/* Two of the widest vectors of bytes and a tail. A grid of this shape fills a view. */
enum { VIEW_ROWS = 19, VIEW_COLS = 139 };

static __attribute__((noinline, unused)) pto_layout layout_of(const grid *g)
{
    return pto_strided(2, (const int64_t[]){g->rows, g->cols},
                       (const int64_t[]){g->step / size_of(g->dt), 1});
}

/* The elements of the grid that g points at, as a typed pointer. */
#define ELEMENTS(dt, g) ((pto_##dt *)(void *)(g)->data)

/* Binds a view of any capacity to the grid that g points at. */
#define BIND(view, dt, g)                                                                          \
    do {                                                                                           \
        const pto_layout bound = layout_of(g);                                                     \
        pto_tview(view, ELEMENTS(dt, g), &bound, 0, 0);                                            \
    } while (0)

/* Defines a view of this capacity for VIEW_AS(prefix, dt, g). Binding is kept out of line, as a
 * copy at each call would take long to compile. */
#define DEFINE_VIEW(dt, prefix, rows, cols)                                                        \
    typedef PTO_VIEW(dt, rows, cols) prefix##_##dt;                                                \
    static __attribute__((noinline, unused))                                                       \
    prefix##_##dt *bind_##prefix##_##dt(prefix##_##dt *v, const grid *g)                           \
    {                                                                                              \
        BIND(v, dt, g);                                                                            \
        return v;                                                                                  \
    }
#define VIEW_AS(prefix, dt, g) bind_##prefix##_##dt(&(prefix##_##dt){0}, g)

/* The address of a view of the grid that g points at. */
#define VIEW(dt, g) VIEW_AS(view, dt, g)
EVERY_DTYPE(DEFINE_VIEW, view, VIEW_ROWS, VIEW_COLS)

/* A grid over the whole capacity of the row-major tile that t points at. */
#define TILE_GRID(dt, t) dense_grid(DTYPE_##dt, (t)->data, PTO_ROWS(t), PTO_COLS(t))

/* A number as the scalar argument for a dtype. */
#define SCALAR(dt, s) ((scalar_##dt)(s))
#define DEFINE_SCALAR(unused, name, id, type, bits, class, compute, ...)                           \
    typedef pto_##compute scalar_##name;
PTO_ARITHMETIC_TABLE_(DEFINE_SCALAR, ~)

/* The runs from 0 to SHAPES - 1 have empty shapes, tails of each length up to a vector's, and last
 * a shape that fills a view. */
enum { SHAPES = 70 };

#define EACH_SHAPE(run) for (int run = 0; run < SHAPES; run++)

static inline int64_t rows_of_run(int run)
{
    return run == SHAPES - 1 ? VIEW_ROWS
           : run % 16 == 5   ? random_between(8, VIEW_ROWS)
           : run == 2        ? 0
                             : 1 + run % 2;
}

static inline int64_t cols_of_run(int run)
{
    return run == SHAPES - 1 ? VIEW_COLS : run < 34 ? run : run % 4 ? run : run + 64;
}

#endif
