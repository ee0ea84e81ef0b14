/* The partial ops, whose sources differ in region. */
#include "../support/views.h"

#include <pto/tpartadd.h>
#include <pto/tpartargmax.h>
#include <pto/tpartargmin.h>
#include <pto/tpartmax.h>
#include <pto/tpartmin.h>
#include <pto/tpartmul.h>

/* The loops are those of pto_tadd and its siblings, whose own tests have every dtype. */
#define SAMPLE(X, ...) X(i16, __VA_ARGS__) X(f32, __VA_ARGS__)

typedef struct {
    grid dst, a, b;
} tiles;

/* One source has the run's shape, and the other a random part of it, or all. */
static tiles tiles_of_run(enum dtype dt, int run)
{
    const int64_t rows = rows_of_run(run), cols = cols_of_run(run);
    const grid whole = random_grid(0, dt, rows, cols, run),
               part = random_grid(1, dt, run % 5 ? random_between(rows / 2, rows) : rows,
                                  run % 7 ? random_between(0, cols) : cols, run);
    const bool swap = random_bits() % 2;
    return (tiles){random_grid(2, dt, rows, cols, run), swap ? part : whole, swap ? whole : part};
}

static bool has(const grid *g, int64_t r, int64_t c)
{
    return r < g->rows && c < g->cols;
}

enum { ADD, MULTIPLY, LARGER, SMALLER };

#define COMBINE(dt, ...)                                                                           \
    view_##dt *const dst = VIEW(dt, &t->dst), *const a = VIEW(dt, &t->a),                          \
                     *const b = VIEW(dt, &t->b);                                                   \
    switch (op) {                                                                                  \
    case ADD: pto_tpartadd(dst, a, b); break;                                                      \
    case MULTIPLY: pto_tpartmul(dst, a, b); break;                                                 \
    case LARGER: pto_tpartmax(dst, a, b); break;                                                   \
    default: pto_tpartmin(dst, a, b);                                                              \
    }
PER_DTYPE(combine, SAMPLE, (const tiles *t, int op), COMBINE);

static any_number combined(enum dtype dt, int op, any_number a, any_number b)
{
    if (op >= LARGER)
        return isnan(a) || (op == LARGER ? a > b : a < b) ? a : b;
    const any_number exact = op == ADD ? a + b : a * b;
    return is_float(dt) ? (float)exact : wrapped(dt, (any_integer)exact);
}

DTYPE_TEST(tpartadd, and_its_siblings_copy_what_one_source_lacks, SAMPLE)
{
    EACH_SHAPE (run)
        for (int op = ADD; op <= SMALLER; op++) {
            const tiles t = tiles_of_run(dt, run);
            combine[dt](&t, op);
            EXPECT_INTACT(&t.dst);
            EACH_PLACE (t.dst, r, c) {
                if (has(&t.a, r, c) && has(&t.b, r, c)) {
                    const any_number got = at(&t.dst, r, c),
                                     want = combined(dt, op, at(&t.a, r, c), at(&t.b, r, c));
                    EXPECT_AT(r, c, got == want || same_number(got, want));
                } else {
                    EXPECT_AT(r, c, same_bits(&t.dst, r, c, has(&t.a, r, c) ? &t.a : &t.b, r, c));
                }
            }
        }
}

Test(tpartadd, grows_the_smaller_source_in_place)
{
    const PTO_TILE(i32, 2, 3) a = {{{1, 2, 3}, {4, 5, 6}}};
    const int32_t expected[2][3] = {{11, 22, 3}, {4, 5, 6}};
    PTO_TILE_DYN(i32, 2, 3) sum = {.data = {{10, 20, 30}, {40, 50, 60}}};
    pto_set_valid(&sum, 1, 2);
    pto_tpartadd(&sum, &sum, &a);
    cr_assert(pto_valid_rows(&sum) == 2 && pto_valid_cols(&sum) == 3);
    cr_assert(memcmp(sum.data, expected, sizeof expected) == 0);
}

/* Each width of value, each class, and indices that are narrower, as wide and wider. */
#define CHOSEN(X, ...)                                                                             \
    X(u8, __VA_ARGS__) X(f16, __VA_ARGS__) X(i32, __VA_ARGS__) X(f64, __VA_ARGS__)
#define INDEX_OF_u8 i64
#define INDEX_OF_f16 u8
#define INDEX_OF_i32 i32
#define INDEX_OF_f64 u16
#define INDEX_ENTRY(dt, ...) [dt] = INDEX_OF_##dt,
static const enum dtype index_dtype[DTYPE_COUNT] = {CHOSEN(INDEX_ENTRY, ~)};

#define CHOOSE(dt, ...) CHOOSE_WITH(dt, INDEX_OF_##dt)
#define CHOOSE_WITH(dt, xt)                                                                        \
    if (largest)                                                                                   \
        pto_tpartargmax(VIEW(dt, &t->dst), VIEW(dt, &t->a), VIEW(dt, &t->b), VIEW(xt, &x->dst),    \
                        VIEW(xt, &x->a), VIEW(xt, &x->b));                                         \
    else                                                                                           \
        pto_tpartargmin(VIEW(dt, &t->dst), VIEW(dt, &t->a), VIEW(dt, &t->b), VIEW(xt, &x->dst),    \
                        VIEW(xt, &x->a), VIEW(xt, &x->b))
PER_DTYPE(choose, CHOSEN, (const tiles *t, const tiles *x, bool largest), CHOOSE);

static bool takes_b(const tiles *t, bool largest, int64_t r, int64_t c)
{
    if (!has(&t->a, r, c) || !has(&t->b, r, c))
        return has(&t->b, r, c);
    const any_number a = at(&t->a, r, c), b = at(&t->b, r, c);
    return !isnan(a) && (isnan(b) || (largest ? b > a : b < a));
}

DTYPE_TEST(tpartargmax, and_tpartargmin_let_nan_win_and_give_ties_to_a, CHOSEN)
{
    static uint64_t memory[VIEW_ROWS * VIEW_COLS];
    EACH_SHAPE (run) {
        const enum dtype xt = index_dtype[dt];
        const bool largest = random_bits() % 2;
        const tiles t = tiles_of_run(dt, run),
                    x = {random_bits_grid(3, xt, t.dst.rows, t.dst.cols, run),
                         random_bits_grid(4, xt, t.a.rows, t.a.cols, run),
                         dense_grid(xt, memory, t.b.rows, t.b.cols)};
        fill_random(memory, sizeof memory);
        EACH_PLACE (t.a, r, c)
            if (has(&t.b, r, c) && random_bits() % 4 == 0)
                set(&t.a, r, c, at(&t.b, r, c));
        choose[dt](&t, &x, largest);
        EXPECT_INTACT(&t.dst);
        EXPECT_INTACT(&x.dst);
        EACH_PLACE (t.dst, r, c) {
            const bool b = takes_b(&t, largest, r, c);
            EXPECT_AT(r, c,
                      same_bits(&t.dst, r, c, b ? &t.b : &t.a, r, c) &&
                          same_bits(&x.dst, r, c, b ? &x.b : &x.a, r, c));
        }
    }
}

Test(tpartargmax, keeps_a_running_best_in_place)
{
    const PTO_TILE(f32, 1, 4) next = {{{5, -0.0F, -NAN, 1}}};
    const PTO_TILE(i32, 1, 4) places = {{{10, 11, 12, 13}}};
    const int32_t expected[] = {10, 1, 12, 3};
    PTO_TILE(f32, 1, 4) best = {{{4, 0, INFINITY, 2}}};
    PTO_TILE(i32, 1, 4) where = {{{0, 1, 2, 3}}};
    pto_tpartargmax(&best, &best, &next, &where, &where, &places);
    cr_assert(memcmp(where.data, expected, sizeof expected) == 0);
    cr_assert(best.data[0][0] == 5 && isnan(best.data[0][2]) && best.data[0][3] == 2);
}
