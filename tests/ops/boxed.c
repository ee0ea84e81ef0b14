/* Every way into and out of a boxed tile whose rows are interleaved in k-groups. */
#include "../support/views.h"

#include <pto/textract.h>
#include <pto/tinsert.h>
#include <pto/tload.h>
#include <pto/tmov.h>
#include <pto/tstore.h>

enum { R = 20, C = VIEW_COLS };

#define IN_K_GROUPS(X, ...) X(i8, __VA_ARGS__) X(bf16, __VA_ARGS__)

typedef struct {
    grid from, stored, moved, turned, piece, patched;
    int64_t top, left;
} trip;

static pto_layout turned_layout(const grid *g)
{
    return pto_strided(2, (const int64_t[]){g->cols, g->rows},
                       (const int64_t[]){1, g->step / size_of(g->dt)});
}

/* `turned` is the transpose of `from`. It is stored from one tile, and loaded into the other. */
#define TRIP(dt, ...)                                                                              \
    static PTO_TILE_EX(dt, R, C, PTO_DYNAMIC | PTO_BOXED) first;                                   \
    static PTO_TILE_EX(dt, R + 4, C + 3, PTO_DYNAMIC | PTO_BOXED | PTO_RIGHT) second;              \
    const pto_layout in = layout_of(&t->from), out = layout_of(&t->stored),                        \
                     turned = turned_layout(&t->turned);                                           \
    pto_tload(&first, ELEMENTS(dt, &t->from), &in, 0, 0);                                          \
    pto_tstore(ELEMENTS(dt, &t->turned), &turned, &first, 0, 0);                                   \
    pto_tload(&second, ELEMENTS(dt, &t->turned), &turned, 0, 0);                                   \
    pto_tstore(ELEMENTS(dt, &t->stored), &out, &second, 0, 0);                                     \
    memset(&second, 0, sizeof second);                                                             \
    pto_tmov(&second, &first);                                                                     \
    pto_tmov(VIEW(dt, &t->moved), &second);                                                        \
    pto_tinsert(&first, VIEW(dt, &t->piece), t->top, t->left);                                     \
    pto_textract(VIEW(dt, &t->patched), &first, 0, 0)

PER_DTYPE(make_trip, IN_K_GROUPS, (const trip *t), TRIP);

DTYPE_TEST(boxed, keeps_its_elements, IN_K_GROUPS)
{
    EACH_SHAPE (run) {
        static uint16_t turned[VIEW_ROWS * C];
        const int64_t rows = run == SHAPES - 1 ? VIEW_ROWS : run % (VIEW_ROWS + 1),
                      cols = cols_of_run(run);
        trip t = {.top = random_between(0, rows), .left = random_between(0, cols)};
        t.from = random_bits_grid(0, dt, rows, cols, run);
        t.stored = random_bits_grid(1, dt, rows, cols, run);
        t.moved = random_bits_grid(2, dt, rows, cols, run);
        t.patched = random_bits_grid(3, dt, rows, cols, run);
        const int64_t height = random_between(0, rows - t.top);
        t.piece = random_bits_grid(4, dt, height, random_between(0, cols - t.left), run);
        t.turned = dense_grid(dt, turned, cols, rows);
        make_trip[dt](&t);
        EXPECT(is_intact(&t.stored) && is_intact(&t.moved) && is_intact(&t.patched),
               "written outside");
        EACH_PLACE (t.from, r, c) {
            const bool in_piece =
                r >= t.top && r - t.top < t.piece.rows && c >= t.left && c - t.left < t.piece.cols;
            EXPECT_AT(r, c, same_bits(&t.turned, c, r, &t.from, r, c));
            EXPECT_AT(r, c, same_bits(&t.stored, r, c, &t.from, r, c));
            EXPECT_AT(r, c, same_bits(&t.moved, r, c, &t.from, r, c));
            EXPECT_AT(r, c,
                      in_piece ? same_bits(&t.patched, r, c, &t.piece, r - t.top, c - t.left)
                               : same_bits(&t.patched, r, c, &t.from, r, c));
        }
    }
}
