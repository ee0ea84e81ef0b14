#include "formulas.h"

#include "../ir/bounds.h"
#include "../ir/constant.h"

#include <math.h>

typedef enum {
    ADD,
    SUBTRACT,
    MULTIPLY,
    DIVIDE,
    MODULO,
    LARGER,
    SMALLER,
    POWER,
    NEGATE,
    MAGNITUDE,
    IS_EQUAL,
    IS_NOT_EQUAL,
    IS_LESS,
    IS_AT_MOST,
    IS_GREATER,
    IS_AT_LEAST,
    CHOOSE,
    CONVERT,
    OF_FLOATS
} operation;

struct formula {
    const char *ops;
    operation operation;
    double (*function)(double x); /* for OF_FLOATS */
};

static double reciprocal(double x)
{
    return 1 / x;
}

static double reciprocal_root(double x)
{
    return 1 / sqrt(x);
}

static const formula formulas[] = {
    {"add reduce_sum", ADD, NULL},
    {"sub", SUBTRACT, NULL},
    {"mul reduce_prod", MULTIPLY, NULL},
    {"div", DIVIDE, NULL},
    {"mod", MODULO, NULL},
    {"max reduce_max", LARGER, NULL},
    {"min reduce_min", SMALLER, NULL},
    {"pow", POWER, NULL},
    {"neg", NEGATE, NULL},
    {"abs", MAGNITUDE, NULL},
    {"equal", IS_EQUAL, NULL},
    {"not_equal", IS_NOT_EQUAL, NULL},
    {"less", IS_LESS, NULL},
    {"less_equal", IS_AT_MOST, NULL},
    {"greater", IS_GREATER, NULL},
    {"greater_equal", IS_AT_LEAST, NULL},
    {"where", CHOOSE, NULL},
    {"cast", CONVERT, NULL},
    {"sqrt", OF_FLOATS, sqrt},
    {"rsqrt", OF_FLOATS, reciprocal_root},
    {"recip", OF_FLOATS, reciprocal},
    {"exp", OF_FLOATS, exp},
    {"log", OF_FLOATS, log},
    {"sin", OF_FLOATS, sin},
    {"cos", OF_FLOATS, cos},
    {"tanh", OF_FLOATS, tanh},
    {"erf", OF_FLOATS, erf},
    {"floor", OF_FLOATS, floor},
    {"ceil", OF_FLOATS, ceil},
    {"rint", OF_FLOATS, rint},
};

/* A cast is folded only in the modes that C's own conversions have. */
static bool rounds_as_c(const op *o)
{
    const bool to_integer = is_float(input_of(o, 0)->dtype) && is_integer(result_of(o)->dtype);
    return equal(attr(o, "round")->word, to_integer ? "trunc" : "none");
}

const formula *formula_for(const op *o)
{
    for (const formula *f = formulas; f < formulas + COUNT_OF(formulas); f++)
        if (index_among(o->def->name, f->ops) >= 0)
            return f->operation != CONVERT || rounds_as_c(o) ? f : NULL;
    return NULL;
}

static double value_of_element(element_of e)
{
    return e.tensor ? element_value(e.tensor, e.index) : 0;
}

static double on_floats(const formula *f, double a, double b)
{
    switch (f->operation) {
    case ADD: return a + b;
    case SUBTRACT: return a - b;
    case MULTIPLY: return a * b;
    case DIVIDE: return a / b;
    case LARGER: return a > b || isnan(a) ? a : b;
    case SMALLER: return a < b || isnan(a) ? a : b;
    case POWER: return pow(a, b);
    case NEGATE: return -a;
    case MAGNITUDE: return fabs(a);
    case IS_EQUAL: return a == b;
    case IS_NOT_EQUAL: return a != b;
    case IS_LESS: return a < b;
    case IS_AT_MOST: return a <= b;
    case IS_GREATER: return a > b;
    case IS_AT_LEAST: return a >= b;
    case OF_FLOATS: return f->function(a);
    default: return a;
    }
}

/* Both are widened to 64 bits, and sums and products wrap. */
static bool on_integers(operation what, uint64_t a, uint64_t b, bool has_sign, uint64_t *result)
{
    const bool is_less = has_sign ? (int64_t)a < (int64_t)b : a < b;
    const bool is_negative = has_sign && (int64_t)a < 0;
    if ((what == DIVIDE || what == MODULO) && (int64_t)b <= 0)
        return false;
    const uint64_t size = is_negative ? 0 - a : a;
    switch (what) {
    case ADD: *result = a + b; break;
    case SUBTRACT: *result = a - b; break;
    case MULTIPLY: *result = a * b; break;
    case DIVIDE: *result = is_negative ? 0 - size / b : size / b; break;
    case MODULO: *result = is_negative ? (b - size % b) % b : size % b; break;
    case LARGER: *result = is_less ? b : a; break;
    case SMALLER: *result = is_less ? a : b; break;
    case NEGATE: *result = 0 - a; break;
    case MAGNITUDE: *result = size; break;
    case IS_EQUAL: *result = a == b; break;
    case IS_NOT_EQUAL: *result = a != b; break;
    case IS_LESS: *result = is_less; break;
    case IS_AT_MOST: *result = is_less || a == b; break;
    case IS_GREATER: *result = !is_less && a != b; break;
    case IS_AT_LEAST: *result = !is_less; break;
    case CONVERT: *result = a; break;
    default: return false;
    }
    return true;
}

static bool fits(double value, dtype dt)
{
    const double end = ldexp(1, 8 * dtype_bytes(dt) - is_signed(dt));
    return value < end && value > (is_signed(dt) ? -end - 1 : -1);
}

bool apply_formula(const formula *f, const element_of *arguments, dtype dt, void *data,
                   int64_t index)
{
    const element_of a = arguments[0], b = arguments[1];
    uint64_t bits = 0;
    if (f->operation == CHOOSE) {
        const element_of chosen = arguments[value_of_element(a) != 0 ? 1 : 2];
        bits = element_bits(chosen.tensor, chosen.index);
    } else if (is_integer(a.tensor->dtype) && is_integer(dt)) {
        if (!on_integers(f->operation, widened_bits(a.tensor, a.index),
                         b.tensor ? widened_bits(b.tensor, b.index) : 0, is_signed(a.tensor->dtype),
                         &bits))
            return false;
    } else {
        const double value = on_floats(f, value_of_element(a), value_of_element(b));
        if (f->operation == MODULO || (is_integer(dt) && !fits(value, dt)))
            return false;
        bits = is_float(dt) ? float_bits(value, dt)
               : value < 0  ? (uint64_t)(int64_t)value
                            : (uint64_t)value;
    }
    store_bits(data, dt, index, bits);
    return true;
}

/* 1 if a < b and otherwise 0, which perhaps only run time tells. */
static const expr *less_than(const expr *a, const expr *b)
{
    const expr *gap = minus(b, a);
    if (is_always_negative(minus(constant(0), gap)))
        return constant(1);
    if (is_always_negative(minus(gap, constant(1))))
        return constant(0);
    return apply_function(MINIMUM, constant(1), apply_function(MAXIMUM, gap, constant(0)));
}

/* An expression's own division rounds down, and that of the op towards 0. */
static const expr *truncated_quotient(const expr *a, const expr *b)
{
    const expr *zero = constant(0), *exact = exact_quotient(a, b);
    if (exact || is_nonnegative(a))
        return exact ? exact : apply_function(QUOTIENT, a, b);
    return minus(apply_function(QUOTIENT, apply_function(MAXIMUM, a, zero), b),
                 apply_function(QUOTIENT, apply_function(MAXIMUM, minus(zero, a), zero), b));
}

static const expr *on_expressions(operation what, const expr *a, const expr *b)
{
    const expr *zero = constant(0), *one = constant(1);
    const bool divides = b && is_nonnegative(b) && !equals(b, 0);
    switch (what) {
    case ADD: return plus(a, b);
    case SUBTRACT: return minus(a, b);
    case MULTIPLY: return times(a, b);
    case DIVIDE: return divides ? truncated_quotient(a, b) : NULL;
    case MODULO: return divides ? apply_function(REMAINDER, a, b) : NULL;
    case LARGER: return apply_function(MAXIMUM, a, b);
    case SMALLER: return apply_function(MINIMUM, a, b);
    case NEGATE: return minus(zero, a);
    case MAGNITUDE: return apply_function(MAXIMUM, a, minus(zero, a));
    case IS_EQUAL: return minus(one, plus(less_than(a, b), less_than(b, a)));
    case IS_NOT_EQUAL: return plus(less_than(a, b), less_than(b, a));
    case IS_LESS: return less_than(a, b);
    case IS_AT_MOST: return minus(one, less_than(b, a));
    case IS_GREATER: return less_than(b, a);
    case IS_AT_LEAST: return minus(one, less_than(a, b));
    case CONVERT: return a;
    default: return NULL;
    }
}

/* Sizes are taken to fit 32 bits. Narrower dtypes could wrap, so they only hold truth values. */
const expr *apply_to_expressions(const formula *f, const element_of *arguments, dtype dt)
{
    const expr *x[MOST_ARGUMENTS] = {0};
    for (int k = 0; k < MOST_ARGUMENTS && arguments[k].tensor; k++) {
        if (!is_integer(arguments[k].tensor->dtype))
            return NULL;
        x[k] = element_expr(arguments[k].tensor, arguments[k].index);
        if (f->operation != CHOOSE && is_constant(x[k]) && !is_exact_constant(x[k]))
            return NULL;
    }
    if (!x[0] || (f->operation == CHOOSE && (!x[1] || !x[2])))
        return NULL;
    if (f->operation == CHOOSE && is_constant(x[0]))
        return x[equals(x[0], 0) ? 2 : 1];
    const expr *result =
        f->operation == CHOOSE
            ? plus(x[2], times(on_expressions(IS_NOT_EQUAL, x[0], constant(0)), minus(x[1], x[2])))
            : on_expressions(f->operation, x[0], x[1]);
    const bool is_wide = is_signed(dt) && dtype_bytes(dt) >= 4;
    return result && (is_wide || (is_always_negative(minus(constant(-1), result)) &&
                                  is_always_negative(minus(result, constant(2)))))
               ? result
               : NULL;
}
