/* Extract, insert, subview, reshape and concat. */
#include "../support/views.h"

#include <pto/pto.h>

/* A part goes from a view into a tile of each layout, and from there into another place of a view.
 */
#define THROUGH(dt, layout)                                                                        \
    Test(textract, and_tinsert_move_##dt##_through_##layout)                                       \
    {                                                                                              \
        static PTO_TILE_EX(dt, VIEW_ROWS, VIEW_COLS, PTO_DYNAMIC | PTO_##layout) whole_tile, part; \
        for (int run = 0; run < SHAPES; run++) {                                                   \
            const int64_t rows = rows_of_run(run), cols = cols_of_run(run);                        \
            const int64_t top = random_between(0, VIEW_ROWS - rows),                               \
                          left = random_between(0, VIEW_COLS - cols);                              \
            const int64_t down = random_between(0, VIEW_ROWS - rows),                              \
                          right = random_between(0, VIEW_COLS - cols);                             \
            const grid a = grid_between(0, dt, VIEW_ROWS, VIEW_COLS, run, 0, 127),                 \
                       dst = copy_of(1, &a), piece = random_grid(2, dt, rows, cols, run);          \
            pto_tmov(&whole_tile, VIEW(dt, &a));                                                   \
            pto_textract(VIEW(dt, &piece), &whole_tile, top, left);                                \
            pto_textract(&part, VIEW(dt, &a), top, left, rows, cols);                              \
            pto_tinsert(&whole_tile, &part, down, right);                                          \
            pto_textract(VIEW(dt, &dst), &whole_tile, 0, 0);                                       \
            check_moved(&dst, &piece, &a, (int64_t[]){top, left}, (int64_t[]){down, right});       \
        }                                                                                          \
    }

static void check_moved(const grid *dst, const grid *piece, const grid *a, const int64_t *from,
                        const int64_t *to)
{
    cr_assert(is_intact(dst) && is_intact(piece));
    EACH_PLACE (*piece, r, c)
        EXPECT(same_bits(piece, r, c, a, from[0] + r, from[1] + c), "piece [%d][%d]", (int)r,
               (int)c);
    EACH_PLACE (*dst, r, c) {
        const bool inside =
            r >= to[0] && r < to[0] + piece->rows && c >= to[1] && c < to[1] + piece->cols;
        EXPECT(inside ? same_bits(dst, r, c, piece, r - to[0], c - to[1])
                      : same_bits(dst, r, c, a, r, c),
               "[%d][%d]", (int)r, (int)c);
    }
}

THROUGH(f32, ROW_MAJOR)
THROUGH(f32, COL_MAJOR)
THROUGH(f32, BOXED)
THROUGH(i8, BOXED)

Test(tsubview, clips_or_takes_the_extents_and_can_narrow_itself)
{
    PTO_TILE_DYN(i32, 4, 8) t;
    PTO_VIEW(i32, 3, 3) v;
    pto_texpands(&t, 0, 4, 7);
    pto_tsubview(&v, &t, 2, 5);
    cr_assert(pto_valid_rows(&v) == 2 && pto_valid_cols(&v) == 2 &&
              &PTO_AT(&v, 1, 1) == &t.data[3][6]);
    pto_tsubview(&v, &v, 1, 0, 1, 2);
    cr_assert(pto_valid_rows(&v) == 1 && pto_valid_cols(&v) == 2 &&
              &PTO_AT(&v, 0, 0) == &t.data[3][5]);
    pto_tsubview(&v, &t, INT64_MAX, 0);
    cr_assert(pto_valid_rows(&v) == 0 && pto_valid_cols(&v) == 3);
}

static char byte_of(const grid *g, int64_t index)
{
    const int64_t row_bytes = g->cols * size_of(g->dt);
    return place_in(g, index / row_bytes, 0)[index % row_bytes];
}

Test(treshape, keeps_the_bytes_in_order)
{
    for (int run = 0; run < 200; run++) {
        const int64_t down = random_between(0, 9), across = random_between(1, 9),
                      other = random_between(1, 3);
        const grid a = random_grid(0, f32, down, across * other, run),
                   dst = random_grid(1, u8, 2 * across, 2 * down * other, run / 3);
        pto_treshape(VIEW(u8, &dst), VIEW(f32, &a));
        cr_assert(is_intact(&dst));
        for (int64_t k = 0; k < dst.rows * dst.cols; k++)
            EXPECT(byte_of(&dst, k) == byte_of(&a, k), "byte %d of run %d", (int)k, run);
    }
}

static void check_joined(const grid *dst, const grid *a, const grid *b, const grid *from_a,
                         const grid *from_b)
{
    cr_assert(is_intact(dst));
    EACH_PLACE (*dst, r, c) {
        const int64_t first = from_a ? (int64_t)at(from_a, r, 0) : a->cols,
                      second = from_b ? (int64_t)at(from_b, r, 0) : b->cols;
        EXPECT(c < first            ? same_bits(dst, r, c, a, r, c)
               : c < first + second ? same_bits(dst, r, c, b, r, c - first)
                                    : at(dst, r, c) == 0,
               "[%d][%d]", (int)r, (int)c);
    }
}

Test(tconcat, joins_whole_rows_or_their_lengths)
{
    for (int run = 0; run < SHAPES; run++) {
        const int64_t rows = rows_of_run(run), cols = cols_of_run(run),
                      first = random_between(0, cols);
        const grid a = random_grid(0, f16, rows, first, run),
                   b = random_grid(1, f16, rows, cols - first, run),
                   dst = random_grid(2, f16, rows, cols, run);
        const grid from_a = grid_between(3, i32, rows, 1, run, 0, (int)a.cols),
                   from_b = grid_between(4, i64, rows, 1, run, 0, (int)b.cols);
        pto_tconcat(VIEW(f16, &dst), VIEW(f16, &a), VIEW(f16, &b));
        check_joined(&dst, &a, &b, NULL, NULL);
        pto_tconcat_idx(VIEW(f16, &dst), VIEW(f16, &a), VIEW(f16, &b), VIEW(i32, &from_a),
                        VIEW(i64, &from_b));
        check_joined(&dst, &a, &b, &from_a, &from_b);
    }
}
