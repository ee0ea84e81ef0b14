/* The errors of the float functions: on every f16 and bf16 value, and on samples of f32 and f64.
 * With EXHAUSTIVE it takes every f32 value and larger samples, and prints what it measured. */
#include "../support/views.h"

#include <pto/pto.h>
#include <stdio.h>
#include <string.h>

#ifdef EXHAUSTIVE
enum { F32_STRIDE = 1, SAMPLE_BATCHES = 20000 };
#else
enum { F32_STRIDE = 65521, SAMPLE_BATCHES = 10 };
#endif
enum { BATCH = 1024 };

static void judge(const char *name, const char *dtype, double worst, any_number where, double bound)
{
#ifdef EXHAUSTIVE
    printf("%s %s %s: %.3f ULP, at %La\n", PTO_BACKEND_NAME, name, dtype, worst, where);
#endif
    cr_assert(worst <= bound, "%s %s is off by %.3f ULP at %La", name, dtype, worst, where);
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

/* Any size, the whole range of exp, and the neighbourhood of 1. */
static double f64_sample(int k)
{
    return (double)(k % 4 == 0   ? random_number(f64)
                    : k % 4 == 1 ? between(-746, 710)
                    : k % 4 == 2 ? between(0.5, 2)
                                 : 1 + ldexpl(between(-1, 1), -k % 53));
}

#define KEEP_WORST(error, x)                                                                       \
    if ((error) > worst)                                                                           \
    worst = (error), where = (x)

#define EVERY_HALF(dt, op, formula, mantissa)                                                      \
    Test(op, rounds_every_##dt##_value_to_nearest)                                                 \
    {                                                                                              \
        static PTO_TILE(dt, 1, 65536) in, out;                                                     \
        double worst = 0;                                                                          \
        any_number where = 0;                                                                      \
        for (int k = 0; k < 65536; k++)                                                            \
            in.data[0][k].bits = (uint16_t)k;                                                      \
        pto_##op(&out, &in);                                                                       \
        for (int k = 0; k < 65536; k++) {                                                          \
            const double x = decode_half((uint16_t)k, mantissa),                                   \
                         error = ulps_between(dt, decode_half(out.data[0][k].bits, mantissa),      \
                                              formula());                                          \
            KEEP_WORST(error, x);                                                                  \
        }                                                                                          \
        judge(#op, #dt, worst, where, 0.501);                                                      \
    }

#define FUNCTION(op, formula, bound)                                                               \
    EVERY_HALF(f16, op, formula, 10)                                                               \
    EVERY_HALF(bf16, op, formula, 7)                                                               \
    Test(op, is_within_its_bound_in_f32)                                                           \
    {                                                                                              \
        PTO_TILE(f32, 1, BATCH) in, out;                                                           \
        double worst = 0;                                                                          \
        any_number where = 0;                                                                      \
        for (uint64_t next = 0; next <= UINT32_MAX;) {                                             \
            for (int k = 0; k < BATCH; k++, next += F32_STRIDE)                                    \
                memcpy(&in.data[0][k], &next, sizeof(float));                                      \
            pto_##op(&out, &in);                                                                   \
            for (int k = 0; k < BATCH; k++) {                                                      \
                const double x = in.data[0][k], error = f32_error(out.data[0][k], formula());      \
                KEEP_WORST(error, x);                                                              \
            }                                                                                      \
        }                                                                                          \
        judge(#op, "f32", worst, where, bound);                                                    \
    }                                                                                              \
    Test(op, is_within_its_bound_in_f64)                                                           \
    {                                                                                              \
        PTO_TILE(f64, 1, BATCH) in, out;                                                           \
        double worst = 0;                                                                          \
        any_number where = 0;                                                                      \
        for (int batch = 0; batch < SAMPLE_BATCHES; batch++) {                                     \
            for (int k = 0; k < BATCH; k++)                                                        \
                in.data[0][k] = f64_sample(k);                                                     \
            pto_##op(&out, &in);                                                                   \
            for (int k = 0; k < BATCH; k++) {                                                      \
                const any_number x = in.data[0][k];                                                \
                const double error = ulps_between(f64, out.data[0][k], formula(l));                \
                KEEP_WORST(error, x);                                                              \
            }                                                                                      \
        }                                                                                          \
        judge(#op, "f64", worst, where, bound);                                                    \
    }

#define EXP(suffix) exp##suffix(x)
#define LOG(suffix) log##suffix(x)
#define SQRT(suffix) sqrt##suffix(x)
#define RSQRT(suffix) 1 / sqrt##suffix(x)
#define RECIP(suffix) 1 / x

FUNCTION(texp, EXP, 2)
FUNCTION(tlog, LOG, 2)
FUNCTION(tsqrt, SQRT, 0.501)
FUNCTION(trsqrt, RSQRT, 2)
FUNCTION(trecip, RECIP, 0.501)

/* The exponent is chosen so that the results cover the whole range, where the error is largest. */
#define POWER(dt, reach)                                                                           \
    Test(tpow, is_within_its_bound_in_##dt)                                                        \
    {                                                                                              \
        PTO_TILE(dt, 1, BATCH) base, exponent, out;                                                \
        double worst = 0;                                                                          \
        any_number where = 0;                                                                      \
        for (int batch = 0; batch < SAMPLE_BATCHES; batch++) {                                     \
            for (int k = 0; k < BATCH; k++) {                                                      \
                base.data[0][k] = (pto_##dt)fabsl(k % 4 ? f64_sample(k) : random_number(dt));      \
                exponent.data[0][k] =                                                              \
                    (pto_##dt)(between(-(reach), reach) / logl(base.data[0][k]));                  \
            }                                                                                      \
            pto_tpow(&out, &base, &exponent);                                                      \
            for (int k = 0; k < BATCH; k++) {                                                      \
                const double error =                                                               \
                    ulps_between(dt, out.data[0][k], powl(base.data[0][k], exponent.data[0][k]));  \
                KEEP_WORST(error, base.data[0][k]);                                                \
            }                                                                                      \
        }                                                                                          \
        judge("tpow", #dt, worst, where, 2);                                                       \
    }
POWER(f32, 104)
POWER(f64, 746)
