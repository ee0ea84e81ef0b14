/* Quantising and dequantising: by row, by block, and MX. */
#include "../support/narrow.h"
#include "../support/views.h"

#include <pto/tdequant.h>
#include <pto/tquant.h>

/* Room for more blocks than the widest register has lanes. */
enum { LONG_COLS = 640 };
EVERY_DTYPE(DEFINE_VIEW, long, VIEW_ROWS, LONG_COLS)
#define LONG(dt, g) VIEW_AS(long, dt, &o->g)

typedef struct {
    grid real, quantised, scales, offsets;
    int rule;
} operands;

typedef struct {
    void (*run)(const operands *);
    enum dtype real, quantised, scales;
    bool has_offsets;
} form;

/* A test of an op with these dtypes for its real side, its quantised side and its scales. */
#define DEFINE(op, x, q, s, has_offsets, arguments)                                                \
    static void op##_##q(const operands *o)                                                        \
    {                                                                                              \
        CALL(pto_##op,                                                                             \
             arguments(LONG(x, real), LONG(q, quantised), LONG(s, scales), LONG(f32, offsets)));   \
    }                                                                                              \
    Test(op, takes_##x##_and_##q)                                                                  \
    {                                                                                              \
        const form f = {op##_##q, x, DTYPE_##q, s, has_offsets};                                   \
        EACH_SHAPE (run)                                                                           \
            check_##op(&f, run);                                                                   \
    }
#define CALL(op, ...) op(__VA_ARGS__)

static operands make_operands(const form *f, int run, bool per_block)
{
    const int per_element = values_per_element(f->quantised);
    const int64_t rows = rows_of_run(run);
    const int64_t values = (!per_block || run % 8 != 5 ? cols_of_run(run)
                            : run % 3 == ROWS_ADJACENT ? 32 * random_between(9, LONG_COLS / 32)
                                                       : random_between(250, LONG_COLS)) /
                           per_element * per_element;
    const int64_t scales = per_block ? (values + 31) / 32 : 1;
    return (operands){
        random_grid(0, f->real, rows, values, run),
        random_bits_grid(1, f->quantised, rows, values / per_element, run),
        f->scales == u8 ? random_bits_grid(2, u8, rows, scales, run)
                        : real_grid(2, f->scales, rows, scales, run, 0.01, 40),
        grid_between(3, f32, rows, 1, run, -150 * f->has_offsets, 150 * f->has_offsets),
        run % 2 ? PTO_MX_NV : PTO_MX_OCP};
}

static void run_form(const form *f, const operands *o)
{
    f->run(o);
    EXPECT(is_intact(&o->real) && is_intact(&o->quantised) && is_intact(&o->scales),
           "written outside");
}

/* As an element of a float dtype. */
static any_number stored_as(enum dtype dt, float x)
{
    float element = 0;
    const grid one = dense_grid(dt, &element, 1, 1);
    set(&one, 0, 0, x);
    return at(&one, 0, 0);
}

static void check_tquant(const form *f, int run)
{
    const operands o = make_operands(f, run, false);
    if (run % 2) /* for ties */
        EACH_PLACE (o.scales, r, c)
            set(&o.scales, r, c, 0.5);
    run_form(f, &o);
    EACH_PLACE (o.real, r, c) {
        const float scaled = (float)(at(&o.real, r, c) * at(&o.scales, r, 0));
        const any_number exact = is_minifloat(f->quantised)
                                     ? scaled
                                     : (isnan(scaled) ? 0 : rintl(scaled)) + at(&o.offsets, r, 0);
        EXPECT_AT(r, c,
                  same_number(value_at(&o.quantised, r, c),
                              rounded_to(f->quantised, exact, TIES_TO_EVEN, true)));
    }
}

static void check_dequantised(const form *f, int run, bool per_block)
{
    const operands o = make_operands(f, run, per_block);
    run_form(f, &o);
    EACH_PLACE (o.real, r, c) {
        const any_number scale = at(&o.scales, r, per_block ? c / 32 : 0);
        const any_number exact = (value_at(&o.quantised, r, c) - at(&o.offsets, r, 0)) *
                                 (f->scales == u8 ? decode_e8m0(scale) : scale);
        EXPECT_AT(r, c, same_number(at(&o.real, r, c), stored_as(f->real, (float)exact)));
    }
}
#define check_tdequant(f, run) check_dequantised(f, run, false)
#define check_tdequant_block(f, run) check_dequantised(f, run, true)
#define check_tdequant_mx check_tdequant_block

/* Each block is of one kind: zeros, ties, any numbers at all, or a size of its own, which may be
 * tiny or huge, with or without one infinity or NaN. */
static void fill_blocks(const grid *g)
{
    int64_t kind = 0, special = 0;
    any_number size = 0;
    EACH_PLACE (*g, r, c) {
        if (c % 32 == 0) {
            kind = random_between(0, 11);
            special = random_between(0, 31);
            size = ldexpl(1 + random_fraction(),
                          (int)(kind > 8 ? random_between(-149, 126) : random_between(-12, 12)));
        }
        if (kind == 1)
            set(g, r, c, (any_number)random_between(-32, 32) / 4);
        else if (kind == 2 && c % 32 == special)
            set(g, r, c, (random_bits() % 2 ? 1.0F : -1.0F) * (random_bits() % 2 ? INFINITY : NAN));
        else if (kind != 3)
            set(g, r, c, kind == 0 ? 0 : size * (2 * random_fraction() - 1));
    }
}

static void check_tquant_block(const form *f, int run)
{
    const operands o = make_operands(f, run, true);
    const float end = f->quantised == i8 ? 127.0F : -8.0F;
    float largest = 0;
    fill_blocks(&o.real);
    run_form(f, &o);
    EACH_PLACE (o.real, r, c) {
        if (c % 32 == 0)
            largest = (float)block_extreme(&o.real, r, c);
        const float top = f->quantised == i8 ? fabsf(largest) : largest;
        const bool usable = fabsf(top) >= 0x1p-120F;
        const float scale = usable || isnan(top) ? top / end : 0;
        const float scaled = usable ? (float)at(&o.real, r, c) * (end / top) : 0;
        EXPECT_AT(r, c, same_number(at(&o.scales, r, c / 32), stored_as(f->scales, scale)));
        EXPECT_AT(r, c,
                  value_at(&o.quantised, r, c) ==
                      rounded_to(f->quantised, scaled, TIES_TO_EVEN, true));
    }
}

static void check_tquant_mx(const form *f, int run)
{
    const operands o = make_operands(f, run, true);
    int scale = 0;
    fill_blocks(&o.real);
    run_form(f, &o);
    EACH_PLACE (o.real, r, c) {
        if (c % 32 == 0)
            scale = mx_scale(f->quantised, block_extreme(&o.real, r, c), o.rule == PTO_MX_NV);
        const any_number scaled = scale == 255 ? 0 : at(&o.real, r, c) / decode_e8m0(scale);
        EXPECT_AT(r, c, at(&o.scales, r, c / 32) == scale);
        EXPECT_AT(r, c,
                  same_number(value_at(&o.quantised, r, c),
                              rounded_to(f->quantised, scaled, TIES_TO_EVEN, true)));
    }
}

#define DOWN(x, q, scales, offsets) q, x, scales
#define DOWN_WITH_OFFSETS(x, q, scales, offsets) q, x, scales, offsets
#define DOWN_BY_RULE(x, q, scales, offsets) q, x, scales, o->rule
#define UP(x, q, scales, offsets) x, q, scales
#define UP_WITH_OFFSETS(x, q, scales, offsets) x, q, scales, offsets

DEFINE(tquant, f32, i8, f32, false, DOWN)
DEFINE(tquant, bf16, u8, f16, true, DOWN_WITH_OFFSETS)
DEFINE(tquant, f32, i4x2, f32, true, DOWN_WITH_OFFSETS)
DEFINE(tquant, f16, e5m2, f32, false, DOWN)
DEFINE(tdequant, f32, u8, f32, true, UP_WITH_OFFSETS)
DEFINE(tdequant, bf16, i16, f16, true, UP_WITH_OFFSETS)
DEFINE(tdequant, f16, e4m3, bf16, false, UP)
DEFINE(tquant_block, f32, i8, f16, false, DOWN)
DEFINE(tquant_block, bf16, i4x2, f32, false, DOWN)
DEFINE(tdequant_block, f32, i8, f32, false, UP)
DEFINE(tdequant_block, f32, i4x2, f16, false, UP)
DEFINE(tquant_mx, f32, e4m3, u8, false, DOWN_BY_RULE)
DEFINE(tquant_mx, f16, e5m2, u8, false, DOWN_BY_RULE)
DEFINE(tquant_mx, f32, e2m1x2, u8, false, DOWN_BY_RULE)
DEFINE(tdequant_mx, f32, e5m2, u8, false, UP)
DEFINE(tdequant_mx, bf16, e2m1x2, u8, false, UP)
