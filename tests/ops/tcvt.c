#include "../support/views.h"

#include <pto/tcvt.h>

/* Rounds to a whole number. `x` is exact, and so is each step. */
static any_number round_whole(any_number x, int mode)
{
    switch (mode) {
    case PTO_CAST_ROUND: return roundl(x);
    case PTO_CAST_FLOOR: return floorl(x);
    case PTO_CAST_CEIL: return ceill(x);
    case PTO_CAST_TRUNC: return truncl(x);
    case PTO_CAST_ODD:
        return truncl(x) == x || fmodl(truncl(x), 2) != 0 ? truncl(x) : truncl(x) + copysignl(1, x);
    default: return rintl(x);
    }
}

static any_number clamp(enum dtype dt, any_number x)
{
    return x < least_of(dt) ? least_of(dt) : x > most_of(dt) ? most_of(dt) : x;
}

static any_number converted(enum dtype to, enum dtype from, any_number x, int mode, bool saturate)
{
    if (!is_float(to) && !is_float(from))
        return saturate ? clamp(to, x) : wrapped(to, (any_integer)x);
    if (!is_float(to))
        return isnan(x)
                   ? 0
                   : clamp(to, round_whole(x, mode == PTO_CAST_NONE ? PTO_CAST_TRUNC : mode)) + 0;
    if (!isfinite(x))
        return saturate ? clamp(to, x) : x;
    const any_number rounded = round_whole(x / spacing_at(to, x), mode) * spacing_at(to, x);
    const bool stays_finite = saturate || mode == PTO_CAST_TRUNC || mode == PTO_CAST_ODD ||
                              mode == (x > 0 ? PTO_CAST_FLOOR : PTO_CAST_CEIL);
    return clamp(to, rounded) == rounded || stays_finite ? clamp(to, rounded)
                                                         : copysignl(INFINITY, x);
}

/* On or next to a value of `to`, a tie between two, or the end of its range. */
static any_number near_a_decision(enum dtype to, enum dtype from)
{
    any_number x = random_number(to);
    if (isfinite(x))
        x += (is_float(to) ? spacing_at(to, x) : 1) * (any_number)random_between(-1, 1) / 2;
    if (isfinite(x))
        x += (is_float(from) ? spacing_at(from, x) : 1) * (any_number)random_between(-1, 1);
    return is_float(from) ? x : isnan(x) ? 0 : clamp(from, truncl(x));
}

typedef void (*conversion)(const grid *dst, const grid *src, int mode);

static void check(conversion run, enum dtype to, enum dtype from, int mode, bool saturate)
{
    const int64_t cols = random_between(1, VIEW_COLS);
    for (int style = 0; style < 3; style++) {
        const int64_t rows = style == 1 && mode % 4 == 1 ? VIEW_ROWS : 2;
        const grid src = random_grid(0, from, rows, rows > 2 ? VIEW_COLS : cols, style),
                   dst = random_grid(1, to, rows, src.cols, style);
        EACH_PLACE (src, r, c)
            if (random_bits() % 3)
                set(&src, r, c, near_a_decision(to, from));
        run(&dst, &src, mode);
        cr_assert(is_intact(&dst));
        EACH_PLACE (dst, r, c)
            EXPECT(same_number(at(&dst, r, c), converted(to, from, at(&src, r, c), mode, saturate)),
                   "dtype %d to %d, mode %d, saturate %d: %La gave %La", from, to,
                   mode - PTO_CAST_NONE, saturate, at(&src, r, c), at(&dst, r, c));
    }
}

#define DEFINE_PAIR(to, from)                                                                      \
    static void from##_to_##to(const grid *dst, const grid *src, int mode)                         \
    {                                                                                              \
        pto_tcvt(VIEW(to, dst), VIEW(from, src), mode);                                            \
    }                                                                                              \
    static void from##_into_##to(const grid *dst, const grid *src, int mode)                       \
    {                                                                                              \
        pto_tcvt_sat(VIEW(to, dst), VIEW(from, src), mode);                                        \
    }
#define CHECK_PAIR(to, from)                                                                       \
    check(from##_to_##to, to, from, mode, false);                                                  \
    check(from##_into_##to, to, from, mode, true);
#define FROM(from)                                                                                 \
    ANY(DEFINE_PAIR, from)                                                                         \
    Test(tcvt, takes_##from##_to_each_dtype_in_each_mode)                                          \
    {                                                                                              \
        for (int mode = PTO_CAST_NONE; mode <= PTO_CAST_ODD; mode++) {                             \
            ANY(CHECK_PAIR, from)                                                                  \
        }                                                                                          \
    }
PTO_DTYPES(FROM)

/* A constant mode gives a loop of its own. */
#define CONSTANT(op, to, from, MODE, saturate)                                                     \
    static void op##_##from##_##to##_##MODE(const grid *dst, const grid *src, int mode)            \
    {                                                                                              \
        (void)mode;                                                                                \
        pto_##op(VIEW(to, dst), VIEW(from, src), PTO_CAST_##MODE);                                 \
    }                                                                                              \
    Test(op, takes_##from##_to_##to##_by_##MODE)                                                   \
    {                                                                                              \
        for (int run = 0; run < 8; run++)                                                          \
            check(op##_##from##_##to##_##MODE, to, from, PTO_CAST_##MODE, saturate);               \
    }
CONSTANT(tcvt, f16, f32, RINT, false)
CONSTANT(tcvt, bf16, f32, RINT, false)
CONSTANT(tcvt, f32, bf16, NONE, false)
CONSTANT(tcvt, i32, f32, NONE, false)
CONSTANT(tcvt, i8, f32, RINT, false)
CONSTANT(tcvt, f32, i64, ODD, false)
CONSTANT(tcvt_sat, u8, i32, NONE, true)
CONSTANT(tcvt_sat, f16, f64, FLOOR, true)

#define EVERY_VALUE(dt, mantissa)                                                                  \
    Test(tcvt, widens_every_##dt##_value_and_narrows_the_ties_around_it)                           \
    {                                                                                              \
        static PTO_TILE(dt, 1, 65536) in, back;                                                    \
        static PTO_TILE(f32, 1, 65536) wide;                                                       \
        for (int k = 0; k < 65536; k++)                                                            \
            in.data[0][k].bits = (uint16_t)k;                                                      \
        pto_tcvt(&wide, &in, PTO_CAST_NONE);                                                       \
        for (int k = 0; k < 65536; k++) {                                                          \
            EXPECT(same_number(wide.data[0][k], decode_half((uint16_t)k, mantissa)), "%04x", k);   \
            wide.data[0][k] +=                                                                     \
                isfinite(wide.data[0][k])                                                          \
                    ? (float)copysignl(spacing_at(dt, wide.data[0][k]) / 2, wide.data[0][k])       \
                    : 0;                                                                           \
        }                                                                                          \
        pto_tcvt(&back, &wide, PTO_CAST_NONE);                                                     \
        for (int k = 0; k < 65536; k++)                                                            \
            EXPECT(same_number(decode_half(back.data[0][k].bits, mantissa),                        \
                               decode_half(encode_half(wide.data[0][k], mantissa), mantissa)),     \
                   "%04x", k);                                                                     \
    }
EVERY_VALUE(f16, 10)
EVERY_VALUE(bf16, 7)
