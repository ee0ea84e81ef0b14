#include "../support/views.h"

#include <pto/ttrans.h>

#define LISTED(variant) variant,
static const int variants[] = {PTO_TTRANS_VARIANTS(LISTED) PTO_TTRANS_DEFAULT};

/* A way to call the op is an index of `variants` or, last, the plain call. */
enum { PLAIN_CALL = sizeof variants / sizeof *variants };

static bool is_transpose(const grid *dst, const grid *src)
{
    EACH_PLACE (*src, r, c)
        if (!same_bits(dst, c, r, src, r, c))
            return false;
    return true;
}

enum { SIDE_BYTES = 150 }; /* more than two of the widest blocks */
#define SIDE(dt) (SIDE_BYTES / (int)sizeof(pto_##dt))

#define TRANSPOSE(dt, ...)                                                                         \
    PTO_VIEW(dt, SIDE(dt), SIDE(dt)) to, from;                                                     \
    BIND(&to, dt, dst);                                                                            \
    BIND(&from, dt, src);                                                                          \
    if (way == PLAIN_CALL)                                                                         \
        pto_ttrans(&to, &from);                                                                    \
    else                                                                                           \
        pto_ttrans_with(variants[way], &to, &from)
PER_DTYPE(transpose, WIDTHS, (const grid *dst, const grid *src, int way), TRANSPOSE);

/* Each extent is tried as the rows and as the columns, with a small and with any other extent. */
DTYPE_TEST(ttrans, transposes_every_extent_between_guard_pages, WIDTHS)
{
    const int side = SIDE_BYTES / size_of(dt);
    for (int run = 0; run < 4 * (side + 1); run++) {
        const int64_t other = random_between(0, run & 2 ? side : 20 / size_of(dt));
        const int64_t rows = run & 1 ? run / 4 : other, cols = run & 1 ? other : run / 4;
        const grid src = random_bits_grid(
            0, dt, rows, cols, random_bits() % 4 ? ROWS_END_AT_GUARD : ROWS_START_AT_GUARD);
        for (int way = 0; way <= PLAIN_CALL; way++) {
            const grid dst = random_bits_grid(1, dt, cols, rows, (int)(random_bits() % 2));
            transpose[dt](&dst, &src, way);
            EXPECT(is_transpose(&dst, &src) && is_intact(&dst), "way %d", way);
        }
    }
}

/* Transposes src into a tile that is a row and a column too large and full of canaries, and gives
 * the tile's capacity. */
typedef grid (*transpose_into_tile)(const grid *src);

static void check_full(transpose_into_tile run_op, enum dtype dt, int rows, int cols)
{
    for (int style = ROWS_END_AT_GUARD; style <= ROWS_START_AT_GUARD; style++) {
        const grid src = random_bits_grid(0, dt, rows, cols, style), dst = run_op(&src);
        cr_assert(is_transpose(&dst, &src));
        cr_assert(canary_outside(dst.data, (size_t)size_of(dt), dst.rows, dst.cols, cols, rows));
    }
}

/* A constant shape gets code of its own, which depends on how its edges cut the blocks. */
#define TEST_SHAPE(dt, R, C)                                                                       \
    static grid transpose_##dt##_##R##x##C(const grid *src)                                        \
    {                                                                                              \
        static PTO_TILE_DYN(dt, (C) + 1, (R) + 1) to;                                              \
        PTO_CONST_VIEW(dt, R, C) from;                                                             \
        memset(&to, CANARY, sizeof to);                                                            \
        BIND(&from, dt, src);                                                                      \
        pto_ttrans(&to, &from);                                                                    \
        cr_assert(pto_valid_rows(&to) == (C) && pto_valid_cols(&to) == (R));                       \
        return TILE_GRID(dt, &to);                                                                 \
    }                                                                                              \
    Test(ttrans, transposes_a_full_##dt##_##R##x##C)                                               \
    {                                                                                              \
        check_full(transpose_##dt##_##R##x##C, dt, R, C);                                          \
    }
TEST_SHAPE(u8, 17, 51)
TEST_SHAPE(u8, 40, 19)
TEST_SHAPE(f16, 31, 59)
TEST_SHAPE(i16, 41, 9)
TEST_SHAPE(f32, 5, 13)
TEST_SHAPE(f32, 9, 29)
TEST_SHAPE(i32, 29, 67)
TEST_SHAPE(u32, 67, 15)
TEST_SHAPE(f32, 48, 80)
TEST_SHAPE(f64, 13, 7)
TEST_SHAPE(i64, 3, 9)

/* Two to four adjacent channels have code of their own, in each direction. */
DTYPE_TEST(ttrans, packs_and_unpacks_channels, WIDTHS)
{
    for (int run = 0; run < 5 * (SIDE_BYTES / size_of(dt)); run++) {
        const int64_t channels = run % 5 + 1, pixels = run / 5 + 1;
        for (int packing = 0; packing < 2; packing++) {
            const grid packed = random_bits_grid(0, dt, pixels, channels, ROWS_ADJACENT),
                       planes = random_bits_grid(1, dt, channels, pixels, ROWS_END_AT_GUARD);
            transpose[dt](packing ? &packed : &planes, packing ? &planes : &packed, PLAIN_CALL);
            EXPECT(is_transpose(&planes, &packed) && is_intact(&packed) && is_intact(&planes), "%s",
                   packing ? "packing" : "unpacking");
        }
    }
}

/* `data` is the whole capacity of a square tile. */
#define TRANSPOSE_IN_PLACE(dt, ...)                                                                \
    static PTO_TILE_DYN(dt, SIDE(dt), SIDE(dt)) t;                                                 \
    memcpy(t.data, data, sizeof t.data);                                                           \
    pto_set_valid(&t, rows, cols);                                                                 \
    pto_ttrans(&t, &t);                                                                            \
    cr_assert(pto_valid_rows(&t) == cols && pto_valid_cols(&t) == rows);                           \
    memcpy(data, t.data, sizeof t.data)
PER_DTYPE(transpose_in_place, WIDTHS, (void *data, int64_t rows, int64_t cols), TRANSPOSE_IN_PLACE);

DTYPE_TEST(ttrans, transposes_any_region_in_place, WIDTHS)
{
    static char after[SIDE_BYTES * SIDE_BYTES], before[sizeof after];
    const int side = SIDE_BYTES / size_of(dt);
    const grid t = dense_grid(dt, after, side, side), was = dense_grid(dt, before, side, side);
    for (int run = 0; run < 40; run++) {
        const int64_t rows = run ? random_between(0, side) : side;
        const int64_t cols = run % 2 ? random_between(0, side) : rows;
        fill_random(before, sizeof before);
        memcpy(after, before, sizeof after);
        transpose_in_place[dt](after, rows, cols);
        EACH_PLACE (t, r, c)
            EXPECT(r < cols && c < rows ? same_bits(&t, r, c, &was, c, r)
                                        : same_bits(&t, r, c, &was, r, c),
                   "[%d][%d], with %dx%d valid", (int)r, (int)c, (int)rows, (int)cols);
    }
}

Test(ttrans, transposes_a_region_that_is_no_multiple_of_a_block)
{
    PTO_TILE_DYN(f32, 8, 8) x, y;
    for (int k = 0; k < 64; k++)
        x.data[k / 8][k % 8] = (float)k;
    for (int rows = 8, cols = 8; rows >= 5; rows -= 3, cols -= 5) {
        pto_set_valid(&x, rows, cols);
        pto_ttrans(&y, &x);
        cr_assert(pto_valid_rows(&y) == cols && pto_valid_cols(&y) == rows);
        for (int i = 0; i < rows; i++)
            for (int j = 0; j < cols; j++)
                cr_assert(y.data[j][i] == (float)(8 * i + j));
    }
}
