/* Evaluates formula_list.inc. */
#include "formulas.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* The op's name without "t", "trowexpand" or "tcolexpand". */
static const char *stem_of(const char *op)
{
    return strstr(op, "expand") ? op + strlen("trowexpand") : op + 1;
}

/* The form with a scalar has an "s" after the formula's name. */
static inline bool is_named(const char *stem, const char *name)
{
    const size_t length = strlen(name);
    return stem[0] == name[0] && strncmp(stem, name, length) == 0 &&
           (!stem[length] || strcmp(stem + length, "s") == 0);
}

#define FOR_ANY(name, value)                                                                       \
    if (is_named(stem, name))                                                                      \
    return value

static _Noreturn void no_formula(const char *stem, enum dtype dt)
{
    (void)fprintf(stderr, "tests/support/formula_list.inc has no formula \"%s\" for %s\n", stem,
                  name_of(dt));
    abort();
}

static any_integer integer_power(any_integer base, any_integer exponent)
{
    if (exponent < 0)
        return base != 1 && base != -1 ? 0 : exponent % 2 ? base : 1;
    uint64_t power = 1;
    for (int bit = 63; bit >= 0; bit--)
        power *= power * (exponent >> bit & 1 ? (uint64_t)base : 1);
    return power;
}

static any_integer integer_formula(const char *stem, operands in)
{
    const any_integer a = (any_integer)in.a, b = (any_integer)in.b, c = (any_integer)in.c;
    const int bits = 8 * size_of(in.dt);
#define FOR_INTEGERS FOR_ANY
#define FOR_FLOATS(name, value) (void)0
#define WITHIN(bound, value) (value)
#define EITHER_ZERO(value) (value)
#define STEP(x, operator, y) ((x) operator(y))
#define times(x, y) ((any_integer)((uint64_t)(x) * (uint64_t)(y)))
#define larger(x, y) ((x) > (y) ? (x) : (y))
#include "formula_list.inc"
#undef FOR_INTEGERS
#undef FOR_FLOATS
#undef WITHIN
#undef EITHER_ZERO
#undef STEP
#undef times
#undef larger
    no_formula(stem, in.dt);
}

/* How far a float result may be from its formula. */
typedef struct {
    double ulps;
    bool either_zero;
} tolerance;

#define FOR_INTEGERS(name, value) (void)0
#define FOR_FLOATS FOR_ANY
#define WITHIN(bound, value) (allowed->ulps = (bound), value)
#define EITHER_ZERO(value) (allowed->either_zero = true, value)
#define STEP(x, operator, y)                                                                       \
    (compute_dtype(in.dt) == f64 ? (any_number)((double)(x) operator(double)(y))                   \
                                 : (any_number)((float)(x) operator(float)(y)))
#define MULTIPLY_ADD(x, y, z) multiply_add(in, fused, x, y, z)

static any_number times(any_number a, any_number b)
{
    return a * b;
}

static any_number larger(any_number a, any_number b)
{
    return isnan(a) || a > b ? a : b;
}

static any_number floored_remainder(any_number a, any_number b)
{
    const any_number rest = fmodl(a, b);
    return rest == 0 ? copysignl(0, b) : (rest < 0) != (b < 0) ? rest + b : rest;
}

static any_number multiply_add(operands in, bool fused, any_number x, any_number y, any_number z)
{
    if (!fused)
        return STEP(STEP(x, *, y), +, z);
    return compute_dtype(in.dt) == f64 ? (any_number)fma((double)x, (double)y, (double)z)
                                       : (any_number)fmaf((float)x, (float)y, (float)z);
}

static any_number float_formula(const char *stem, operands in, bool fused, tolerance *allowed)
{
    const any_number a = in.a, b = in.b, c = in.c, dst = in.dst;
#include "formula_list.inc"
    no_formula(stem, in.dt);
}

/* A half is computed in f32, so its one rounding hides the errors that WITHIN allows. */
static bool is_near_formula(const char *op, operands in, bool fused, any_number got)
{
    const double rounding = 0.501;
    tolerance allowed = {rounding, false};
    const any_number want = float_formula(stem_of(op), in, fused, &allowed);
    return ulps_between(in.dt, got, want) <=
               (compute_dtype(in.dt) == in.dt ? allowed.ulps : rounding) &&
           (isnan(got) || allowed.either_zero || !signbit(got) == !signbit(want));
}

any_number formula_value(const char *op, operands in)
{
    tolerance unused = {0};
    return is_float(in.dt) ? float_formula(stem_of(op), in, true, &unused)
                           : wrapped(in.dt, integer_formula(stem_of(op), in));
}

bool agrees_with_formula(const char *op, operands in, any_number got)
{
    if (!is_float(in.dt))
        return got == formula_value(op, in);
    return is_near_formula(op, in, true, got) || is_near_formula(op, in, false, got);
}

bool sorts_before(any_number a, int64_t a_index, any_number b, int64_t b_index)
{
    if (a == b || (isnan(a) && isnan(b)))
        return a_index < b_index;
    return isnan(a) || a > b;
}
