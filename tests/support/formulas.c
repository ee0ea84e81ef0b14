#include "formulas.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* tadd, tadds, trowexpandadd and tcolexpandadd all have the stem "add". */
static bool has_stem(const char *op, const char *stem)
{
    const char *name = strstr(op, "expand") ? op + strlen("trowexpand") : op + 1;
    const size_t length = strlen(stem);
    return strncmp(name, stem, length) == 0 && (!name[length] || strcmp(name + length, "s") == 0);
}

#define FORMULA(stem, value)                                                                       \
    if (has_stem(op, stem))                                                                        \
    return value

static _Noreturn void no_formula(const char *op)
{
    printf("%s has no formula in %s\n", op, __FILE__);
    abort();
}

static uint64_t wrapping_power(uint64_t base, uint64_t exponent)
{
    uint64_t power = 1;
    for (int bit = 63; bit >= 0; bit--)
        power *= power * (exponent >> bit & 1 ? base : 1);
    return power;
}

static any_integer integer_formula(const char *op, any_integer a, any_integer b, any_integer c,
                                   int bits)
{
    const bool shifts = b >= 0 && b < bits;
    FORMULA("add", a + b);
    FORMULA("sub", a - b);
    FORMULA("mul", (any_integer)((uint64_t)a * (uint64_t)b));
    FORMULA("div", b ? a / b : 0);
    FORMULA("divs_rev", a ? b / a : 0);
    FORMULA("min", a < b ? a : b);
    FORMULA("max", a > b ? a : b);
    FORMULA("fmod", b ? a % b : 0);
    FORMULA("rem", b ? (a % b + b) % b : 0);
    FORMULA("pow", b >= 0              ? (any_integer)wrapping_power((uint64_t)a, (uint64_t)b)
                   : a != 1 && a != -1 ? 0
                   : b % 2             ? a
                                       : 1);
    FORMULA("log", a > 0 ? (any_integer)logl((any_number)a) : 0);
    FORMULA("and", a & b);
    FORMULA("or", a | b);
    FORMULA("xor", a ^ b);
    FORMULA("not", ~a);
    FORMULA("shl", shifts ? (any_integer)((uint64_t)a << b) : 0);
    FORMULA("shr", shifts ? a >> b : -(a < 0));
    FORMULA("abs", a < 0 ? -a : a);
    FORMULA("neg", -a);
    FORMULA("relu", a < 0 ? 0 : a);
    FORMULA("addc", a + b + c);
    FORMULA("addsc", a + b + c);
    FORMULA("subc", a - b + c);
    FORMULA("subsc", a - b + c);
    no_formula(op);
}

typedef struct {
    any_number value;
    double ulps;
    bool either_zero;
} expected;

#define ROUNDED(value) ((expected){value, 0.501, false})
#define WITHIN(ulps, value) ((expected){value, size_of(in.dt) == 2 ? 0.501 : (ulps), false})
#define EXTREME(value) ((expected){value, 0.501, true})

/* One operation in the precision that the dtype is computed in. */
#define STEP(x, operator, y)                                                                       \
    (in.dt == f64 ? (any_number)((double)(x) operator(double)(y))                                  \
                  : (any_number)((float)(x) operator(float)(y)))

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
    return in.dt == f64 ? (any_number)fma((double)x, (double)y, (double)z)
                        : (any_number)fmaf((float)x, (float)y, (float)z);
}

static expected float_formula(const char *op, operands in, bool fused)
{
    const any_number a = in.a, b = in.b;
    FORMULA("add", ROUNDED(a + b));
    FORMULA("sub", ROUNDED(a - b));
    FORMULA("mul", ROUNDED(a * b));
    FORMULA("div", ROUNDED(a / b));
    FORMULA("divs_rev", ROUNDED(b / a));
    FORMULA("min", EXTREME(-larger(-a, -b)));
    FORMULA("max", EXTREME(larger(a, b)));
    FORMULA("fmod", ROUNDED(fmodl(a, b)));
    FORMULA("rem", ROUNDED(floored_remainder(a, b)));
    FORMULA("pow", WITHIN(2, powl(a, b)));
    FORMULA("abs", ROUNDED(fabsl(a)));
    FORMULA("neg", ROUNDED(-a));
    FORMULA("relu", EXTREME(larger(a, 0)));
    FORMULA("exp", WITHIN(2, expl(a)));
    FORMULA("expdif", WITHIN(2, a == -INFINITY ? 0 : expl(STEP(a, -, b))));
    FORMULA("log", WITHIN(2, logl(a)));
    FORMULA("sqrt", ROUNDED(sqrtl(a)));
    FORMULA("rsqrt", WITHIN(2, 1 / sqrtl(a)));
    FORMULA("recip", ROUNDED(1 / a));
    FORMULA("prelu", ROUNDED(a > 0 ? a : a * b));
    FORMULA("lrelu", ROUNDED(a > 0 ? a : a * b));
    FORMULA("subrelu", EXTREME(larger(a - b, 0)));
    FORMULA("addc", ROUNDED(STEP(a, +, b) + in.c));
    FORMULA("addsc", ROUNDED(STEP(a, +, b) + in.c));
    FORMULA("subc", ROUNDED(STEP(a, -, b) + in.c));
    FORMULA("subsc", ROUNDED(STEP(a, -, b) + in.c));
    FORMULA("muladddst", ROUNDED(multiply_add(in, fused, a, b, in.dst)));
    FORMULA("axpy", ROUNDED(multiply_add(in, fused, a, b, in.dst)));
    FORMULA("fusedmuladd", ROUNDED(multiply_add(in, fused, a, in.dst, b)));
    FORMULA("fusedmuladdrelu", EXTREME(larger(multiply_add(in, fused, a, in.dst, b), 0)));
    no_formula(op);
}

static bool is_near(enum dtype dt, any_number got, expected want)
{
    return ulps_between(dt, got, want.value) <= want.ulps &&
           (isnan(got) || want.either_zero || !signbit(got) == !signbit(want.value));
}

any_number formula_value(const char *op, operands in)
{
    if (is_float(in.dt))
        return float_formula(op, in, true).value;
    return wrapped(in.dt, integer_formula(op, (any_integer)in.a, (any_integer)in.b,
                                          (any_integer)in.c, 8 * size_of(in.dt)));
}

bool agrees_with_formula(const char *op, operands in, any_number got)
{
    if (!is_float(in.dt))
        return got == formula_value(op, in);
    return is_near(in.dt, got, float_formula(op, in, true)) ||
           is_near(in.dt, got, float_formula(op, in, false));
}

bool sorts_before(any_number a, int64_t a_index, any_number b, int64_t b_index)
{
    if (a == b || (isnan(a) && isnan(b)))
        return a_index < b_index;
    return isnan(a) || a > b;
}

uint32_t philox_word(const uint32_t key[2], const uint32_t counter[4], int rounds, int64_t n)
{
    uint32_t x[4], bumped[2] = {key[0], key[1]};
    uint64_t carry = (uint64_t)n / 4;
    for (int k = 0; k < 4; k++, carry >>= 32)
        x[k] = (uint32_t)(carry += counter[k]);
    for (; rounds > 0; rounds--, bumped[0] += 0x9e3779b9, bumped[1] += 0xbb67ae85) {
        const uint64_t first = x[0] * (uint64_t)0xd2511f53, second = x[2] * (uint64_t)0xcd9e8d57;
        x[0] = (uint32_t)(second >> 32) ^ x[1] ^ bumped[0];
        x[1] = (uint32_t)second;
        x[2] = (uint32_t)(first >> 32) ^ x[3] ^ bumped[1];
        x[3] = (uint32_t)first;
    }
    return x[n % 4];
}
