#include "../support/support.h"

#include <criterion/criterion.h>
#include <pto/ttrans.h>
#include <pto/tview.h>
#include <string.h>

#define LISTED(variant) variant,
static const int variants[] = {PTO_TTRANS_VARIANTS(LISTED) PTO_TTRANS_DEFAULT};
enum { VARIANTS = sizeof variants / sizeof *variants };

static bool is_transpose(const void *dst, int64_t dst_step, const void *src, int64_t src_step,
                         int64_t rows, int64_t cols, int64_t size)
{
    for (int64_t r = 0; r < rows; r++)
        for (int64_t c = 0; c < cols; c++)
            if (memcmp((const char *)dst + c * dst_step + r * size,
                       (const char *)src + r * src_step + c * size, (size_t)size) != 0)
                return false;
    return true;
}

/* Past two of the widest blocks. */
#define LONG(dt) ((int)(150 / sizeof(pto_##dt)))

/* Every extent, each way, against small and random extents the other way. */
#define EVERY_EDGE(dt)                                                                             \
    Test(ttrans, turns_every_edge_of_##dt##_between_guard_pages)                                   \
    {                                                                                              \
        const int64_t size = sizeof(pto_##dt);                                                     \
        PTO_VIEW(dt, LONG(dt), LONG(dt)) dst, src;                                                 \
        for (int run = 0; run < 4 * (LONG(dt) + 1); run++) {                                       \
            const int64_t other = random_between(0, run & 2 ? LONG(dt) : 20 / size);               \
            const int64_t rows = run & 1 ? run / 4 : other, cols = run & 1 ? other : run / 4;      \
            const fenced from = fence(0, rows, cols * size, random_bits() % 4);                    \
            VIEW_FENCED(&src, dt, from);                                                           \
            for (int way = 0; way <= VARIANTS; way++) {                                            \
                const fenced to = fence(1, cols, rows * size, random_bits() % 2);                  \
                VIEW_FENCED(&dst, dt, to);                                                         \
                if (way == VARIANTS)                                                               \
                    pto_ttrans(&dst, &src);                                                        \
                else                                                                               \
                    pto_ttrans_with(variants[way], &dst, &src);                                    \
                cr_assert(                                                                         \
                    is_transpose(to.data, to.step, from.data, from.step, rows, cols, size) &&      \
                        canaries_hold(&to),                                                        \
                    "%dx%d, way %d", (int)rows, (int)cols, way);                                   \
            }                                                                                      \
        }                                                                                          \
    }
EVERY_EDGE(i8)
EVERY_EDGE(bf16)
EVERY_EDGE(f32)
EVERY_EDGE(u64)

/* Constant shapes have forms of their own: masked rows, tall blocks and pruned last columns. */
#define SHAPE(dt, R, C)                                                                            \
    Test(ttrans, turns_a_full_##dt##_##R##x##C)                                                    \
    {                                                                                              \
        const int64_t size = sizeof(pto_##dt);                                                     \
        static PTO_TILE_DYN(dt, (C) + 1, (R) + 1) dst;                                             \
        PTO_CONST_VIEW(dt, R, C) src;                                                              \
        for (int at_end = 0; at_end < 2; at_end++) {                                               \
            const fenced from = fence(0, R, size * (C), at_end);                                   \
            memset(&dst, CANARY, sizeof dst);                                                      \
            VIEW_FENCED(&src, dt, from);                                                           \
            pto_ttrans(&dst, &src);                                                                \
            cr_assert(pto_valid_rows(&dst) == (C) && pto_valid_cols(&dst) == (R));                 \
            cr_assert(                                                                             \
                is_transpose(dst.data, sizeof dst.data[0], from.data, from.step, R, C, size));     \
            cr_assert(canary_outside(dst.data, (size_t)size, (C) + 1, (R) + 1, C, R));             \
        }                                                                                          \
    }
SHAPE(u8, 17, 51)
SHAPE(u8, 40, 19)
SHAPE(f16, 31, 59)
SHAPE(i16, 41, 9)
SHAPE(f32, 5, 13)
SHAPE(f32, 9, 29)
SHAPE(i32, 29, 67)
SHAPE(u32, 67, 15)
SHAPE(f32, 48, 80)
SHAPE(f64, 13, 7)
SHAPE(i64, 3, 9)

/* Two to four packed channels, to planes and back. */
#define CHANNELS(dt)                                                                               \
    Test(ttrans, packs_and_unpacks_channels_of_##dt)                                               \
    {                                                                                              \
        const int64_t size = sizeof(pto_##dt);                                                     \
        PTO_VIEW(dt, LONG(dt), LONG(dt)) packed, planes;                                           \
        for (int run = 0; run < 5 * LONG(dt); run++) {                                             \
            const int64_t channels = run % 5 + 1, pixels = run / 5 + 1;                            \
            const pto_layout dense = pto_dense(pixels, channels);                                  \
            const fenced one = fence(0, 1, pixels * channels * size, true);                        \
            const fenced many = fence(1, channels, pixels * size, true);                           \
            pto_tview(&packed, (pto_##dt *)(void *)one.data, &dense, 0, 0);                        \
            VIEW_FENCED(&planes, dt, many);                                                        \
            for (int packing = 0; packing < 2; packing++) {                                        \
                fill_random(one.data, (size_t)one.row_bytes);                                      \
                pto_ttrans(packing ? &packed : &planes, packing ? &planes : &packed);              \
                cr_assert(is_transpose(many.data, many.step, one.data, channels *size, pixels,     \
                                       channels, size) &&                                          \
                          canaries_hold(&one) && canaries_hold(&many));                            \
            }                                                                                      \
        }                                                                                          \
    }
CHANNELS(i8)
CHANNELS(bf16)
CHANNELS(f32)
CHANNELS(u64)

#define IN_PLACE(dt)                                                                               \
    Test(ttrans, turns_any_region_of_##dt##_in_place)                                              \
    {                                                                                              \
        static PTO_TILE_DYN(dt, LONG(dt), LONG(dt)) t, was;                                        \
        for (int run = 0; run < 40; run++) {                                                       \
            const int64_t rows = run ? random_between(0, LONG(dt)) : LONG(dt);                     \
            const int64_t cols = run % 2 ? random_between(0, LONG(dt)) : rows;                     \
            fill_random(t.data, sizeof t.data);                                                    \
            pto_set_valid(&t, rows, cols);                                                         \
            was = t;                                                                               \
            pto_ttrans(&t, &t);                                                                    \
            cr_assert(pto_valid_rows(&t) == cols && pto_valid_cols(&t) == rows);                   \
            for (int r = 0; r < LONG(dt); r++)                                                     \
                for (int c = 0; c < LONG(dt); c++)                                                 \
                    cr_assert(!memcmp(&t.data[r][c],                                               \
                                      r < cols && c < rows ? &was.data[c][r] : &was.data[r][c],    \
                                      sizeof(pto_##dt)));                                          \
        }                                                                                          \
    }
IN_PLACE(i8)
IN_PLACE(bf16)
IN_PLACE(f32)
IN_PLACE(u64)

Test(ttrans, turns_a_region_that_is_no_multiple_of_a_block)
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
