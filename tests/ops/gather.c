/* Gathers and scatters, between tiles and with tensors. */
#include "../support/views.h"

#include <pto/pto.h>

/* What the mode `range` makes of an index, or -1 if that names no element. */
static int64_t ranged(any_number index, int64_t limit, int range)
{
    if (index >= 0 && index < limit)
        return (int64_t)index;
    if (range == PTO_RANGE_WRAP)
        return (int64_t)(((any_integer)index % limit + limit) % limit);
    return range != PTO_RANGE_CLAMP ? -1 : index < 0 ? 0 : limit - 1;
}

/* Each mode in turn. `lenient` is PTO_RANGE_ZERO for a gather, and PTO_RANGE_SKIP for a scatter. */
static int range_of_run(int run, int lenient)
{
    return run % 4 == 3 ? lenient : PTO_RANGE_CHECK + run % 4;
}

/* Some are out of range, unless the run checks them. */
static grid indices_for(enum dtype dt, int64_t rows, int64_t cols, int run, int64_t limit)
{
    const grid x = grid_between(1, dt, rows, cols, run, 0, (int)limit - 1);
    EACH_PLACE (x, r, c)
        if (run % 4 && random_bits() % 4 == 0)
            set(&x, r, c, random_bits() % 2 ? random_number(dt) : (any_number)limit);
    return x;
}

/* Splits an index into a row of `pitch` elements and a column, and says whether g has that place.
 */
static bool lands(const grid *g, int64_t index, int64_t pitch, int64_t *row, int64_t *col)
{
    *row = index / pitch;
    *col = index % pitch;
    return index >= 0 && *row < g->rows && *col < g->cols;
}

static void check_gathered(const grid *dst, const grid *table, const grid *x, int64_t limit,
                           int64_t pitch, int range)
{
    int64_t row = 0, col = 0;
    EXPECT_INTACT(dst);
    EACH_PLACE (*dst, r, c)
        EXPECT(lands(table, ranged(at(x, r, c), limit, range), pitch, &row, &col)
                   ? same_bits(dst, r, c, table, row, col)
                   : at(dst, r, c) == 0,
               "[%d][%d], range %d", (int)r, (int)c, range - PTO_RANGE_CHECK);
}

static void combine_into(const grid *want, int64_t row, int64_t col, int combine, any_number v)
{
    const any_number there = at(want, row, col);
    set(want, row, col,
        combine == PTO_SET ? v
        : combine == PTO_ADD
            ? (is_float(want->dt) ? (double)there + (double)v
                                  : wrapped(want->dt, (any_integer)there + (any_integer)v))
        : (combine == PTO_MAX) == (v > there) ? v
                                              : there);
}

static void check_equal(const grid *got, const grid *want)
{
    EXPECT_INTACT(got);
    EACH_PLACE (*got, r, c)
        EXPECT_AT(r, c, same_number(at(got, r, c), at(want, r, c)));
}

static void scatter_by_hand(const grid *want, const grid *a, const grid *x, int64_t limit,
                            int64_t pitch, int range, int combine)
{
    int64_t row = 0, col = 0;
    EACH_PLACE (*a, r, c)
        if (lands(want, ranged(at(x, r, c), limit, range), pitch, &row, &col))
            combine_into(want, row, col, combine, at(a, r, c));
}

/* Finite numbers that use every bit, so that a value that loses any shows it. */
static grid values(int slot, enum dtype dt, int64_t rows, int64_t cols, int run)
{
    return is_float(dt) ? real_grid(slot, dt, rows, cols, run, 0.5, 4)
                        : random_bits_grid(slot, dt, rows, cols, run);
}

/* With PLAIN_CALL for `range`, it is the op without a mode. */
enum { PLAIN_CALL = 0 };
typedef void (*indexed_call)(const grid *dst, const grid *src, const grid *x, int range);

static void check_between_tiles(indexed_call gather, indexed_call scatter, enum dtype dt,
                                enum dtype index)
{
    enum { CAPACITY = VIEW_ROWS * VIEW_COLS };
    EACH_SHAPE (run) {
        const int in = range_of_run(run, PTO_RANGE_ZERO), out = range_of_run(run, PTO_RANGE_SKIP);
        const bool smaller = in == PTO_RANGE_ZERO, plain = run % 8 == 0;
        const grid table = values(0, dt, VIEW_ROWS - smaller, VIEW_COLS - 9 * smaller, run),
                   want = copy_of(3, &table);
        const grid x = indices_for(index, rows_of_run(run), cols_of_run(run), run, CAPACITY),
                   dst = random_grid(2, dt, x.rows, x.cols, run);
        gather(&dst, &table, &x, plain ? PLAIN_CALL : in);
        check_gathered(&dst, &table, &x, CAPACITY, VIEW_COLS, in);

        const grid a = random_grid(2, dt, x.rows, x.cols, run);
        scatter(&table, &a, &x, plain ? PLAIN_CALL : out);
        scatter_by_hand(&want, &a, &x, CAPACITY, VIEW_COLS, out, PTO_SET);
        check_equal(&table, &want);
    }
}

#define DEFINE_INDEXED(op, dt, index)                                                              \
    static void op##_##dt(const grid *dst, const grid *src, const grid *x, int range)              \
    {                                                                                              \
        if (range == PLAIN_CALL)                                                                   \
            pto_##op(VIEW(dt, dst), VIEW(dt, src), VIEW(index, x));                                \
        else                                                                                       \
            pto_##op##_mode(VIEW(dt, dst), VIEW(dt, src), VIEW(index, x), range);                  \
    }
#define TEST_BETWEEN_TILES(dt, index)                                                              \
    DEFINE_INDEXED(tgather, dt, index)                                                             \
    DEFINE_INDEXED(tscatter, dt, index)                                                            \
    Test(tgather, and_tscatter_move_##dt##_by_##index)                                             \
    {                                                                                              \
        check_between_tiles(tgather_##dt, tscatter_##dt, dt, index);                               \
    }
TEST_BETWEEN_TILES(i8, i32)
TEST_BETWEEN_TILES(f16, u32)
TEST_BETWEEN_TILES(f32, i32)
TEST_BETWEEN_TILES(u64, i64)

/* Adjacent rows are gathered from by vectors, and a power of two of them is wrapped by a mask. */
WIDTHS(DEFINE_VIEW, table, 4, 32)
#define FROM_ADJACENT_ROWS(dt, ...)                                                                \
    pto_tgather_mode(VIEW(dt, dst), VIEW_AS(table, dt, src), VIEW(i32, x), range)
PER_DTYPE(from_adjacent_rows, WIDTHS, (const grid *dst, const grid *src, const grid *x, int range),
          FROM_ADJACENT_ROWS);

DTYPE_TEST(tgather, ranges_the_indices_of_adjacent_rows, WIDTHS)
{
    static uint64_t memory[4 * 32];
    EACH_SHAPE (run) {
        const int range = range_of_run(run, PTO_RANGE_ZERO);
        const grid table = dense_grid(dt, memory, range == PTO_RANGE_ZERO ? 3 : 4, 32),
                   x = indices_for(i32, rows_of_run(run), 64 + run, run, 128),
                   dst = random_grid(2, dt, x.rows, x.cols, run);
        fill_random(memory, sizeof memory);
        from_adjacent_rows[dt](&dst, &table, &x, range);
        check_gathered(&dst, &table, &x, 128, 32, range);
    }
}

Test(tgather, counts_over_the_capacity_of_a_tile)
{
    PTO_TILE_DYN(i32, 3, 4) a;
    PTO_TILE(i32, 1, 2) x = {{{5, 0}}}, dst;
    pto_texpands(&a, 7, 2, 2);
    PTO_AT(&a, 1, 1) = 9;
    pto_tgather(&dst, &a, &x);
    cr_assert(dst.data[0][0] == 9 && dst.data[0][1] == 7);
}

/* Turns indices of rows into indices of each of their elements. */
static grid per_element(const grid *x, int64_t cols, const grid *table, int range)
{
    const grid all = random_grid(4, i64, x->rows * x->cols, cols, 0);
    EACH_PLACE (all, r, c) {
        const int64_t row = ranged(x->cols == 1 ? at(x, r, 0) : at(x, 0, r), table->rows, range);
        set(&all, r, c, row < 0 ? -1 : (any_number)(row * table->cols + c));
    }
    return all;
}

/* A gather from `table` into `tile`, or a scatter the other way. */
typedef struct {
    const grid *table, *tile, *x;
    bool scatters, by_rows;
    int range, combine;
} table_access;

static void check_with_tensor(void (*run_op)(table_access), enum dtype dt, enum dtype index,
                              int run)
{
    const int shape = run / 2, in = range_of_run(shape, PTO_RANGE_ZERO),
              out = range_of_run(shape, PTO_RANGE_SKIP),
              combine = PTO_SET + (int)random_between(0, 3);
    const int64_t rows = rows_of_run(shape), cols = cols_of_run(shape);
    const bool by_rows = run % 2, x_is_a_row = run % 3 == 0 && rows > 1;
    const grid table = values(0, dt, 5, cols + 1 + run % 3, run), want = copy_of(3, &table);
    const int64_t count = table.rows * table.cols;
    const grid x = by_rows ? indices_for(index, x_is_a_row ? 1 : rows, x_is_a_row ? rows : 1, shape,
                                         table.rows)
                           : indices_for(index, rows, cols, shape, count);
    const grid elements = by_rows ? per_element(&x, cols, &table, in) : x,
               dst = random_grid(2, dt, rows, cols, run);
    run_op((table_access){&table, &dst, &x, false, by_rows, in, 0});
    check_gathered(&dst, &table, &elements, count, table.cols, by_rows ? PTO_RANGE_ZERO : in);

    const grid a = values(2, dt, rows, cols, run);
    run_op((table_access){&table, &a, &x, true, by_rows, out, combine});
    scatter_by_hand(&want, &a, &elements, count, table.cols, by_rows ? PTO_RANGE_SKIP : out,
                    combine);
    check_equal(&table, &want);
}

#define TEST_WITH_TENSORS(dt, index)                                                               \
    static void access_##dt(table_access a)                                                        \
    {                                                                                              \
        const pto_layout layout = layout_of(a.table);                                              \
        pto_##dt *const memory = ELEMENTS(dt, a.table);                                            \
        view_##dt *const tile = VIEW(dt, a.tile);                                                  \
        view_##index *const x = VIEW(index, a.x);                                                  \
        if (a.scatters && a.by_rows)                                                               \
            pto_mscatter_mode(memory, &layout, tile, x, a.range, a.combine);                       \
        else if (a.scatters)                                                                       \
            pto_mscatter_elem_mode(memory, &layout, tile, x, a.range, a.combine);                  \
        else if (a.by_rows)                                                                        \
            pto_mgather_mode(tile, memory, &layout, x, a.range);                                   \
        else                                                                                       \
            pto_mgather_elem_mode(tile, memory, &layout, x, a.range);                              \
    }                                                                                              \
    Test(mgather, and_mscatter_move_rows_and_elements_of_##dt)                                     \
    {                                                                                              \
        for (int run = 0; run < 2 * SHAPES; run++)                                                 \
            check_with_tensor(access_##dt, dt, index, run);                                        \
    }
TEST_WITH_TENSORS(i8, i32)
TEST_WITH_TENSORS(bf16, u32)
TEST_WITH_TENSORS(f32, i64)
TEST_WITH_TENSORS(u64, i32)

Test(mgather, follows_any_strides_and_clips_a_dynamic_tile)
{
    int32_t memory[2][3] = {{1, 2, 3}, {4, 5, 6}};
    const pto_layout turned = pto_strided(2, (const int64_t[]){3, 2}, (const int64_t[]){1, 3});
    PTO_TILE(i32, 2, 1) x = {{{2}, {0}}};
    PTO_TILE_DYN(i32, 4, 4) t;
    pto_mgather(&t, memory[0], &turned, &x);
    cr_assert(pto_valid_rows(&t) == 2 && pto_valid_cols(&t) == 2);
    cr_assert(t.data[0][0] == 3 && t.data[0][1] == 6 && t.data[1][0] == 1 && t.data[1][1] == 4);
    x.data[1][0] = 1;
    pto_mscatter(memory[0], &turned, &t, &x, PTO_ADD);
    cr_assert(memory[0][2] == 6 && memory[1][2] == 12 && memory[0][1] == 3 && memory[1][1] == 9);
    pto_mgather_elem(&t, memory[0], &turned, &x);
    cr_assert(pto_valid_cols(&t) == 1 && t.data[0][0] == 3 && t.data[1][0] == 4);
    pto_tneg(&t, &t);
    pto_mscatter_elem(memory[0], &turned, &t, &x);
    cr_assert(memory[0][1] == -3 && memory[1][0] == -4);
}

#define STORE_ADD(dt, ...)                                                                         \
    const pto_layout layout = layout_of(table);                                                    \
    pto_tstore_add(ELEMENTS(dt, table), &layout, VIEW(dt, a), 1, 2)
PER_DTYPE(add_at_1_2, ANY, (const grid *table, const grid *a), STORE_ADD);

DTYPE_TEST(tstore_add, adds_to_a_part_of_a_tensor, ANY)
{
    EACH_SHAPE (run) {
        const grid a = values(0, dt, rows_of_run(run), cols_of_run(run), run);
        const grid table = values(1, dt, a.rows + 1, a.cols + 2, run), want = copy_of(2, &table);
        add_at_1_2[dt](&table, &a);
        EACH_PLACE (a, r, c)
            combine_into(&want, r + 1, c + 2, PTO_ADD, at(&a, r, c));
        check_equal(&table, &want);
    }
}

static const struct {
    int pattern, period, first;
} patterns[] = {{PTO_P0101, 2, 0}, {PTO_P1010, 2, 1}, {PTO_P0001, 4, 0}, {PTO_P0010, 4, 1},
                {PTO_P0100, 4, 2}, {PTO_P1000, 4, 3}, {PTO_P1111, 1, 0}};

/* `few` must be the rows or columns of `many` that patterns[k] names. */
static void check_pattern(const grid *few, const grid *many, int k, bool by_rows,
                          bool zeros_between)
{
    EXPECT_INTACT(few);
    EXPECT_INTACT(many);
    EACH_PLACE (*many, r, c) {
        const int64_t along = by_rows ? r : c, kept = along / patterns[k].period;
        EXPECT(along % patterns[k].period == patterns[k].first
                   ? same_bits(many, r, c, few, by_rows ? kept : r, by_rows ? c : kept)
                   : !zeros_between || at(many, r, c) == 0,
               "pattern %d, [%d][%d]", k, (int)r, (int)c);
    }
}

#define BY_PATTERN(dt, op, ...) pto_##op(VIEW(dt, dst), VIEW(dt, a), pattern)
PER_DTYPE(gather_mask, WIDTHS, (const grid *dst, const grid *a, int pattern), BY_PATTERN,
          tgather_mask);
PER_DTYPE(scatter_mask, WIDTHS, (const grid *dst, const grid *a, int pattern), BY_PATTERN,
          tscatter_mask);

DTYPE_TEST(tgather_mask, and_tscatter_mask_follow_each_pattern, WIDTHS)
{
    for (int run = 0; run < 400; run++) {
        const int k = run % 7, period = patterns[k].period, by_rows = run % 5 == 0;
        const int pattern = patterns[k].pattern | (by_rows ? PTO_BY_ROWS : 0);
        const int64_t rows = random_between(0, by_rows ? 16 : 2), cols = random_between(0, 136);
        const int64_t kept = ((by_rows ? rows : cols) + period - 1 - patterns[k].first) / period;
        const grid a = random_grid(0, dt, rows, cols, run),
                   few = random_grid(1, dt, by_rows ? kept : rows, by_rows ? cols : kept, run);
        const grid many =
            random_grid(2, dt, by_rows ? kept * period : rows, by_rows ? cols : kept * period, run);
        gather_mask[dt](&few, &a, pattern);
        check_pattern(&few, &a, k, by_rows, false);
        scatter_mask[dt](&many, &few, pattern);
        check_pattern(&few, &many, k, by_rows, true);
    }
}

Test(tgatherb, copies_blocks_from_any_offset_and_across_rows)
{
    enum { ROW_BYTES = 2 * VIEW_COLS };
    for (int run = 0; run < 20; run++) {
        const grid a = random_grid(0, i16, 3, VIEW_COLS, run),
                   x = grid_between(1, u32, 5, run % 9, run, 0, 3 * ROW_BYTES - 32);
        const grid dst = random_grid(2, i16, x.rows, 16 * x.cols, run);
        pto_tgatherb(VIEW(i16, &dst), VIEW(i16, &a), VIEW(u32, &x));
        EXPECT_INTACT(&dst);
        EACH_PLACE (x, r, c)
            for (int64_t k = 0, from = (int64_t)at(&x, r, c); k < 32; k++, from++)
                EXPECT(place_in(&dst, r, 16 * c)[k] ==
                           place_in(&a, from / ROW_BYTES, 0)[from % ROW_BYTES],
                       "run %d", run);
    }
}
