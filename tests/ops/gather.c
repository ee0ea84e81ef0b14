/* Gathers and scatters, between tiles and with tensors. */
#include "../support/views.h"

#include <pto/pto.h>

/* The index that `range` makes of one, or -1. */
static int64_t ranged(any_number index, int64_t limit, int range)
{
    if (index >= 0 && index < limit)
        return (int64_t)index;
    if (range == PTO_RANGE_WRAP)
        return (int64_t)(((any_integer)index % limit + limit) % limit);
    return range != PTO_RANGE_CLAMP ? -1 : index < 0 ? 0 : limit - 1;
}

static int range_of_run(int run, int lenient)
{
    return run % 4 == 3 ? lenient : PTO_RANGE_CHECK + run % 4;
}

static grid indices_for(enum dtype dt, int64_t rows, int64_t cols, int run, int64_t limit)
{
    const grid x = grid_between(1, dt, rows, cols, run, 0, (int)limit - 1);
    EACH_PLACE (x, r, c)
        if (run % 4 && random_bits() % 4 == 0)
            set(&x, r, c, random_bits() % 2 ? random_number(dt) : (any_number)limit);
    return x;
}

/* For an index that counts rows as `pitch` elements: whether it lands in g, and where. */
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
    cr_assert(is_intact(dst));
    EACH_PLACE (*dst, r, c)
        EXPECT(lands(table, ranged(at(x, r, c), limit, range), pitch, &row, &col)
                   ? same_bits(dst, r, c, table, row, col)
                   : at(dst, r, c) == 0,
               "[%d][%d], range %d", (int)r, (int)c, range - PTO_RANGE_CHECK);
}

static void merge_into(const grid *want, int64_t row, int64_t col, int combine, any_number v)
{
    const any_number there = at(want, row, col);
    set(want, row, col,
        combine == PTO_SET ? v
        : combine == PTO_ADD
            ? (is_float(want->dt) ? there + v : wrapped(want->dt, (any_integer)(there + v)))
        : (combine == PTO_MAX) == (v > there) ? v
                                              : there);
}

static void check_equal(const grid *got, const grid *want)
{
    cr_assert(is_intact(got));
    EACH_PLACE (*got, r, c)
        EXPECT(same_number(at(got, r, c), at(want, r, c)), "[%d][%d] of %dx%d", (int)r, (int)c,
               (int)got->rows, (int)got->cols);
}

static void scatter_by_hand(const grid *want, const grid *a, const grid *x, int64_t limit,
                            int64_t pitch, int range, int combine)
{
    int64_t row = 0, col = 0;
    EACH_PLACE (*a, r, c)
        if (lands(want, ranged(at(x, r, c), limit, range), pitch, &row, &col))
            merge_into(want, row, col, combine, at(a, r, c));
}

enum { CAPACITY = VIEW_ROWS * VIEW_COLS };

#define BETWEEN_TILES(dt, index)                                                                   \
    Test(tgather, and_tscatter_move_##dt##_by_##index)                                             \
    {                                                                                              \
        for (int run = 0; run < SHAPES; run++) {                                                   \
            const grid table = grid_between(0, dt, VIEW_ROWS - (run % 4 == 3),                     \
                                            VIEW_COLS - 9 * (run % 4 == 3), run, 1, 127),          \
                       want = copy_of(3, &table);                                                  \
            const grid x = indices_for(index, rows_of_run(run), cols_of_run(run), run, CAPACITY),  \
                       dst = random_grid(2, dt, x.rows, x.cols, run);                              \
            if (run % 8)                                                                           \
                pto_tgather_mode(VIEW(dt, &dst), VIEW(dt, &table), VIEW(index, &x),                \
                                 range_of_run(run, PTO_RANGE_ZERO));                               \
            else                                                                                   \
                pto_tgather(VIEW(dt, &dst), VIEW(dt, &table), VIEW(index, &x));                    \
            check_gathered(&dst, &table, &x, CAPACITY, VIEW_COLS,                                  \
                           range_of_run(run, PTO_RANGE_ZERO));                                     \
            const grid a = random_grid(2, dt, x.rows, x.cols, run);                                \
            if (run % 8)                                                                           \
                pto_tscatter_mode(VIEW(dt, &table), VIEW(dt, &a), VIEW(index, &x),                 \
                                  range_of_run(run, PTO_RANGE_SKIP));                              \
            else                                                                                   \
                pto_tscatter(VIEW(dt, &table), VIEW(dt, &a), VIEW(index, &x));                     \
            scatter_by_hand(&want, &a, &x, CAPACITY, VIEW_COLS, range_of_run(run, PTO_RANGE_SKIP), \
                            PTO_SET);                                                              \
            check_equal(&table, &want);                                                            \
        }                                                                                          \
    }
BETWEEN_TILES(i8, i32)
BETWEEN_TILES(f16, u32)
BETWEEN_TILES(f32, i32)
BETWEEN_TILES(u64, i64)

Test(tgather, counts_over_the_capacity_of_a_tile)
{
    PTO_TILE_DYN(i32, 3, 4) a;
    PTO_TILE(i32, 1, 2) x = {{{5, 0}}}, dst;
    pto_texpands(&a, 7, 2, 2);
    PTO_AT(&a, 1, 1) = 9;
    pto_tgather(&dst, &a, &x);
    cr_assert(dst.data[0][0] == 9 && dst.data[0][1] == 7);
}

/* An index for each element of n rows, from one for each row. */
static grid per_element(const grid *x, int64_t cols, const grid *table, int range)
{
    const grid all = random_grid(4, i64, x->rows * x->cols, cols, 0);
    EACH_PLACE (all, r, c) {
        const int64_t row = ranged(x->cols == 1 ? at(x, r, 0) : at(x, 0, r), table->rows, range);
        set(&all, r, c, row < 0 ? -1 : (any_number)(row * table->cols + c));
    }
    return all;
}

#define WITH_TENSORS(dt, index)                                                                    \
    Test(mgather, and_mscatter_move_rows_and_elements_of_##dt)                                     \
    {                                                                                              \
        for (int run = 0; run < 2 * SHAPES; run++) {                                               \
            const int64_t rows = rows_of_run(run / 2), cols = cols_of_run(run / 2);                \
            const grid table = grid_between(0, dt, 5, cols + 1 + run % 3, run, 1, 9),              \
                       want = copy_of(3, &table);                                                  \
            const int64_t count = table.rows * table.cols;                                         \
            const int in = range_of_run(run / 2, PTO_RANGE_ZERO),                                  \
                      out = range_of_run(run / 2, PTO_RANGE_SKIP),                                 \
                      combine = PTO_SET + (int)random_between(0, 3);                               \
            const bool by_rows = run % 2, lying = run % 3 == 0 && rows > 1;                        \
            const grid x =                                                                         \
                by_rows ? indices_for(index, lying ? 1 : rows, lying ? rows : 1, run / 2, 5)       \
                        : indices_for(index, rows, cols, run / 2, count);                          \
            const grid each = by_rows ? per_element(&x, cols, &table, in) : x,                     \
                       t = random_grid(2, dt, rows, cols, run);                                    \
            const pto_layout layout = layout_of(&table);                                           \
            pto_##dt *memory = (pto_##dt *)(void *)table.data;                                     \
            if (by_rows)                                                                           \
                pto_mgather_mode(VIEW(dt, &t), memory, &layout, VIEW(index, &x), in);              \
            else                                                                                   \
                pto_mgather_elem_mode(VIEW(dt, &t), memory, &layout, VIEW(index, &x), in);         \
            check_gathered(&t, &table, &each, count, table.cols, by_rows ? PTO_RANGE_ZERO : in);   \
            const grid a = grid_between(2, dt, rows, cols, run, 1, 12);                            \
            if (by_rows)                                                                           \
                pto_mscatter_mode(memory, &layout, VIEW(dt, &a), VIEW(index, &x), out, combine);   \
            else                                                                                   \
                pto_mscatter_elem_mode(memory, &layout, VIEW(dt, &a), VIEW(index, &x), out,        \
                                       combine);                                                   \
            scatter_by_hand(&want, &a, &each, count, table.cols, by_rows ? PTO_RANGE_SKIP : out,   \
                            combine);                                                              \
            check_equal(&table, &want);                                                            \
        }                                                                                          \
    }
WITH_TENSORS(i8, i32)
WITH_TENSORS(bf16, u32)
WITH_TENSORS(f32, i64)
WITH_TENSORS(u64, i32)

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

#define ADDS(dt, unused)                                                                           \
    Test(tstore_add, adds_##dt##_to_a_part_of_a_tensor)                                            \
    {                                                                                              \
        for (int run = 0; run < SHAPES; run++) {                                                   \
            const grid a = grid_between(0, dt, rows_of_run(run), cols_of_run(run), run, 0, 100);   \
            const grid table = grid_between(1, dt, a.rows + 1, a.cols + 2, run, 0, 100),           \
                       want = copy_of(2, &table);                                                  \
            const pto_layout layout = layout_of(&table);                                           \
            pto_tstore_add((pto_##dt *)(void *)table.data, &layout, VIEW(dt, &a), 1, 2);           \
            EACH_PLACE (a, r, c)                                                                   \
                merge_into(&want, r + 1, c + 2, PTO_ADD, at(&a, r, c));                            \
            check_equal(&table, &want);                                                            \
        }                                                                                          \
    }
ANY(ADDS, ~)

static const struct {
    int pattern, period, first;
} sieves[] = {{PTO_P0101, 2, 0}, {PTO_P1010, 2, 1}, {PTO_P0001, 4, 0}, {PTO_P0010, 4, 1},
              {PTO_P0100, 4, 2}, {PTO_P1000, 4, 3}, {PTO_P1111, 1, 0}};

static void check_sieved(const grid *few, const grid *many, int k, bool by_rows, bool zeros_between)
{
    cr_assert(is_intact(few) && is_intact(many));
    EACH_PLACE (*many, r, c) {
        const int64_t along = by_rows ? r : c, kept = along / sieves[k].period;
        EXPECT(along % sieves[k].period == sieves[k].first
                   ? same_bits(many, r, c, few, by_rows ? kept : r, by_rows ? c : kept)
                   : !zeros_between || at(many, r, c) == 0,
               "pattern %d, [%d][%d]", k, (int)r, (int)c);
    }
}

#define SIEVES(dt, unused)                                                                         \
    Test(tgather_mask, and_tscatter_mask_follow_each_pattern_in_##dt)                              \
    {                                                                                              \
        for (int run = 0; run < 400; run++) {                                                      \
            const int k = run % 7, period = sieves[k].period, by_rows = run % 5 == 0;              \
            const int64_t rows = random_between(0, by_rows ? 16 : 2),                              \
                          cols = random_between(0, 136);                                           \
            const int64_t kept =                                                                   \
                ((by_rows ? rows : cols) + period - 1 - sieves[k].first) / period;                 \
            const grid a = random_grid(0, dt, rows, cols, run),                                    \
                       few =                                                                       \
                           random_grid(1, dt, by_rows ? kept : rows, by_rows ? cols : kept, run);  \
            const grid many = random_grid(2, dt, by_rows ? kept * period : rows,                   \
                                          by_rows ? cols : kept * period, run);                    \
            pto_tgather_mask(VIEW(dt, &few), VIEW(dt, &a),                                         \
                             sieves[k].pattern | (by_rows ? PTO_BY_ROWS : 0));                     \
            check_sieved(&few, &a, k, by_rows, false);                                             \
            pto_tscatter_mask(VIEW(dt, &many), VIEW(dt, &few),                                     \
                              sieves[k].pattern | (by_rows ? PTO_BY_ROWS : 0));                    \
            check_sieved(&few, &many, k, by_rows, true);                                           \
        }                                                                                          \
    }
WIDTHS(SIEVES, ~)

Test(tgatherb, copies_blocks_from_any_offset_and_across_rows)
{
    enum { ROW_BYTES = 2 * VIEW_COLS };
    for (int run = 0; run < 20; run++) {
        const grid a = random_grid(0, i16, 3, VIEW_COLS, run),
                   x = grid_between(1, u32, 5, run % 9, run, 0, 3 * ROW_BYTES - 32);
        const grid dst = random_grid(2, i16, x.rows, 16 * x.cols, run);
        pto_tgatherb(VIEW(i16, &dst), VIEW(i16, &a), VIEW(u32, &x));
        cr_assert(is_intact(&dst));
        EACH_PLACE (x, r, c)
            for (int64_t k = 0, from = (int64_t)at(&x, r, c); k < 32; k++, from++)
                EXPECT(place_in(&dst, r, 16 * c)[k] ==
                           place_in(&a, from / ROW_BYTES, 0)[from % ROW_BYTES],
                       "run %d", run);
    }
}
