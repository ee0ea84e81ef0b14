/* Kernels that build unchanged as OpenCL C, CUDA and C. cases.c says what each must give. */
#include "kernel.h"
#include "names.h"

/* Shares the R x C tiles of the m x n input among the work-groups. */
#define EACH_TILE(R, C)                                                                            \
    for (int64_t across = (n + (C)-1) / (C), k = pto_group(), i, j;                                \
         i = k / across * (R), j = k % across * (C), i < m; k += pto_groups())

#define BIAS(dt)                                                                                   \
    KERNEL(bias_##dt)                                                                              \
    {                                                                                              \
        PTO_SHARED PTO_TILE_DYN(dt, 8, 48) t, b;                                                   \
        const pto_layout matrix = pto_dense(m, n), vector = pto_dense(n);                          \
        EACH_TILE(8, 48)                                                                           \
        {                                                                                          \
            pto_tload(&t, IN(dt), &matrix, i, j);                                                  \
            pto_tload(&b, IN(dt) + m * n, &vector, j);                                             \
            pto_tcolexpand(&b, &b, pto_valid_rows(&t));                                            \
            pto_tadd(&t, &t, &b);                                                                  \
            pto_tstore(OUT(dt), &matrix, &t, i, j);                                                \
        }                                                                                          \
    }
BIAS(i8)
BIAS(f16)
BIAS(bf16)
BIAS(f32)
BIAS(u64)

/* The parities of R and C pick the order that avoids bank conflicts. */
#define TURN(dt, R, C)                                                                             \
    KERNEL(turn_##dt)                                                                              \
    {                                                                                              \
        PTO_SHARED PTO_TILE_DYN(dt, R, C) t;                                                       \
        PTO_SHARED PTO_TILE_DYN(dt, C, R) turned;                                                  \
        const pto_layout from = pto_dense(m, n), to = pto_dense(n, m);                             \
        EACH_TILE(R, C)                                                                            \
        {                                                                                          \
            pto_tload(&t, IN(dt), &from, i, j);                                                    \
            pto_ttrans(&turned, &t);                                                               \
            pto_tstore(OUT(dt), &to, &turned, j, i);                                               \
        }                                                                                          \
    }
TURN(u8, 32, 144)
TURN(f16, 70, 33)
TURN(f32, 37, 40)
TURN(f64, 16, 34)

KERNEL(turn_in_place)
{
    PTO_SHARED PTO_TILE_DYN(i16, 70, 70) t;
    const pto_layout from = pto_dense(m, n), to = pto_dense(n, m);
    EACH_TILE(70, 70)
    {
        pto_tload(&t, IN(i16), &from, i, j);
        pto_ttrans_with(PTO_TTRANS_LANES, &t, &t);
        pto_tstore(OUT(i16), &to, &t, j, i);
    }
}

KERNEL(turn_through_layouts)
{
    PTO_SHARED PTO_TILE_EX(f32, 20, 35, PTO_DYNAMIC | PTO_COL_MAJOR) columns;
    PTO_SHARED PTO_TILE_EX(f32, 20, 35, PTO_DYNAMIC | PTO_BOXED | PTO_RIGHT) boxed;
    PTO_SHARED PTO_TILE_DYN(f32, 20, 35) rows;
    const int64_t shape[] = {m, n}, stride[] = {1, m};
    const pto_layout from = pto_dense(m, n), to = pto_strided(2, shape, stride);
    EACH_TILE(20, 35)
    {
        pto_tload(&columns, IN(f32), &from, i, j);
        pto_tmov(&boxed, &columns);
        pto_tmov(&rows, &boxed);
        pto_tstore(OUT(f32), &to, &rows, i, j);
    }
}

/* A work-group permutes alone, so each takes a window of rows. */
KERNEL(turn_by_permute)
{
    const pto_layout from = pto_dense(m, 1, n), to = pto_dense(n, m, 1);
    const int perm[] = {2, 0, 1};
    for (int64_t i = 16 * pto_group(); i < m; i += 16 * pto_groups()) {
        const int64_t rows = m - i < 16 ? m - i : 16;
        const int64_t from_start[] = {i, 0, 0}, from_shape[] = {rows, 1, n};
        const int64_t to_start[] = {0, i, 0}, to_shape[] = {n, rows, 1};
        const pto_layout part = pto_window(&from, from_start, from_shape);
        const pto_layout place = pto_window(&to, to_start, to_shape);
        pto_tpermute(OUT(f32), &place, IN(f32), &part, perm);
    }
}

/* In each tile, adds the first row of the left half to the right half, and 1 to the first column.
 */
KERNEL(halves_through_views)
{
    PTO_SHARED PTO_TILE_DYN(i32, 6, 16) t;
    PTO_SHARED PTO_TILE(i32, 6, 8) repeated;
    PTO_SHARED PTO_VIEW(i32, 6, 8) right;
    PTO_SHARED PTO_CONST_VIEW(i32, 6, 8) left;
    const pto_layout matrix = pto_dense(m, n), own = pto_dense(6, 16);
    pto_tview(&left, t.data[0], &own, 0, 0);
    pto_tview(&right, t.data[0], &own, 0, 8);
    pto_set_valid(&left, 1, 8);
    EACH_TILE(6, 16)
    {
        pto_tload(&t, IN(i32), &matrix, i, j);
        pto_tcolexpand_with(PTO_TCOLEXPAND_FLAT, &repeated, &left);
        pto_tadd(&right, &right, &repeated);
        for (int r = pto_worker(); r < 6; r += pto_workers())
            PTO_AT(&t, r, 0) += 1;
        pto_sync();
        pto_tstore(OUT(i32), &matrix, &t, i, j);
    }
}

typedef PTO_TILE_DYN(i32, 4, 8) small;

PTO_FUNCTION void double_in_place(PTO_LOCAL small *t)
{
    pto_tadd(t, t, t);
}

KERNEL(calls_a_helper_twice)
{
    PTO_SHARED small t;
    const pto_layout matrix = pto_dense(m, n);
    EACH_TILE(4, 8)
    {
        pto_tload(&t, IN(i32), &matrix, i, j);
        double_in_place(&t);
        double_in_place(&t);
        pto_tstore(OUT(i32), &matrix, &t, i, j);
    }
}

KERNEL(prints)
{
    PTO_SHARED PTO_TILE_DYN(i64, 4, 8) t;
    const pto_layout matrix = pto_dense(m, n);
    pto_tload(&t, IN(i64), &matrix, 0, 0);
    pto_tprint(&t);
    pto_tstore(OUT(i64), &matrix, &t, 0, 0);
}

KERNEL(adds_unequal_regions)
{
    PTO_SHARED PTO_TILE_DYN(i64, 4, 8) a, b;
    const pto_layout matrix = pto_dense(m, n);
    pto_tload(&a, IN(i64), &matrix, 0, 0);
    pto_tload(&b, IN(i64), &matrix, 0, 1);
    pto_tadd(&a, &a, &b);
    pto_tstore(OUT(i64), &matrix, &a, 0, 0);
}

KERNEL(stores_past_the_edge)
{
    PTO_SHARED PTO_TILE_DYN(i64, 4, 8) t;
    const pto_layout matrix = pto_dense(m, n);
    pto_tload(&t, IN(i64), &matrix, 0, 0);
    for (int64_t i = 1; i >= 0; i--)
        pto_tstore(OUT(i64), &matrix, &t, i, 0);
}

#include "compute.h"
#include "mixed_products.h"
#include "narrow.h"
#include "sorting.h"
#include "windows.h"
