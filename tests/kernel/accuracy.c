/* The errors of the float functions: on every f16 and bf16 value, and on samples of f32 and f64.
 * With EXHAUSTIVE it takes every f32 value and larger samples, and prints what it measured. */
#include "../support/views.h"

#include <pto/pto.h>
#include <stdio.h>
#include <tgmath.h>

#ifdef EXHAUSTIVE
enum { F32_STRIDE = 1, SAMPLE_BATCHES = 20000 };
#else
enum { F32_STRIDE = 65521, SAMPLE_BATCHES = 10 };
#endif
enum { BATCH = 1024 };

/* Runs an op on BATCH elements of each array. Only pto_tpow reads `second`. */
#define PARAMETERS (void *results, const void *first, const void *second)
typedef void(*batch_call) PARAMETERS;

typedef struct {
    double ulps;
    any_number input;
} largest_error;

static void note(largest_error *worst, double ulps, any_number input)
{
    if (ulps > worst->ulps)
        *worst = (largest_error){ulps, input};
}

static void judge(const char *op, enum dtype dt, largest_error worst, double bound)
{
#ifdef EXHAUSTIVE
    printf("%s %s %s: %.3f ULP, at %La\n", PTO_BACKEND_NAME, op, name_of(dt), worst.ulps,
           worst.input);
#endif
    cr_assert(worst.ulps <= bound, "%s %s is off by %.3f ULP at %La", op, name_of(dt), worst.ulps,
              worst.input);
}

/* As ulps_between, but quick enough for 2^32 values. */
static double f32_error(float got, double exact)
{
    if (!(fabs(exact) > 0x1p-126 && fabs(exact) < 0x1p127))
        return (float)exact == got && (exact == got || fabs(exact) < 0x1p-160) ? 0
               : isnan(got) && isnan(exact)                                    ? 0
                                            : ulps_between(f32, got, exact);
    uint64_t bits = 0;
    double leading = 0;
    memcpy(&bits, &exact, sizeof bits);
    bits &= 0x7ff0000000000000U;
    memcpy(&leading, &bits, sizeof bits);
    return isnan(got) ? INFINITY : fabs(got - exact) / leading * 0x1p23;
}

static any_number between(any_number low, any_number high)
{
    return low + (high - low) * (any_number)random_bits() / (any_number)UINT64_MAX;
}

/* In turn: a number of any size, one from the range that exp maps to finite numbers, two that are
 * near 1, two from where the activations bend, and the nearest to a multiple of pi / 2. */
static double f64_sample(int k)
{
    switch (k % 7) {
    case 0: return (double)random_number(f64);
    case 1: return (double)between(-746, 710);
    case 2: return (double)between(0.5, 2);
    case 3: return (double)(1 + ldexpl(between(-1, 1), -k % 53));
    case 4: return (double)between(-40, 40);
    case 5: return (double)between(-3, 3);
    default: return (double)(rintl(ldexpl(between(-1, 1), k % 50)) * acosl(0));
    }
}

static largest_error on_every_half(batch_call call, enum dtype dt, double (*formula)(double))
{
    const int mantissa = mantissa_bits_of(dt);
    uint16_t in[BATCH], out[BATCH];
    largest_error worst = {0};
    for (int first = 0; first <= UINT16_MAX; first += BATCH) {
        for (int k = 0; k < BATCH; k++)
            in[k] = (uint16_t)(first + k);
        call(out, in, NULL);
        for (int k = 0; k < BATCH; k++) {
            const double x = decode_half(in[k], mantissa);
            note(&worst, ulps_between(dt, decode_half(out[k], mantissa), formula(x)), x);
        }
    }
    return worst;
}

static largest_error on_f32(batch_call call, double (*formula)(double))
{
    float in[BATCH], out[BATCH];
    largest_error worst = {0};
    for (uint64_t bits = 0; bits <= UINT32_MAX;) {
        for (int k = 0; k < BATCH; k++, bits += F32_STRIDE)
            memcpy(&in[k], &bits, sizeof in[k]);
        call(out, in, NULL);
        for (int k = 0; k < BATCH; k++)
            note(&worst, f32_error(out[k], formula(in[k])), in[k]);
    }
    return worst;
}

static largest_error on_f64(batch_call call, any_number (*formula)(any_number))
{
    double in[BATCH], out[BATCH];
    largest_error worst = {0};
    for (int batch = 0; batch < SAMPLE_BATCHES; batch++) {
        for (int k = 0; k < BATCH; k++)
            in[k] = f64_sample(k);
        call(out, in, NULL);
        for (int k = 0; k < BATCH; k++)
            note(&worst, ulps_between(f64, out[k], formula(in[k])), in[k]);
    }
    return worst;
}

/* A half must be rounded to nearest, whatever the bound for f32 and f64. */
static void check_function(const char *op, batch_call call, enum dtype dt,
                           double (*formula)(double), any_number (*long_formula)(any_number),
                           double bound)
{
    if (dt == f64)
        judge(op, dt, on_f64(call, long_formula), bound);
    else if (dt == f32)
        judge(op, dt, on_f32(call, formula), bound);
    else
        judge(op, dt, on_every_half(call, dt, formula), 0.501);
}

#define APPLY(dt, op, ...)                                                                         \
    PTO_TILE(dt, 1, BATCH) in, out;                                                                \
    (void)second;                                                                                  \
    memcpy(in.data, first, sizeof in.data);                                                        \
    pto_##op(&out, &in);                                                                           \
    memcpy(results, out.data, sizeof out.data)

/* The formula is of x, and <tgmath.h> evaluates it in double or, for f64, in long double. */
#define TEST_FUNCTION(op, formula, bound)                                                          \
    PER_DTYPE(op, EVERY_FLOAT, PARAMETERS, APPLY, op);                                             \
    static double op##_formula(double x)                                                           \
    {                                                                                              \
        return formula;                                                                            \
    }                                                                                              \
    static any_number op##_long_formula(any_number x)                                              \
    {                                                                                              \
        return formula;                                                                            \
    }                                                                                              \
    DTYPE_TEST(op, is_within_its_bound, EVERY_FLOAT)                                               \
    {                                                                                              \
        check_function(#op, op[dt], dt, op##_formula, op##_long_formula, bound);                   \
    }

TEST_FUNCTION(texp, exp(x), 2)
TEST_FUNCTION(tlog, log(x), 2)
TEST_FUNCTION(tsqrt, sqrt(x), 0.501)
TEST_FUNCTION(trsqrt, 1 / sqrt(x), 2)
TEST_FUNCTION(trecip, 1 / x, 0.501)
TEST_FUNCTION(ttanh, tanh(x), 4)
TEST_FUNCTION(tsigmoid, 1 / (1 + exp(-x)), 4)
TEST_FUNCTION(terf, erf(x), 4)
TEST_FUNCTION(tsin, sin(x), 4)
TEST_FUNCTION(tcos, cos(x), 4)

/* A constant in the precision of x. Far below 0 these three are -0, where the formula is NaN. */
#define LIKE_X(constant) ((__typeof__(x))constant)
TEST_FUNCTION(tsilu, fmax(x, -1e4) / (1 + exp(-x)), 4)
TEST_FUNCTION(tgelu, fmax(x, -1e4) * erfc(x * -LIKE_X(0.707106781186547524401L)) / 2, 4)
TEST_FUNCTION(tgelu_tanh,
              fmax(x, -1e4) / (1 + exp(-LIKE_X(1.595769121605730711760L) *
                                       (x + LIKE_X(0.044715L) * x * x * x))),
              4)

#define F32_AND_F64(X, ...) X(f32, __VA_ARGS__) X(f64, __VA_ARGS__)
#define POWER(dt, ...)                                                                             \
    PTO_TILE(dt, 1, BATCH) base, exponent, out;                                                    \
    memcpy(base.data, first, sizeof base.data);                                                    \
    memcpy(exponent.data, second, sizeof exponent.data);                                           \
    pto_tpow(&out, &base, &exponent);                                                              \
    memcpy(results, out.data, sizeof out.data)
PER_DTYPE(power, F32_AND_F64, PARAMETERS, POWER);

/* The exponents make the results cover the whole range, as the error is largest at its ends. */
DTYPE_TEST(tpow, is_within_its_bound, F32_AND_F64)
{
    static double memory[3][BATCH];
    const grid all = {
        .dt = dt, .rows = 3, .cols = BATCH, .step = sizeof memory[0], .data = (char *)memory};
    const any_number largest_log = dt == f32 ? 104 : 746;
    enum { RESULT, BASE, EXPONENT };
    largest_error worst = {0};
    for (int batch = 0; batch < SAMPLE_BATCHES; batch++) {
        for (int k = 0; k < BATCH; k++) {
            set(&all, BASE, k, fabsl(k % 4 ? f64_sample(k) : random_number(dt)));
            set(&all, EXPONENT, k, between(-largest_log, largest_log) / logl(at(&all, BASE, k)));
        }
        power[dt](memory[RESULT], memory[BASE], memory[EXPONENT]);
        for (int k = 0; k < BATCH; k++) {
            const any_number base = at(&all, BASE, k);
            note(&worst, ulps_between(dt, at(&all, RESULT, k), powl(base, at(&all, EXPONENT, k))),
                 base);
        }
    }
    judge("tpow", dt, worst, 2);
}
