/* Top-k, sorting, merging and histograms, against insertion sorts and plain counts. */
#include "../support/formulas.h"
#include "../support/views.h"

#include <pto/thistogram.h>
#include <pto/tmrgsort.h>
#include <pto/tsort32.h>
#include <pto/ttopk.h>

enum { LONGEST = 400 };

/* The dtypes of records. */
#define RECORD_DTYPES(X, ...) X(f16, __VA_ARGS__) X(bf16, __VA_ARGS__) X(f32, __VA_ARGS__)

EVERY_ARITHMETIC(DEFINE_VIEW, long_view, VIEW_ROWS, 4 * LONGEST)
#define LONG_VIEW(dt, g) VIEW_AS(long_view, dt, g)

/* By turns: edge cases and any bits, few values and so many ties, and rows that rise. */
static grid values_of_run(int slot, enum dtype dt, int64_t rows, int64_t cols, int run)
{
    const int turn = run / 3 % 4;
    const grid a = turn == 0   ? random_grid(slot, dt, rows, cols, run)
                   : turn == 1 ? random_bits_grid(slot, dt, rows, cols, run)
                               : grid_between(slot, dt, rows, cols, run, 0, 5);
    EACH_PLACE (a, r, c)
        if (turn == 3)
            set(&a, r, c, c < 120 ? c : 120);
    return a;
}

/* Lists `count` columns of a row from `first` in sorted order. `ties` ranks equal values, if it is
 * not null, and then their columns do. */
static void sort_by_hand(int64_t *order, const grid *a, const grid *ties, int64_t row,
                         int64_t first, int64_t count)
{
    any_number value[LONGEST];
    int64_t tie[LONGEST];
    for (int64_t k = 0; k < count; k++) {
        int64_t place = k;
        value[k] = at(a, row, first + k);
        tie[k] = ties ? (int64_t)at(ties, row % ties->rows, first + k) : 0;
        for (; place > 0 && sorts_before(value[k], tie[k], value[order[place - 1] - first],
                                         tie[order[place - 1] - first]);
             place--)
            order[place] = order[place - 1];
        order[place] = first + k;
    }
}

#define TOP(dt, ...)                                                                               \
    pto_ttopk_with(variant, LONG_VIEW(dt, values), LONG_VIEW(i32, indices), LONG_VIEW(dt, a))
PER_DTYPE(top, EVERY_ARITHMETIC,
          (int variant, const grid *values, const grid *indices, const grid *a), TOP);

DTYPE_TEST(ttopk, gives_the_start_of_a_stable_sort, EVERY_ARITHMETIC)
{
    int64_t order[LONGEST];
    EACH_SHAPE (run) {
        const int64_t cols = run % 5 == 4 ? random_between(260, LONGEST) : cols_of_run(run),
                      k = run % 7 == 0 ? cols : random_between(0, cols < 45 ? cols : 45);
        const grid a = values_of_run(0, dt, rows_of_run(run), cols, run),
                   values = random_grid(1, dt, a.rows, k, run),
                   indices = random_grid(2, i32, a.rows, k, run);
        top[dt](run % 3 ? PTO_TTOPK_HEAP : PTO_TTOPK_LIST, &values, &indices, &a);
        EXPECT_INTACT(&values);
        EXPECT_INTACT(&indices);
        EACH_PLACE (values, r, c) {
            if (c == 0)
                sort_by_hand(order, &a, NULL, r, 0, cols);
            EXPECT_AT(r, c,
                      at(&indices, r, c) == order[c] && same_bits(&values, r, c, &a, r, order[c]));
        }
    }
}

/* NumPy's stable ascending argsort of these is 2 3 4 0 1 5. Descending, each tie keeps its order.
 */
Test(ttopk, and_tsort32_put_a_negative_nan_above_infinity)
{
    const PTO_TILE(f32, 1, 6) a = {{{2, -NAN, -INFINITY, 0.0F, -0.0F, NAN}}};
    const PTO_TILE(u32, 1, 6) columns = {{{0, 1, 2, 3, 4, 5}}};
    const uint32_t expected[] = {1, 5, 0, 3, 4, 2};
    PTO_TILE_DYN(f32, 2, 13) values, records;
    PTO_TILE_DYN(u32, 3, 7) indices;
    pto_ttopk(&values, &indices, &a, 6);
    pto_tsort32(&records, &a, &columns);
    cr_assert(signbit(a.data[0][1]) && pto_valid_rows(&values) == 1 &&
              pto_valid_cols(&values) == 6);
    cr_assert(pto_valid_cols(&indices) == 6 && pto_valid_cols(&records) == 12);
    for (int k = 0; k < 6; k++) {
        cr_assert(indices.data[0][k] == expected[k]);
        cr_assert(memcmp(&values.data[0][k], &a.data[0][expected[k]], 4) == 0);
        cr_assert(memcmp(&records.data[0][2 * k + 1], &expected[k], 4) == 0);
    }
}

Test(ttopk, takes_more_columns_than_16_bits_count)
{
    static PTO_TILE(i8, 1, 70001) a;
    PTO_TILE(i8, 1, 3) values;
    PTO_TILE(u32, 1, 3) indices;
    a.data[0][70000] = a.data[0][66000] = 7;
    pto_ttopk(&values, &indices, &a);
    cr_assert(indices.data[0][0] == 66000 && indices.data[0][1] == 70000 &&
              indices.data[0][2] == 0);
    cr_assert(values.data[0][1] == 7 && values.data[0][2] == 0);
}

static int64_t record_cols(enum dtype dt)
{
    return 8 / size_of(dt);
}

static char *record_in(const grid *g, int64_t row, int64_t k)
{
    return place_in(g, row, k * record_cols(g->dt));
}

static void make_record(char *record, const grid *a, int64_t row, int64_t col, uint32_t index)
{
    memset(record, 0, 4);
    memcpy(record, place_in(a, row, col), (size_t)size_of(a->dt));
    memcpy(record + 4, &index, 4);
}

#define SORT(dt, ...) pto_tsort32(LONG_VIEW(dt, dst), LONG_VIEW(dt, a), LONG_VIEW(u32, x))
PER_DTYPE(sort, RECORD_DTYPES, (const grid *dst, const grid *a, const grid *x), SORT);

DTYPE_TEST(tsort32, sorts_each_block_by_value_and_then_index, RECORD_DTYPES)
{
    int64_t order[32];
    char record[8];
    EACH_SHAPE (run) {
        const grid a = values_of_run(0, dt, rows_of_run(run), cols_of_run(run), run),
                   x = run % 4 == 3 ? grid_between(1, u32, a.rows, a.cols, run, 0, 3)
                                    : random_grid(1, u32, run % 4 ? 1 : a.rows, a.cols, run),
                   dst = random_grid(2, dt, a.rows, a.cols * record_cols(dt), run);
        sort[dt](&dst, &a, &x);
        EXPECT_INTACT(&dst);
        EACH_PLACE (a, r, c) {
            if (c % 32 == 0)
                sort_by_hand(order, &a, &x, r, c, a.cols - c < 32 ? a.cols - c : 32);
            make_record(record, &a, r, order[c % 32], (uint32_t)at(&x, r % x.rows, order[c % 32]));
            EXPECT_AT(r, c, memcmp(record, record_in(&dst, r, c), 8) == 0);
        }
    }
}

/* Writes some columns of a as sorted records. Their indices fall, so that only a stable merge, and
 * none that looks at indices, gives the order of the columns. */
static void write_sorted(char *records, const grid *a, int64_t row, int64_t first, int64_t count)
{
    int64_t order[LONGEST];
    sort_by_hand(order, a, NULL, row, first, count);
    for (int64_t k = 0; k < count; k++)
        make_record(records + 8 * k, a, row, order[k], ~(uint32_t)order[k]);
}

static void write_runs(const grid *records, const grid *a, int64_t length)
{
    EACH_PLACE (*a, r, c)
        if (c % length == 0)
            write_sorted(record_in(records, r, c), a, r, c,
                         a->cols - c < length ? a->cols - c : length);
}

#define MERGE(dt, ...) pto_tmrgsort(LONG_VIEW(dt, dst), LONG_VIEW(dt, a), run_cols)
PER_DTYPE(merge, RECORD_DTYPES, (const grid *dst, const grid *a, int64_t run_cols), MERGE);

DTYPE_TEST(tmrgsort, merges_four_runs_stably, RECORD_DTYPES)
{
    EACH_SHAPE (run) {
        const int64_t rows = run % 3, count = random_between(0, 300),
                      length = run % 2 ? 32 : random_between(1, 90), cols = count * record_cols(dt);
        const grid values = values_of_run(0, dt, rows, count, run),
                   a = random_grid(1, dt, rows, cols, run / 2),
                   dst = random_grid(2, dt, rows, cols, run / 2),
                   want = random_grid(3, dt, rows, cols, run);
        write_runs(&a, &values, length);
        write_runs(&want, &values, 4 * length);
        merge[dt](&dst, &a, length * record_cols(dt));
        EXPECT_INTACT(&dst);
        EACH_PLACE (dst, r, c)
            EXPECT_AT(r, c, same_bits(&dst, r, c, &want, r, c));
    }
}

typedef struct {
    grid dst, counts, list[4];
    int ways;
    bool stop;
} merging;

#define LIST(dt, k) LONG_VIEW(dt, &m->list[k])
#define MERGE_LISTS(dt, ...)                                                                       \
    long_view_##dt *const dst = LONG_VIEW(dt, &m->dst);                                            \
    long_view_i32 *const counts = LONG_VIEW(i32, &m->counts);                                      \
    if (m->ways == 2)                                                                              \
        pto_tmrgsort2(dst, counts, LIST(dt, 0), LIST(dt, 1), m->stop);                             \
    else if (m->ways == 3)                                                                         \
        pto_tmrgsort3(dst, counts, LIST(dt, 0), LIST(dt, 1), LIST(dt, 2), m->stop);                \
    else                                                                                           \
        pto_tmrgsort4(dst, counts, LIST(dt, 0), LIST(dt, 1), LIST(dt, 2), LIST(dt, 3), m->stop)
#define LIST_DTYPES(X, ...) X(f16, __VA_ARGS__) X(f32, __VA_ARGS__)
PER_DTYPE(merge_lists, LIST_DTYPES, (const merging *m), MERGE_LISTS);

/* The list whose next record comes first, or -1 once the merge is over. */
static int next_list(const merging *m, const int64_t *taken)
{
    const int64_t width = record_cols(m->dst.dt);
    int best = -1;
    for (int k = 0; k < m->ways; k++) {
        if (taken[k] * width == m->list[k].cols && m->stop)
            return -1;
        if (taken[k] * width < m->list[k].cols &&
            (best < 0 || sorts_before(at(&m->list[k], 0, taken[k] * width), k,
                                      at(&m->list[best], 0, taken[best] * width), best)))
            best = k;
    }
    return best;
}

DTYPE_TEST(tmrgsort2, and_3_and_4_merge_until_all_or_any_list_ends, LIST_DTYPES)
{
    static const char zeros[8];
    for (int run = 0; run < 200; run++) {
        int32_t counts[4];
        int64_t taken[4] = {0}, total = 0;
        merging m = {.ways = 2 + run % 3, .stop = run % 2};
        for (int k = 0; k < m.ways; k++) {
            const int64_t length = random_between(0, run % 5 ? 70 : 3);
            const grid values = values_of_run(4, dt, 1, length, run);
            m.list[k] = random_grid(k, dt, 1, length * record_cols(dt), run / 2);
            write_sorted(m.list[k].data, &values, 0, 0, length);
            total += length;
        }
        m.dst = random_grid(4, dt, 1, total * record_cols(dt), run / 2);
        m.counts = dense_grid(i32, counts, 1, m.ways);
        merge_lists[dt](&m);
        EXPECT_INTACT(&m.dst);
        for (int64_t c = 0; c < total; c++) {
            const int k = next_list(&m, taken);
            EXPECT_AT(0, c,
                      memcmp(record_in(&m.dst, 0, c),
                             k < 0 ? zeros : record_in(&m.list[k], 0, taken[k]++), 8) == 0);
        }
        for (int k = 0; k < m.ways; k++)
            EXPECT_AT(0, k, counts[k] == taken[k]);
    }
}

#define DIGIT_DTYPES(X, ...) X(u16, __VA_ARGS__) X(u32, __VA_ARGS__)
#define COUNT(dt, ...) pto_thistogram(LONG_VIEW(u32, dst), LONG_VIEW(dt, a), VIEW(u8, x), byte)
PER_DTYPE(count_bytes, DIGIT_DTYPES, (const grid *dst, const grid *a, const grid *x, int byte),
          COUNT);

static uint32_t count_by_hand(const grid *a, const grid *x, int byte, int64_t row, uint32_t most)
{
    uint32_t total = 0;
    for (int64_t c = 0; c < a->cols; c++) {
        const uint32_t v = (uint32_t)at(a, row, c);
        bool counts = (v >> 8 * byte & 255) <= most;
        for (int higher = size_of(a->dt) - 1, k = 0; higher > byte; higher--, k++)
            counts &= (v >> 8 * higher & 255) == at(x, row, k);
        total += counts;
    }
    return total;
}

DTYPE_TEST(thistogram, totals_the_elements_with_the_higher_bytes, DIGIT_DTYPES)
{
    EACH_SHAPE (run) {
        const int size = size_of(dt), byte = (int)random_between(0, size - 1);
        const grid a = random_bits_grid(0, dt, run % 3, cols_of_run(run), run / 3),
                   x = random_grid(1, u8, a.rows, size - 1 - byte + run % 2, run / 3),
                   dst = random_grid(2, u32, a.rows, 256, run / 3);
        /* Most elements get each higher byte, so that many match in all or in all but one. */
        EACH_PLACE (a, r, c)
            for (int higher = size - 1, k = 0; higher > byte; higher--, k++)
                if (random_bits() % 4)
                    set(&a, r, c,
                        ((uint32_t)at(&a, r, c) & ~(255U << 8 * higher)) | (uint32_t)at(&x, r, k)
                                                                               << 8 * higher);
        count_bytes[dt](&dst, &a, &x, byte);
        EXPECT_INTACT(&dst);
        EACH_PLACE (dst, r, c)
            EXPECT_AT(r, c, at(&dst, r, c) == count_by_hand(&a, &x, byte, r, (uint32_t)c));
    }
}
