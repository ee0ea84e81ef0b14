/* pto_tload and pto_tstore. */
#include "../support/tensor.h"
#include "../support/views.h"

#include <pto/tadd.h>
#include <pto/tload.h>
#include <pto/tmov.h>
#include <pto/tstore.h>
#include <stdlib.h>

enum { ROW_BYTES = 648 }; /* ten of the widest vectors, and a tail */

/* Loads src into a tile that is full of canaries, and stores that in dst. */
#define COPY(dt, ...)                                                                              \
    static PTO_TILE_DYN(dt, 3, ROW_BYTES / (int)sizeof(pto_##dt)) t;                               \
    const pto_layout layout = layout_of(src);                                                      \
    memset(&t, CANARY, sizeof t);                                                                  \
    pto_tload(&t, ELEMENTS(dt, src), &layout, 0, 0);                                               \
    pto_tstore(ELEMENTS(dt, dst), &layout, &t, 0, 0);                                              \
    *tile = TILE_GRID(dt, &t)
PER_DTYPE(copy, EVERY_DTYPE, (const grid *dst, grid *tile, const grid *src), COPY);

DTYPE_TEST(tload_tstore, move_every_width_between_guard_pages, EVERY_DTYPE)
{
    for (int run = 0; run / 2 <= ROW_BYTES / size_of(dt); run++) {
        const grid src = random_bits_grid(0, dt, 3, run / 2, run % 2),
                   dst = random_bits_grid(1, dt, 3, run / 2, run % 2);
        const size_t bytes = (size_t)(src.cols * size_of(dt));
        grid tile;
        copy[dt](&dst, &tile, &src);
        EXPECT_INTACT(&dst);
        EXPECT(canary_outside(tile.data, (size_t)size_of(dt), 3, tile.cols, 3, src.cols),
               "written outside the tile's region");
        for (int r = 0; r < 3; r++)
            EXPECT(!memcmp(place_in(&tile, r, 0), place_in(&src, r, 0), bytes) &&
                       !memcmp(place_in(&dst, r, 0), place_in(&src, r, 0), bytes),
                   "row %d", r);
    }
}

enum { R = 18, C = 35 };

/* A tile is loaded from one tensor and stored at the same coordinates of another. */
typedef struct {
    tensor from, to;
    int64_t at[MAX_AXES], rows, cols;
    char *source, *got, *want;
    char tile[R][C][sizeof(double)];
} trip;

/* Chooses the tensors and the coordinates, and works out what the tile and `got` must hold. */
static void plan_trip(trip *t, int rank, size_t size)
{
    t->from.rank = rank;
    t->rows = 1;
    for (int k = 0; k < rank; k++) {
        t->from.shape[k] = k < rank - 2 ? random_between(1, 2) : random_between(0, 45);
        t->at[k] = random_bits() % 16 ? random_between(0, t->from.shape[k] / 3) : t->from.shape[k];
        const int64_t left = t->from.shape[k] - t->at[k];
        if (k == rank - 1)
            t->cols = left < C ? left : C;
        else if (k == rank - 2 && t->rows)
            t->rows = left < R ? left : R;
        else if (left == 0)
            t->rows = 0;
    }
    t->to = t->from;
    random_strides(&t->from);
    random_strides(&t->to);
    if (random_bits() % 8 == 0) {
        const int64_t axis = random_between(0, rank - 1);
        t->from.stride[axis] = 0;
    }
    t->source = malloc((size_t)t->from.length * size);
    t->got = calloc((size_t)t->to.length, size);
    t->want = calloc((size_t)t->to.length, size);
    fill_random(t->source, (size_t)t->from.length * size);
    for (int64_t r = 0; r < t->rows; r++)
        for (int64_t c = 0; c < t->cols; c++) {
            int64_t index[MAX_AXES];
            memcpy(index, t->at, sizeof index);
            index[rank - 1] += c;
            index[rank > 1 ? rank - 2 : 0] += r;
            memcpy(t->tile[r][c], t->source + (size_t)place_of(&t->from, index) * size, size);
            memcpy(t->want + (size_t)place_of(&t->to, index) * size, t->tile[r][c], size);
        }
}

static void check_trip(trip *t, size_t size, const char *loaded, int64_t rows, int64_t cols)
{
    cr_assert(rows == t->rows && cols == t->cols);
    for (int64_t r = 0; r < rows; r++)
        for (int64_t c = 0; c < cols; c++)
            EXPECT_AT(r, c, !memcmp(loaded + (size_t)(r * C + c) * size, t->tile[r][c], size));
    cr_assert(!memcmp(t->got, t->want, (size_t)t->to.length * size));
    free(t->source);
    free(t->got);
    free(t->want);
}

#define TEST_ROUND_TRIPS(name, dt, flags, rank, ...)                                               \
    Test(tload_tstore, round_trip_##name##_##dt##_at_rank_##rank)                                  \
    {                                                                                              \
        PTO_TILE_EX(dt, R, C, PTO_DYNAMIC | (flags)) tile;                                         \
        PTO_TILE_DYN(dt, R, C) plain;                                                              \
        trip t = {0};                                                                              \
        const int64_t *const i = t.at;                                                             \
        for (int run = 0; run < 150; run++) {                                                      \
            plan_trip(&t, rank, sizeof(pto_##dt));                                                 \
            const pto_layout from = LAYOUT_OF(t.from), to = LAYOUT_OF(t.to);                       \
            pto_tload(&tile, (pto_##dt *)(void *)t.source + t.from.origin, &from, __VA_ARGS__);    \
            pto_tstore((pto_##dt *)(void *)t.got + t.to.origin, &to, &tile, __VA_ARGS__);          \
            pto_tmov(&plain, &tile);                                                               \
            check_trip(&t, sizeof(pto_##dt), (char *)plain.data, pto_valid_rows(&tile),            \
                       pto_valid_cols(&tile));                                                     \
        }                                                                                          \
    }
TEST_ROUND_TRIPS(rows, f32, PTO_VEC, 1, i[0])
TEST_ROUND_TRIPS(rows, u8, PTO_MAT, 2, i[0], i[1])
TEST_ROUND_TRIPS(columns, f32, PTO_COL_MAJOR, 2, i[0], i[1])
TEST_ROUND_TRIPS(boxed, f32, PTO_BOXED | PTO_RIGHT, 2, i[0], i[1])
TEST_ROUND_TRIPS(rows, f16, PTO_ACC, 3, i[0], i[1], i[2])
TEST_ROUND_TRIPS(columns, i8, PTO_COL_MAJOR | PTO_LEFT, 4, i[0], i[1], i[2], i[3])
TEST_ROUND_TRIPS(boxed, bf16, PTO_BOXED, 5, i[0], i[1], i[2], i[3], i[4])
TEST_ROUND_TRIPS(columns, f64, PTO_COL_MAJOR, 6, i[0], i[1], i[2], i[3], i[4], i[5])
TEST_ROUND_TRIPS(columns, i16, PTO_COL_MAJOR, 7, i[0], i[1], i[2], i[3], i[4], i[5], i[6])
TEST_ROUND_TRIPS(rows, i64, PTO_ROW_MAJOR, 8, i[0], i[1], i[2], i[3], i[4], i[5], i[6], i[7])

Test(tload_tstore, clip_a_run_time_tail)
{
    const fenced in = fence(0, 1, 10 * sizeof(float), true), out = fence(1, 1, in.row_bytes, true);
    float *a = (float *)(void *)in.data, *sum = (float *)(void *)out.data;
    const float ones[10] = {1, 1, 1, 1, 1, 1, 1, 1, 1, 1};
    const pto_layout line = pto_dense(10);
    PTO_TILE_DYN(f32, 1, 4) x, y;
    for (int k = 0; k < 10; k++)
        a[k] = (float)k;
    for (size_t j = 0; j < 10; j += 4) {
        pto_tload(&x, a, &line, j);
        pto_tload(&y, ones, &line, j);
        pto_tadd(&x, &x, &y);
        pto_tstore(sum, &line, &x, j);
    }
    for (int k = 0; k < 10; k++)
        cr_assert(sum[k] == (float)(k + 1));
}

Test(tload_tstore, do_nothing_with_an_empty_region)
{
    float out[8][8];
    const pto_layout layout = pto_dense(8, 8), nothing = pto_dense(0, 8);
    PTO_TILE_DYN(f32, 8, 8) empty, moved;
    memset(out, CANARY, sizeof out);
    pto_tload(&empty, (const float *)NULL, &nothing, 0, 0);
    pto_tmov(&moved, &empty);
    pto_tadd(&moved, &moved, &empty);
    pto_tstore(out[0], &layout, &moved, 0, 0);
    pto_tstore(out[0], &layout, &moved, INT64_MAX, INT64_MAX);
    cr_assert(pto_valid_rows(&moved) == 0 && pto_valid_cols(&moved) == 8);
    cr_assert(is_canary(out, sizeof out));
}

#if SIZE_MAX > UINT32_MAX
Test(tload_tstore, reach_offsets_past_32_bits)
{
    uint8_t *memory = map_sparse((size_t)65537 * 65536);
    const pto_layout layout = pto_dense(65537, 65536);
    PTO_TILE(u8, 1, 1) t = {0};
    memory[2147483653] = 7;
    pto_tload(&t, memory, &layout, 32768, 5);
    pto_tstore(memory, &layout, &t, 65536, 9);
    cr_assert(t.data[0][0] == 7 && memory[4294967305] == 7);
}
#endif
