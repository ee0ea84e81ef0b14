#!/usr/bin/env bash
# Under -ffast-math, finite results stay near their bounds, and integer ops stay exact.
. "$(dirname "$0")/common.sh"

cat >ops.c <<'END'
#include <pto/pto.h>
#define FLOATS(dt)                                                                                 \
    void ops_##dt(pto_##dt *out, const pto_##dt *in)                                               \
    {                                                                                              \
        const pto_layout all = pto_dense(13, 64);                                                  \
        PTO_TILE(dt, 1, 64) x, y, t;                                                               \
        pto_tload(&x, in, &all, 0, 0);                                                             \
        pto_tload(&y, in, &all, 1, 0);                                                             \
        pto_texp(&t, &y);                                                                          \
        pto_tstore(out, &all, &t, 0, 0);                                                           \
        pto_tlog(&t, &x);                                                                          \
        pto_tstore(out, &all, &t, 1, 0);                                                           \
        pto_trsqrt(&t, &x);                                                                        \
        pto_tstore(out, &all, &t, 2, 0);                                                           \
        pto_tpow(&t, &x, &y);                                                                      \
        pto_tstore(out, &all, &t, 3, 0);                                                           \
        pto_tfmod(&t, &y, &x);                                                                     \
        pto_tstore(out, &all, &t, 4, 0);                                                           \
        pto_tmuls(&y, &y, 0.0625);                                                                 \
        pto_ttanh(&t, &y);                                                                         \
        pto_tstore(out, &all, &t, 5, 0);                                                           \
        pto_tsigmoid(&t, &y);                                                                      \
        pto_tstore(out, &all, &t, 6, 0);                                                           \
        pto_terf(&t, &y);                                                                          \
        pto_tstore(out, &all, &t, 7, 0);                                                           \
        pto_tsin(&t, &y);                                                                          \
        pto_tstore(out, &all, &t, 8, 0);                                                           \
        pto_tcos(&t, &y);                                                                          \
        pto_tstore(out, &all, &t, 9, 0);                                                           \
        pto_tsilu(&t, &y);                                                                         \
        pto_tstore(out, &all, &t, 10, 0);                                                          \
        pto_tgelu(&t, &y);                                                                         \
        pto_tstore(out, &all, &t, 11, 0);                                                          \
        pto_tgelu_tanh(&t, &y);                                                                    \
        pto_tstore(out, &all, &t, 12, 0);                                                          \
    }
FLOATS(f32)
FLOATS(f64)
#define QUOTIENTS(dt)                                                                              \
    void divide_##dt(void *a, const void *b)                                                       \
    {                                                                                              \
        typedef PTO_TILE(dt, 1, 64) line;                                                          \
        pto_tdiv((line *)a, (line *)a, (const line *)b);                                           \
    }
QUOTIENTS(u16)
QUOTIENTS(u32)
END
cat >check.c <<'END'
#include <grid.h>
#include <math.h>
#include <stdio.h>
void ops_f32(float *, const float *), ops_f64(double *, const double *);
void divide_u16(void *, const void *), divide_u32(void *, const void *);
static double worst;
#define FLOATS(dt, type)                                                                           \
    {                                                                                              \
        type in[5][64], out[13][64];                                                               \
        for (int k = 0; k < 64; k++) {                                                             \
            in[0][k] = (type)random_between(400000, 2500000) / 1000000;                            \
            in[1][k] = (type)random_between(-80000000, 80000000) / 1000000;                        \
        }                                                                                          \
        ops_##dt(out[0], in[0]);                                                                   \
        for (int k = 0; k < 13 * 64; k++) {                                                        \
            const any_number x = in[0][k % 64], y = in[1][k % 64], a = y / 16;                     \
            const any_number u = sqrtl(8 / acosl(-1)) * (a + 0.044715L * a * a * a);               \
            const any_number want[] = {expl(y), logl(x), 1 / sqrtl(x), powl(x, y), fmodl(y, x),    \
                tanhl(a), 1 / (1 + expl(-a)), erfl(a), sinl(a), cosl(a), a / (1 + expl(-a)),       \
                a * erfcl(-a / sqrtl(2)) / 2, a / (1 + expl(-u))};                                 \
            worst = fmax(worst, ulps_between(dt, out[k / 64][k % 64], want[k / 64]));              \
        }                                                                                          \
    }
#define QUOTIENTS(dt, type)                                                                        \
    {                                                                                              \
        _Alignas(64) type a[64], b[64], q[64];                                                     \
        for (int k = 0; k < 64; k++) {                                                             \
            b[k] = (type)(random_bits() >> random_between(32, 63) | 1);                            \
            q[k] = a[k] = (type)((type)-1 / b[k] * b[k] - (type)(k % 2));                          \
        }                                                                                          \
        divide_##dt(q, b);                                                                         \
        for (int k = 0; k < 64; k++)                                                               \
            worst = q[k] == a[k] / b[k] ? worst : INFINITY;                                        \
    }
int main(void)
{
    for (int run = 0; run < 500; run++) {
        FLOATS(f32, float) FLOATS(f64, double) QUOTIENTS(u16, uint16_t) QUOTIENTS(u32, uint32_t)
    }
    printf("%.2f ULP\n", worst);
    return worst > 4;
}
END
"$CC" -O1 "-I$root/tests/support" -c check.c "$root"/tests/support/{grid,support}.c
for target in -DPTO_BACKEND_GENERIC -march=native; do
    "$CC" -O2 -ffast-math $target "-I$root/include" -c ops.c
    "$CC" ops.o check.o grid.o support.o -lm -o check
    ./check || fail "with $target"
done
