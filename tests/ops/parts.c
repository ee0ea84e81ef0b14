/* Extract, insert, subview, reshape and concat. */
#include "../support/views.h"

#include <pto/pto.h>

/* The part of `a` at (top, left) is extracted into `piece`. dst becomes a, with that part also
 * inserted at (down, right). */
typedef struct {
    grid a, piece, dst;
    int64_t top, left, down, right;
} part_move;

static void check_moved(const part_move *m)
{
    EXPECT_INTACT(&m->dst);
    EXPECT_INTACT(&m->piece);
    EACH_PLACE (m->piece, r, c)
        EXPECT_AT(r, c, same_bits(&m->piece, r, c, &m->a, m->top + r, m->left + c));
    EACH_PLACE (m->dst, r, c) {
        const int64_t row = r - m->down, col = c - m->right;
        const bool inside = row >= 0 && row < m->piece.rows && col >= 0 && col < m->piece.cols;
        EXPECT_AT(r, c,
                  inside ? same_bits(&m->dst, r, c, &m->piece, row, col)
                         : same_bits(&m->dst, r, c, &m->a, r, c));
    }
}

static void check_part_moves(void (*move)(const part_move *), enum dtype dt)
{
    EACH_SHAPE (run) {
        const int64_t rows = rows_of_run(run), cols = cols_of_run(run);
        part_move m;
        m.a = random_bits_grid(0, dt, VIEW_ROWS, VIEW_COLS, run);
        m.piece = random_bits_grid(1, dt, rows, cols, run);
        m.dst = random_bits_grid(2, dt, VIEW_ROWS, VIEW_COLS, run);
        m.top = random_between(0, VIEW_ROWS - rows);
        m.left = random_between(0, VIEW_COLS - cols);
        m.down = random_between(0, VIEW_ROWS - rows);
        m.right = random_between(0, VIEW_COLS - cols);
        move(&m);
        check_moved(&m);
    }
}

#define TEST_THROUGH(dt, layout)                                                                   \
    static void move_##dt##_##layout(const part_move *m)                                           \
    {                                                                                              \
        static PTO_TILE_EX(dt, VIEW_ROWS, VIEW_COLS, PTO_DYNAMIC | PTO_##layout) whole, part;      \
        pto_tmov(&whole, VIEW(dt, &m->a));                                                         \
        pto_textract(VIEW(dt, &m->piece), &whole, m->top, m->left);                                \
        pto_textract(&part, VIEW(dt, &m->a), m->top, m->left, m->piece.rows, m->piece.cols);       \
        pto_tinsert(&whole, &part, m->down, m->right);                                             \
        pto_textract(VIEW(dt, &m->dst), &whole, 0, 0);                                             \
    }                                                                                              \
    Test(textract, and_tinsert_move_##dt##_through_##layout)                                       \
    {                                                                                              \
        check_part_moves(move_##dt##_##layout, dt);                                                \
    }
TEST_THROUGH(f32, ROW_MAJOR)
TEST_THROUGH(f32, COL_MAJOR)
TEST_THROUGH(f32, BOXED)
TEST_THROUGH(i8, BOXED)

Test(tsubview, clips_or_takes_the_given_extents_even_from_itself)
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
        EXPECT_INTACT(&dst);
        for (int64_t k = 0; k < dst.rows * dst.cols; k++)
            EXPECT(byte_of(&dst, k) == byte_of(&a, k), "byte %d of run %d", (int)k, run);
    }
}

/* from_a and from_b hold the length of each row, or are null for whole rows. */
static void check_joined(const grid *dst, const grid *a, const grid *b, const grid *from_a,
                         const grid *from_b)
{
    EXPECT_INTACT(dst);
    EACH_PLACE (*dst, r, c) {
        const int64_t first = from_a ? (int64_t)at(from_a, r, 0) : a->cols,
                      second = from_b ? (int64_t)at(from_b, r, 0) : b->cols;
        EXPECT(c < first            ? same_bits(dst, r, c, a, r, c)
               : c < first + second ? same_bits(dst, r, c, b, r, c - first)
                                    : at(dst, r, c) == 0,
               "[%d][%d]", (int)r, (int)c);
    }
}

Test(tconcat, and_tconcat_idx_put_rows_side_by_side)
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
