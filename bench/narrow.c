/* Casts, quantising and dequantising, beside a copy of their f32 side. The smaller tile fits the
 * first-level cache together with its copy, and the larger the second. */
#include "../tests/support/narrow.h"
#include "bare.h"
#include "shim.h"

#include <math.h>
#include <pto/tcvt.h>
#include <pto/tdequant.h>
#include <pto/tquant.h>
#include <stdio.h>
#include <stdlib.h>

enum { COLS = 256, BLOCKS = COLS / PTO_QUANT_BLOCK, FEW_ROWS = 12, MANY_ROWS = 128 };
enum scaling { PLAIN, PER_ROW, BLOCK, MX };

typedef struct {
    grid real, narrow, scales, copy;
    enum scaling scaling;
    bool narrows;
} problem;

static void reset(void *data)
{
    const problem *p = data;
    EACH_PLACE (p->real, r, c) {
        set(&p->real, r, c, (random_fraction() - 0.5) * 11);
        set_value(&p->narrow, r, c,
                  rounded_to(p->narrow.dt, (random_fraction() - 0.5) * 11, TIES_TO_EVEN, true));
    }
    EACH_PLACE (p->scales, r, c)
        set(&p->scales, r, c,
            p->scaling == MX ? (double)random_between(120, 130) : 0.5 + random_fraction());
}

static any_number step_at(const problem *p, int64_t r, int64_t c)
{
    switch (p->scaling) {
    case PER_ROW: return p->narrows ? 1 / at(&p->scales, r, 0) : at(&p->scales, r, 0);
    case BLOCK: return at(&p->scales, r, c / PTO_QUANT_BLOCK);
    case MX: return decode_e8m0(at(&p->scales, r, c / PTO_QUANT_BLOCK));
    default: return 1;
    }
}

/* Loosely, by the roundings of two close numbers. The tests have the exact rules. */
static bool is_right(void *data)
{
    const problem *p = data;
    EACH_PLACE (p->real, r, c) {
        const any_number got = value_at(&p->narrow, r, c),
                         exact = at(&p->real, r, c) / step_at(p, r, c);
        if (p->narrows ? got != rounded_to(p->narrow.dt, exact * 0.999L, TIES_TO_EVEN, true) &&
                             got != rounded_to(p->narrow.dt, exact * 1.001L, TIES_TO_EVEN, true)
                       : !(fabsl(got - exact) <= fabsl(got) * 1e-6L))
            return false;
    }
    return true;
}

#define DEFINE_COPY(rows)                                                                          \
    static void copy_##rows(void *data)                                                            \
    {                                                                                              \
        const problem *p = data;                                                                   \
        BARE_COPY((void *)p->copy.data, (void *)p->real.data, sizeof(float[rows][COLS]));          \
    }
DEFINE_COPY(FEW_ROWS)
DEFINE_COPY(MANY_ROWS)

/* X(rows, name, dtype, scaling, whether it narrows, call) */
// clang-format off
#define BOTH_WAYS(X, rows, dt, scaling, there, back)                                               \
    X(rows, there, dt, scaling, true, CALL_##there)                                                \
    X(rows, back, dt, scaling, false, CALL_##back)
#define CASES(X, rows)                                                                             \
    BOTH_WAYS(X, rows, e4m3, PLAIN, tcvt_to, tcvt_from)                                            \
    X(rows, tcvt_sat_to, e4m3, PLAIN, true, CALL_tcvt_sat_to)                                      \
    BOTH_WAYS(X, rows, e5m2, PLAIN, tcvt_to, tcvt_from)                                            \
    X(rows, tcvt_sat_to, e5m2, PLAIN, true, CALL_tcvt_sat_to)                                      \
    BOTH_WAYS(X, rows, e2m1x2, PLAIN, tcvt_to, tcvt_from)                                          \
    BOTH_WAYS(X, rows, i4x2, PLAIN, tcvt_to, tcvt_from)                                            \
    BOTH_WAYS(X, rows, i8, PER_ROW, tquant, tdequant)                                              \
    BOTH_WAYS(X, rows, i8, BLOCK, tquant_block, tdequant_block)                                    \
    BOTH_WAYS(X, rows, i4x2, BLOCK, tquant_block, tdequant_block)                                  \
    BOTH_WAYS(X, rows, e4m3, MX, tquant_mx, tdequant_mx)                                           \
    BOTH_WAYS(X, rows, e2m1x2, MX, tquant_mx, tdequant_mx)
// clang-format on

#define CALL_tcvt_to pto_tcvt(narrow, real, PTO_CAST_RINT)
#define CALL_tcvt_sat_to pto_tcvt_sat(narrow, real, PTO_CAST_RINT)
#define CALL_tcvt_from pto_tcvt(real, narrow, PTO_CAST_RINT)
#define CALL_tquant pto_tquant(narrow, real, scales)
#define CALL_tdequant pto_tdequant(real, narrow, scales)
#define CALL_tquant_block pto_tquant_block(narrow, real, scales)
#define CALL_tdequant_block pto_tdequant_block(real, narrow, scales)
#define CALL_tquant_mx pto_tquant_mx(narrow, real, scales)
#define CALL_tdequant_mx pto_tdequant_mx(real, narrow, scales)

#define SCALES_PLAIN(rows) PTO_TILE(f32, rows, 1)
#define SCALES_PER_ROW SCALES_PLAIN
#define SCALES_BLOCK(rows) PTO_TILE(f16, rows, BLOCKS)
#define SCALES_MX(rows) PTO_TILE(u8, rows, BLOCKS)

#define DEFINE(rows, name, dt, scaling, narrows, call)                                             \
    static void name##_##dt##_##rows(void *data)                                                   \
    {                                                                                              \
        const problem *p = data;                                                                   \
        PTO_TILE(f32, rows, COLS) *real = (void *)p->real.data;                                    \
        PTO_TILE(dt, rows,                                                                         \
                 COLS >> (DTYPE_##dt == DTYPE_e2m1x2 || DTYPE_##dt == DTYPE_i4x2)) *narrow =       \
            (void *)p->narrow.data;                                                                \
        SCALES_##scaling(rows) *scales = (void *)p->scales.data;                                   \
        (void)scales;                                                                              \
        call;                                                                                      \
    }
CASES(DEFINE, FEW_ROWS)
CASES(DEFINE, MANY_ROWS)

static void add_case(int64_t rows, const char *op, enum dtype dt, enum scaling scaling,
                     bool narrows, void (*run)(void *))
{
    static char *memory;
    const size_t room = sizeof(float[MANY_ROWS][COLS]) + 1024;
    char name[64];
    problem *p = bench_alloc(sizeof *p);
    if (!memory)
        memory = bench_alloc(3 * room);
    *p = (problem){dense_grid(f32, memory, rows, COLS),
                   dense_grid(dt, memory + room, rows, COLS / values_per_element(dt)),
                   dense_grid(scaling == MX      ? u8
                              : scaling == BLOCK ? f16
                                                 : f32,
                              memory + 2 * room, rows, scaling >= BLOCK ? BLOCKS : 1),
                   dense_grid(f32, memory + room, rows, COLS),
                   scaling,
                   narrows};
    (void)snprintf(name, sizeof name, "%s %s %dx%d", op, name_of(dt), (int)rows, COLS);
    bench_case(name, (bench_work){(double)(rows * (p->real.step + p->narrow.step)), p, reset,
                                  is_right, free});
    bench_contender("pto", BENCH_OURS, run, p);
    bench_contender("bare copy", BENCH_LIMIT, rows == FEW_ROWS ? copy_FEW_ROWS : copy_MANY_ROWS, p);
}

int main(int argc, char **argv)
{
#define ADD(rows, name, dt, scaling, narrows, call)                                                \
    add_case(rows, #name, DTYPE_##dt, scaling, narrows, name##_##dt##_##rows);
    bench_group("first-level cache");
    CASES(ADD, FEW_ROWS)
    bench_compare("pto", "bare copy", 0, 1.0 / 3);
    bench_group("second-level cache");
    CASES(ADD, MANY_ROWS)
    bench_compare("pto", "bare copy", 0, 1.0 / 3);
    return bench_main(argc, argv);
}
