/* Conversions between every two dtypes, in every rounding mode. */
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

/* A number of `from` that is on or next to a value of `to`, a tie between two, or the end of its
 * range. */
static any_number hard_to_round(enum dtype to, enum dtype from)
{
    any_number x = random_number(to);
    if (isfinite(x))
        x += (is_float(to) ? spacing_at(to, x) : 1) * (any_number)random_between(-1, 1) / 2;
    if (isfinite(x))
        x += (is_float(from) ? spacing_at(from, x) : 1) * (any_number)random_between(-1, 1);
    return is_float(from) ? x : isnan(x) ? 0 : clamp(from, truncl(x));
}

#define PARAMETERS (const grid *dst, const grid *src, int mode)
typedef void(*conversion) PARAMETERS;

static void check(conversion run, enum dtype to, enum dtype from, int mode, bool saturate)
{
    const int64_t cols = random_between(1, VIEW_COLS);
    for (int style = 0; style < 3; style++) {
        const int64_t rows = style == 1 && mode % 4 == 1 ? VIEW_ROWS : 2;
        const grid src = random_grid(0, from, rows, rows > 2 ? VIEW_COLS : cols, style),
                   dst = random_grid(1, to, rows, src.cols, style);
        EACH_PLACE (src, r, c)
            if (random_bits() % 3)
                set(&src, r, c, hard_to_round(to, from));
        run(&dst, &src, mode);
        EXPECT_INTACT(&dst);
        EACH_PLACE (dst, r, c)
            EXPECT(same_number(at(&dst, r, c), converted(to, from, at(&src, r, c), mode, saturate)),
                   "mode %d, saturate %d: %La gave %La", mode - PTO_CAST_NONE, saturate,
                   at(&src, r, c), at(&dst, r, c));
    }
}

/* `calls` has a function for each dtype of the destination that this build tests. */
static void check_from(enum dtype from, const conversion *calls, bool saturate)
{
    for (enum dtype to = 0; to < DTYPE_COUNT; to++)
        for (int mode = PTO_CAST_NONE; mode <= PTO_CAST_ODD && calls[to]; mode++)
            check(calls[to], to, from, mode, saturate);
}

#define CONVERT(to, op, from, ...) pto_##op(VIEW(to, dst), VIEW(from, src), mode)

#define TEST_FROM(from)                                                                            \
    PER_DTYPE(convert_##from, ANY, PARAMETERS, CONVERT, tcvt, from);                               \
    PER_DTYPE(saturate_##from, ANY, PARAMETERS, CONVERT, tcvt_sat, from);                          \
    Test(tcvt, converts_##from##_to_each_dtype_in_each_mode)                                       \
    {                                                                                              \
        check_from(from, convert_##from, false);                                                   \
        check_from(from, saturate_##from, true);                                                   \
    }

/* The library's own list, as those of each_dtype.h cannot be nested. */
PTO_DTYPES(TEST_FROM)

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

enum { HALF_VALUES = 1 << 16 };

typedef PTO_TILE(f32, 1, HALF_VALUES) every_value;

#define WIDEN(dt, ...)                                                                             \
    static PTO_TILE(dt, 1, HALF_VALUES) halves;                                                    \
    for (int k = 0; k < HALF_VALUES; k++)                                                          \
        halves.data[0][k].bits = (uint16_t)k;                                                      \
    pto_tcvt(wide, &halves, PTO_CAST_NONE)
PER_DTYPE(widen_every_value, EVERY_HALF, (every_value * wide), WIDEN);

#define NARROW(dt, ...)                                                                            \
    static PTO_TILE(dt, 1, HALF_VALUES) halves;                                                    \
    pto_tcvt(&halves, wide, PTO_CAST_NONE);                                                        \
    memcpy(bits, halves.data, sizeof halves.data)
PER_DTYPE(narrow, EVERY_HALF, (uint16_t * bits, const every_value *wide), NARROW);

DTYPE_TEST(tcvt, widens_every_half_and_narrows_the_tie_above_it, EVERY_HALF)
{
    static every_value wide;
    static uint16_t bits[HALF_VALUES];
    float *const x = wide.data[0];
    const int mantissa = mantissa_bits_of(dt);
    widen_every_value[dt](&wide);
    for (int k = 0; k < HALF_VALUES; k++) {
        EXPECT(same_number(x[k], decode_half((uint16_t)k, mantissa)), "widening %04x", k);
        x[k] += isfinite(x[k]) ? (float)copysignl(spacing_at(dt, x[k]) / 2, x[k]) : 0;
    }
    narrow[dt](bits, &wide);
    for (int k = 0; k < HALF_VALUES; k++)
        EXPECT(same_number(decode_half(bits[k], mantissa),
                           decode_half(encode_half(x[k], mantissa), mantissa)),
               "the tie above %04x", k);
}
