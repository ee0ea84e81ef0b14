#include "../support/views.h"

#include <pto/tcolexpand.h>

#define LISTED(variant) variant,
static const int variants[] = {PTO_TCOLEXPAND_VARIANTS(LISTED) PTO_TCOLEXPAND_DEFAULT};

/* A way to call the op is an index of `variants` or, last, the plain call. */
enum { WAYS = sizeof variants / sizeof *variants + 1 };
#define EXPAND(way, ...)                                                                           \
    do {                                                                                           \
        if ((way) == WAYS - 1)                                                                     \
            pto_tcolexpand(__VA_ARGS__);                                                           \
        else                                                                                       \
            pto_tcolexpand_with(variants[way], __VA_ARGS__);                                       \
    } while (0)

static bool repeats(const void *dst, int64_t step, const void *row, int64_t rows, size_t bytes)
{
    for (int64_t r = 0; r < rows; r++)
        if (memcmp((const char *)dst + r * step, row, bytes) != 0)
            return false;
    return true;
}

enum { ROW_BYTES = 400 }; /* more than five of the widest vectors */

#define EXPAND_VIEWS(dt, ...)                                                                      \
    PTO_VIEW(dt, 6, ROW_BYTES / (int)sizeof(pto_##dt)) to;                                         \
    PTO_CONST_VIEW(dt, 2, ROW_BYTES / (int)sizeof(pto_##dt)) from;                                 \
    BIND(&to, dt, dst);                                                                            \
    BIND(&from, dt, src);                                                                          \
    EXPAND(way, &to, &from)
PER_DTYPE(expand_views, EVERY_DTYPE, (const grid *dst, const grid *src, int way), EXPAND_VIEWS);

DTYPE_TEST(tcolexpand, fills_every_width_between_guard_pages, EVERY_DTYPE)
{
    for (int64_t cols = 0; cols <= ROW_BYTES / size_of(dt); cols++)
        for (int run = 0; run < 2 * WAYS; run++) {
            const grid dst = random_bits_grid(0, dt, 6 - cols % 6, cols, run % 2),
                       src = random_bits_grid(1, dt, 2, cols, run % 2);
            expand_views[dt](&dst, &src, run / 2);
            EXPECT(repeats(dst.data, dst.step, src.data, dst.rows, (size_t)(cols * size_of(dt))) &&
                       is_intact(&dst),
                   "way %d", run / 2);
        }
}

/* Expands src into a dynamic tile that is full of canaries, and gives the tile's capacity. */
typedef grid (*expand_into_tile)(const grid *src, int64_t rows, int way);

/* A full tile reaches the code for constant shapes, and a row or a column less reaches the rest. */
static void check_regions(expand_into_tile expand, enum dtype dt, int max_rows, int max_cols)
{
    for (int run = 0; run < 8 * WAYS; run++) {
        const int64_t rows = max_rows - (run & 1), cols = max_cols - (run >> 1 & 1);
        const grid src = random_bits_grid(0, dt, 1, cols, run >> 2 & 1),
                   dst = expand(&src, rows, run / 8);
        EXPECT(repeats(dst.data, dst.step, src.data, rows, (size_t)(cols * size_of(dt))) &&
                   canary_outside(dst.data, (size_t)size_of(dt), max_rows, max_cols, rows, cols),
               "%d rows, way %d", (int)rows, run / 8);
    }
}

#define TEST_SHAPE(dt, R, C)                                                                       \
    static grid expand_##dt##_##R##x##C(const grid *src, int64_t rows, int way)                    \
    {                                                                                              \
        static PTO_TILE_DYN(dt, R, C) to;                                                          \
        PTO_CONST_VIEW(dt, 1, C) from;                                                             \
        BIND(&from, dt, src);                                                                      \
        memset(&to, CANARY, sizeof to);                                                            \
        EXPAND(way, &to, &from, rows);                                                             \
        cr_assert(pto_valid_rows(&to) == rows && pto_valid_cols(&to) == src->cols);                \
        return TILE_GRID(dt, &to);                                                                 \
    }                                                                                              \
    Test(tcolexpand, fills_only_the_region_of_##dt##_##R##x##C)                                    \
    {                                                                                              \
        check_regions(expand_##dt##_##R##x##C, dt, R, C);                                          \
    }
TEST_SHAPE(u8, 1, 1)
TEST_SHAPE(i8, 70, 3)
TEST_SHAPE(u8, 9, 16)
TEST_SHAPE(u8, 5, 67)
TEST_SHAPE(u8, 131, 323)
TEST_SHAPE(f16, 40, 17)
TEST_SHAPE(bf16, 3, 100)
TEST_SHAPE(f32, 35, 19)
TEST_SHAPE(i32, 4, 64)
TEST_SHAPE(f32, 3, 300)
TEST_SHAPE(f32, 83, 131)
TEST_SHAPE(u32, 90, 128)
TEST_SHAPE(f64, 19, 5)
TEST_SHAPE(i64, 2, 131)

Test(tcolexpand, copies_only_the_first_row)
{
    PTO_TILE(f32, 2, 19) src;
    PTO_TILE_EX(f32, 5, 19, PTO_ACC) dst = {0};
    for (int c = 0; c < 19; c++) {
        PTO_AT(&src, 0, c) = (float)(c + 1);
        PTO_AT(&src, 1, c) = -1;
    }
    pto_tcolexpand(&dst, &src);
    for (int r = 0; r < 5; r++)
        for (int c = 0; c < 19; c++)
            cr_assert(dst.data[r][c] == (float)(c + 1), "at [%d][%d]", r, c);
}

Test(tcolexpand, works_in_place)
{
    PTO_TILE_DYN(u16, 7, 45) t;
    uint16_t row[45];
    for (int way = 0; way < WAYS; way++) {
        fill_random(t.data, sizeof t.data);
        memcpy(row, t.data[0], sizeof row);
        pto_set_valid(&t, 1, 45);
        EXPAND(way, &t, &t, 7);
        cr_assert(pto_valid_rows(&t) == 7 && repeats(t.data, sizeof row, row, 7, sizeof row));
    }
}

Test(tcolexpand, ends_a_contiguous_view_at_its_last_byte)
{
    PTO_VIEW(u8, 23, 37) dst;
    PTO_TILE(u8, 1, 37) src;
    fill_random(src.data, sizeof src.data);
    for (int rows = 1; rows <= 23; rows++)
        for (int way = 0; way < WAYS; way++) {
            const fenced to = fence(0, 1, 37L * rows, true);
            const pto_layout dense = pto_dense(rows, 37);
            pto_tview(&dst, (uint8_t *)to.data, &dense, 0, 0);
            EXPAND(way, &dst, &src);
            cr_assert(repeats(to.data, 37, src.data, rows, 37) && canaries_hold(&to));
        }
}

Test(tcolexpand, takes_an_empty_source_for_an_empty_result)
{
    PTO_TILE_DYN(f32, 4, 8) dst, src = {0};
    memset(&dst, CANARY, sizeof dst);
    pto_set_valid(&src, 0, 8);
    pto_tcolexpand(&dst, &src, 0);
    cr_assert(pto_valid_rows(&dst) == 0 && pto_valid_cols(&dst) == 8);
    cr_assert(is_canary(dst.data, sizeof dst.data));
}
