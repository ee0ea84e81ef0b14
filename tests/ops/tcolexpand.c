#include "../support/support.h"

#include <criterion/criterion.h>
#include <pto/tcolexpand.h>
#include <pto/tview.h>
#include <string.h>

#define LISTED(variant) variant,
static const int variants[] = {PTO_TCOLEXPAND_VARIANTS(LISTED) PTO_TCOLEXPAND_DEFAULT};

/* One more than the variants: the plain call. */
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

/* Past one strip of four vectors and then another vector, at any vector width. */
#define WIDE(dt) ((int)(400 / sizeof(pto_##dt)))

#define EVERY_WIDTH(dt)                                                                            \
    Test(tcolexpand, fills_every_width_of_##dt##_between_guard_pages)                              \
    {                                                                                              \
        PTO_VIEW(dt, 6, WIDE(dt)) dst;                                                             \
        PTO_CONST_VIEW(dt, 2, WIDE(dt)) src;                                                       \
        for (int64_t cols = 0; cols <= WIDE(dt); cols++)                                           \
            for (int run = 0; run < 2 * WAYS; run++) {                                             \
                const int64_t bytes = cols * (int64_t)sizeof(pto_##dt), rows = 6 - cols % 6;       \
                const fenced to = fence(0, rows, bytes, run % 2),                                  \
                             from = fence(1, 2, bytes, run % 2);                                   \
                VIEW_FENCED(&dst, dt, to);                                                         \
                VIEW_FENCED(&src, dt, from);                                                       \
                EXPAND(run / 2, &dst, &src);                                                       \
                cr_assert(repeats(to.data, to.step, from.data, rows, (size_t)bytes) &&             \
                              canaries_hold(&to),                                                  \
                          "%d columns, way %d", (int)cols, run / 2);                               \
            }                                                                                      \
    }
PTO_DTYPES(EVERY_WIDTH)

/* Full tiles reach the forms that need constants; one row or column less reaches the others. */
#define SHAPE(dt, R, C)                                                                            \
    Test(tcolexpand, fills_only_the_region_of_##dt##_##R##x##C)                                    \
    {                                                                                              \
        static PTO_TILE_DYN(dt, R, C) dst;                                                         \
        PTO_CONST_VIEW(dt, 1, C) src;                                                              \
        for (int run = 0; run < 8 * WAYS; run++) {                                                 \
            const int64_t rows = (R) - (run & 1), cols = (C) - (run >> 1 & 1);                     \
            const size_t bytes = (size_t)cols * sizeof(pto_##dt);                                  \
            const fenced from = fence(0, 1, (int64_t)bytes, run >> 2 & 1);                         \
            VIEW_FENCED(&src, dt, from);                                                           \
            memset(&dst, CANARY, sizeof dst);                                                      \
            EXPAND(run / 8, &dst, &src, rows);                                                     \
            cr_assert(pto_valid_rows(&dst) == rows && pto_valid_cols(&dst) == cols &&              \
                          repeats(dst.data, sizeof dst.data[0], from.data, rows, bytes) &&         \
                          canary_outside(dst.data, sizeof(pto_##dt), R, C, rows, cols),            \
                      "%dx%d, way %d", (int)rows, (int)cols, run / 8);                             \
        }                                                                                          \
    }
SHAPE(u8, 1, 1)
SHAPE(i8, 70, 3)
SHAPE(u8, 9, 16)
SHAPE(u8, 5, 67)
SHAPE(u8, 131, 323)
SHAPE(f16, 40, 17)
SHAPE(bf16, 3, 100)
SHAPE(f32, 35, 19)
SHAPE(i32, 4, 64)
SHAPE(f32, 3, 300)
SHAPE(f32, 83, 131)
SHAPE(u32, 90, 128)
SHAPE(f64, 19, 5)
SHAPE(i64, 2, 131)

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
