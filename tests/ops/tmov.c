#include "../support/views.h"

#include <pto/tmov.h>

enum { R = 37, C = 70 };

/* A tile's whole storage must hold src, or its transpose if the tile is column-major, and canaries
 * around that. */
static void check_storage(grid storage, const grid *src, bool column_major)
{
    EXPECT(canary_outside(storage.data, (size_t)size_of(src->dt), storage.rows, storage.cols,
                          column_major ? src->cols : src->rows,
                          column_major ? src->rows : src->cols),
           "written outside the region");
    EACH_PLACE (*src, r, c)
        EXPECT_AT(r, c, same_bits(&storage, column_major ? c : r, column_major ? r : c, src, r, c));
}

/* Row-major to column-major to boxed and back, between tiles of different capacities. */
#define MOVE_THROUGH_LAYOUTS(dt, ...)                                                              \
    static PTO_TILE_DYN(dt, R, C) first, last;                                                     \
    static PTO_TILE_EX(dt, R + 1, C + 2, PTO_DYNAMIC | PTO_COL_MAJOR) columns;                     \
    static PTO_TILE_EX(dt, R, C, PTO_DYNAMIC | PTO_COL_MAJOR | PTO_LEFT) left;                     \
    static PTO_TILE_EX(dt, R + 2, C + 1, PTO_DYNAMIC | PTO_BOXED | PTO_MAT) boxed;                 \
    static PTO_TILE_EX(dt, R, C, PTO_DYNAMIC | PTO_BOXED | PTO_RIGHT) right;                       \
    const grid src = random_region(TILE_GRID(dt, &first), rows, cols);                             \
    memset(&last, CANARY, sizeof last);                                                            \
    memset(&columns, CANARY, sizeof columns);                                                      \
    pto_set_valid(&first, rows, cols);                                                             \
    pto_tmov(&columns, &first);                                                                    \
    check_storage(dense_grid(dt, columns.data, C + 2, R + 1), &src, true);                         \
    pto_tmov(&left, &columns);                                                                     \
    pto_tmov(&boxed, &left);                                                                       \
    pto_tmov(&right, &boxed);                                                                      \
    pto_tmov(&columns, &right);                                                                    \
    pto_tmov(&last, &columns);                                                                     \
    check_storage(TILE_GRID(dt, &last), &src, false)

/* Fills a tile's storage with random bits, and gives its first rows and columns. */
static grid random_region(grid storage, int64_t rows, int64_t cols)
{
    fill_random(storage.data, (size_t)(storage.rows * storage.step));
    storage.rows = rows;
    storage.cols = cols;
    return storage;
}

PER_DTYPE(move_through_layouts, WIDTHS, (int64_t rows, int64_t cols), MOVE_THROUGH_LAYOUTS);

DTYPE_TEST(tmov, keeps_the_elements_through_every_layout, WIDTHS)
{
    move_through_layouts[dt](R, C);
    for (int run = 1; run < 60; run++) {
        const int64_t rows = random_between(0, R);
        move_through_layouts[dt](rows, random_between(0, C));
    }
}

Test(tmov, leaves_a_tile_moved_onto_itself)
{
    PTO_TILE(i32, 3, 19) t, was;
    fill_random(t.data, sizeof t.data);
    was = t;
    pto_tmov(&t, &t);
    cr_assert(!memcmp(t.data, was.data, sizeof t.data));
}
