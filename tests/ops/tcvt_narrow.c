/* pto_tcvt to and from the storage dtypes. */
#include "../support/narrow.h"
#include "../support/views.h"

#include <pto/tcvt.h>

static bool holds_floats(enum dtype dt)
{
    return is_float(dt) || is_minifloat(dt);
}

static any_number converted(enum dtype to, enum dtype from, any_number x, int mode, bool saturate)
{
    if (is_float(to)) /* which holds every narrow value */
        return saturate && isinf(x) ? copysignl(most_of(to), x) : x;
    if (!holds_floats(to) && !holds_floats(from) && !saturate)
        return to == DTYPE_i4x2 ? decode_narrow(to, (unsigned)(any_integer)x % 16)
                                : wrapped(to, (any_integer)x);
    if (mode == PTO_CAST_NONE)
        mode = holds_floats(to) ? PTO_CAST_RINT : PTO_CAST_TRUNC;
    return rounded_to(to, x, (enum rounding)(mode - PTO_CAST_RINT), saturate);
}

/* RISC-V's arithmetic gives only one NaN, so there a NaN may give e2m1 either zero. */
#ifdef __riscv
#define DROPS_SIGN_OF_NAN true
#else
#define DROPS_SIGN_OF_NAN false
#endif

typedef void (*conversion)(const grid *dst, const grid *src, int mode, bool saturate);

static void check(conversion run, const grid *dst, const grid *src, int mode, bool saturate)
{
    run(dst, src, mode, saturate);
    EXPECT_INTACT(dst);
    EACH_VALUE(*dst, r, c)
    EXPECT(same_number(value_at(dst, r, c),
                       converted(dst->dt, src->dt, value_at(src, r, c), mode, saturate)) ||
               (DROPS_SIGN_OF_NAN && dst->dt == DTYPE_e2m1x2 && isnan(value_at(src, r, c)) &&
                value_at(dst, r, c) == 0),
           "mode %d, saturate %d: %La gave %La", mode - PTO_CAST_NONE, saturate,
           value_at(src, r, c), value_at(dst, r, c));
}

/* On or next to a value of `to`, or a tie between two. */
static any_number near_a_decision(enum dtype to, enum dtype from)
{
    const unsigned count = values_per_element(to) == 2 ? 16 : 256,
                   bits = (unsigned)random_bits() % count;
    any_number x = decode_narrow(to, bits);
    const any_number next = decode_narrow(to, (bits + 1) % count);
    if (random_bits() % 2)
        x = isfinite(next) && fabsl(next) > 0 ? (x + next) / 2
                                              : x + (x - decode_narrow(to, (bits - 1) % count)) / 2;
    if (isfinite(x))
        x += (is_float(from) ? spacing_at(from, x) : 1) * (any_number)random_between(-1, 1);
    return is_float(from) ? x : rounded_to(from, x, TOWARDS_ZERO, true);
}

static void check_shape(conversion run, enum dtype to, enum dtype from, int mode, bool saturate,
                        int64_t rows, int64_t values, int style)
{
    if (values_per_element(to) + values_per_element(from) > 2)
        values -= values % 2;
    const grid src = (is_storage(from) ? random_bits_grid : random_grid)(
                   0, from, rows, values / values_per_element(from), style),
               dst = random_bits_grid(1, to, rows, values / values_per_element(to), style);
    EACH_PLACE (src, r, c)
        if (!is_storage(from) && random_bits() % 3)
            set(&src, r, c, near_a_decision(to, from));
    check(run, &dst, &src, mode, saturate);
}

/* The loops that pto_tcvt shares for a mode that is not a constant. They are called directly, with
 * dtypes that are not constants either, as a call for each pair would take long to compile. */
static void convert_any(const grid *dst, const grid *src, int mode, bool saturate)
{
#define ID(unused, name, id, ...) id,
    const int ids[] = {PTO_DTYPE_TABLE_(ID, ~)};
    const pto_cast_ cast = pto_make_cast_(ids[dst->dt], ids[src->dt], mode, saturate);
    PTO_BY_KIND_OF_NARROW_CAST_(pto_convert_any_, cast.to, cast.from,
                                (&cast, dst->data, (ptrdiff_t)dst->step, src->data,
                                 (ptrdiff_t)src->step, dst->rows, values_in_row(dst)));
}

Test(tcvt_narrow, converts_between_any_two_dtypes_in_each_mode)
{
    for (enum dtype to = 0; to < DTYPE_COUNT; to++)
        for (enum dtype from = 0; from < DTYPE_COUNT; from++)
            for (int run = 0; run < 14 && (is_storage(to) || is_storage(from)); run++)
                check_shape(convert_any, to, from, PTO_CAST_NONE + run / 2, run % 2, 2,
                            random_between(1, VIEW_COLS), run);
}

/* `first` is the bits of the first element, and the others count on from it. */
static void check_counting(enum dtype to, enum dtype from, int first, int count)
{
    const grid src = random_bits_grid(0, from, 1, count, ROWS_END_AT_GUARD),
               dst = random_bits_grid(1, to, 1, values_in_row(&src) / values_per_element(to),
                                      ROWS_END_AT_GUARD);
    const grid bits = dense_grid(size_of(from) == 1 ? u8 : u16, src.data, 1, count);
    EACH_PLACE (bits, r, c)
        set(&bits, r, c, first + c);
    check(convert_any, &dst, &src, PTO_CAST_RINT, false);
}

Test(tcvt_narrow, takes_every_byte_and_every_f16)
{
    for (enum dtype dt = DTYPE_e4m3; dt <= DTYPE_i4x2; dt++) {
        for (enum dtype to = 0; to < DTYPE_COUNT; to++)
            for (int first = 0; first < 256; first += 128)
                check_counting(to, dt, first, 128);
        for (int first = 0; first < 1 << 16; first += 1024)
            check_counting(dt, f16, first, 1024);
    }
}

/* A constant mode gives a loop of its own. */
#define CONSTANT(op, to, from, MODE, saturates)                                                    \
    static void op##_##from##_##to(const grid *dst, const grid *src, int mode, bool saturate)      \
    {                                                                                              \
        (void)mode, (void)saturate;                                                                \
        pto_##op(VIEW(to, dst), VIEW(from, src), PTO_CAST_##MODE);                                 \
    }                                                                                              \
    Test(tcvt_narrow, op##_takes_##from##_to_##to)                                                 \
    {                                                                                              \
        EACH_SHAPE (run)                                                                           \
            check_shape(op##_##from##_##to, DTYPE_##to, DTYPE_##from, PTO_CAST_##MODE, saturates,  \
                        rows_of_run(run), cols_of_run(run), run);                                  \
    }
CONSTANT(tcvt, e4m3, f32, NONE, false)
CONSTANT(tcvt_sat, e2m1x2, bf16, RINT, true)
CONSTANT(tcvt, f16, e5m2, RINT, false)
CONSTANT(tcvt, i8, i4x2, NONE, false)

Test(tcvt_narrow, e4m3_keeps_its_top_binade_and_breaks_ties_to_even)
{
    const PTO_TILE(f32, 1, 8) x = {{{256, 272, 304, 448, 464, 0x1p-10F, 0x3p-10F, 600}}};
    const uint8_t expected[] = {0x78, 0x78, 0x7a, 0x7e, 0x7e, 0x00, 0x02, 0x7e};
    PTO_TILE(e4m3, 1, 8) narrow;
    pto_tcvt_sat(&narrow, &x, PTO_CAST_RINT);
    cr_assert(memcmp(narrow.data, expected, sizeof expected) == 0);
}
