#include "../support/support.h"

#include <criterion/criterion.h>
#include <pto/tmov.h>
#include <string.h>

enum { R = 37, C = 70 };

/* Every pair of layouts, with a different capacity at each stop. */
#define THROUGH_LAYOUTS(dt)                                                                        \
    Test(tmov, carries_##dt##_through_every_layout)                                                \
    {                                                                                              \
        static PTO_TILE_DYN(dt, R, C) first, last;                                                 \
        static PTO_TILE_EX(dt, R + 1, C + 2, PTO_DYNAMIC | PTO_COL_MAJOR) columns;                 \
        static PTO_TILE_EX(dt, R, C, PTO_DYNAMIC | PTO_COL_MAJOR | PTO_LEFT) left;                 \
        static PTO_TILE_EX(dt, R + 2, C + 1, PTO_DYNAMIC | PTO_BOXED | PTO_MAT) boxed;             \
        static PTO_TILE_EX(dt, R, C, PTO_DYNAMIC | PTO_BOXED | PTO_RIGHT) right;                   \
        for (int run = 0; run < 60; run++) {                                                       \
            const int64_t rows = run ? random_between(0, R) : R;                                   \
            const int64_t cols = run ? random_between(0, C) : C;                                   \
            fill_random(first.data, sizeof first.data);                                            \
            memset(&last, CANARY, sizeof last);                                                    \
            memset(&columns, CANARY, sizeof columns);                                              \
            pto_set_valid(&first, rows, cols);                                                     \
            pto_tmov(&columns, &first);                                                            \
            cr_assert(canary_outside(columns.data, sizeof(pto_##dt), C + 2, R + 1, cols, rows));   \
            for (int r = 0; r < rows; r++)                                                         \
                for (int c = 0; c < cols; c++)                                                     \
                    cr_assert(!memcmp(&columns.data[c][r], &first.data[r][c], sizeof(pto_##dt)));  \
            pto_tmov(&left, &columns);                                                             \
            pto_tmov(&boxed, &left);                                                               \
            pto_tmov(&right, &boxed);                                                              \
            pto_tmov(&columns, &right);                                                            \
            pto_tmov(&last, &columns);                                                             \
            cr_assert(canary_outside(last.data, sizeof(pto_##dt), R, C, rows, cols));              \
            for (int r = 0; r < rows; r++)                                                         \
                cr_assert(!memcmp(last.data[r], first.data[r], (size_t)cols * sizeof(pto_##dt)));  \
        }                                                                                          \
    }
THROUGH_LAYOUTS(u8)
THROUGH_LAYOUTS(f16)
THROUGH_LAYOUTS(f32)
THROUGH_LAYOUTS(i64)

Test(tmov, leaves_a_tile_moved_onto_itself)
{
    PTO_TILE(i32, 3, 19) t, was;
    fill_random(t.data, sizeof t.data);
    was = t;
    pto_tmov(&t, &t);
    cr_assert(!memcmp(t.data, was.data, sizeof t.data));
}
