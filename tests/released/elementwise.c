/* The elementwise ops, and those that combine a tile with a column or a row. */
#include "check.h"

#include <pto/tabs.h>
#include <pto/tadd.h>
#include <pto/taddc.h>
#include <pto/tadds.h>
#include <pto/taddsc.h>
#include <pto/tand.h>
#include <pto/tands.h>
#include <pto/taxpy.h>
#include <pto/tcolexpandadd.h>
#include <pto/tcolexpanddiv.h>
#include <pto/tcolexpandexpdif.h>
#include <pto/tcolexpandmax.h>
#include <pto/tcolexpandmin.h>
#include <pto/tcolexpandmul.h>
#include <pto/tcolexpandsub.h>
#include <pto/tdiv.h>
#include <pto/tdivs.h>
#include <pto/texp.h>
#include <pto/tfmod.h>
#include <pto/tfmods.h>
#include <pto/tfusedmuladd.h>
#include <pto/tfusedmuladdrelu.h>
#include <pto/tlog.h>
#include <pto/tlrelu.h>
#include <pto/tmax.h>
#include <pto/tmaxs.h>
#include <pto/tmin.h>
#include <pto/tmins.h>
#include <pto/tmul.h>
#include <pto/tmuladddst.h>
#include <pto/tmuls.h>
#include <pto/tneg.h>
#include <pto/tnot.h>
#include <pto/tor.h>
#include <pto/tors.h>
#include <pto/tpow.h>
#include <pto/tpows.h>
#include <pto/tprelu.h>
#include <pto/trecip.h>
#include <pto/trelu.h>
#include <pto/trem.h>
#include <pto/trems.h>
#include <pto/trowexpandadd.h>
#include <pto/trowexpanddiv.h>
#include <pto/trowexpandexpdif.h>
#include <pto/trowexpandmax.h>
#include <pto/trowexpandmin.h>
#include <pto/trowexpandmul.h>
#include <pto/trowexpandsub.h>
#include <pto/trsqrt.h>
#include <pto/tshl.h>
#include <pto/tshls.h>
#include <pto/tshr.h>
#include <pto/tshrs.h>
#include <pto/tsqrt.h>
#include <pto/tsub.h>
#include <pto/tsubc.h>
#include <pto/tsubrelu.h>
#include <pto/tsubs.h>
#include <pto/tsubsc.h>
#include <pto/txor.h>
#include <pto/txors.h>

enum { R = 2, C = 5 };

static PTO_TILE(f32, R, C) a, b, p, d; /* p is positive, and d is p before each op */
static PTO_TILE(f32, R, 1) column;
static PTO_TILE(f32, 1, C) row;
static PTO_TILE(i32, R, C) x, y, z;

#define A ((double)a.data[r][c])
#define B ((double)b.data[r][c])
#define P ((double)p.data[r][c])
#define COLUMN ((double)column.data[r][0])
#define ROW ((double)row.data[0][c])
#define X x.data[r][c]
#define Y y.data[r][c]

#define GIVES(call, formula)                                                                       \
    do {                                                                                           \
        d = p;                                                                                     \
        call;                                                                                      \
        EACH (R, C)                                                                                \
            check_that(near(d.data[r][c], formula), __FILE__, __LINE__, #call);                    \
    } while (0)
#define GIVES_INTEGERS(call, formula)                                                              \
    do {                                                                                           \
        call;                                                                                      \
        EACH (R, C)                                                                                \
            check_that(z.data[r][c] == (formula), __FILE__, __LINE__, #call);                      \
    } while (0)

static void arithmetic(void)
{
    GIVES(pto_tadd(&d, &a, &b), A + B);
    GIVES(pto_tadds(&d, &a, 1.5), A + 1.5);
    GIVES(pto_tsub(&d, &a, &b), A - B);
    GIVES(pto_tsubs(&d, &a, 3), A - 3);
    GIVES(pto_tmul(&d, &a, &b), A * B);
    GIVES(pto_tmuls(&d, &a, 0.3F), A * 0.3);
    GIVES(pto_tdiv(&d, &a, &b), A / B);
    GIVES(pto_tdivs(&d, &a, 3), A / 3);
    GIVES(pto_tdivs_rev(&d, 3, &a), 3 / A);
    GIVES(pto_tmin(&d, &a, &b), fmin(A, B));
    GIVES(pto_tmins(&d, &a, 0.5), fmin(A, 0.5));
    GIVES(pto_tmax(&d, &a, &b), fmax(A, B));
    GIVES(pto_tmaxs(&d, &a, 0.5), fmax(A, 0.5));
    GIVES(pto_trem(&d, &a, &b), A - floor(A / B) * B);
    GIVES(pto_trems(&d, &a, 0.75), A - floor(A / 0.75) * 0.75);
    GIVES(pto_tfmod(&d, &a, &b), fmod(A, B));
    GIVES(pto_tfmods(&d, &a, 0.75), fmod(A, 0.75));
    GIVES(pto_tpow(&d, &p, &b), pow(P, B));
    GIVES(pto_tpows(&d, &p, 1.5), pow(P, 1.5));
    GIVES(pto_tlog(&d, &p), log(P));
    GIVES(pto_tabs(&d, &a), fabs(A));
    GIVES(pto_tneg(&d, &a), -A);
    GIVES(pto_trelu(&d, &a), fmax(A, 0));
    GIVES(pto_taddc(&d, &a, &b, &p), A + B + P);
    GIVES(pto_tsubc(&d, &a, &b, &p), A - B + P);
    GIVES(pto_taddsc(&d, &a, 2, &b), A + 2 + B);
    GIVES(pto_tsubsc(&d, &a, 2, &b), A - 2 + B);
}

static void floats(void)
{
    GIVES(pto_texp(&d, &a), exp(A));
    GIVES(pto_tsqrt(&d, &p), sqrt(P));
    GIVES(pto_trsqrt(&d, &p), 1 / sqrt(P));
    GIVES(pto_trecip(&d, &a), 1 / A);
    GIVES(pto_tprelu(&d, &a, &b), A > 0 ? A : A * B);
    GIVES(pto_tlrelu(&d, &a, 0.1), A > 0 ? A : A * 0.1);
    GIVES(pto_tsubrelu(&d, &a, &b), fmax(A - B, 0));
    GIVES(pto_tmuladddst(&d, &a, &b), A * B + P);
    GIVES(pto_taxpy(&d, &a, 3), A * 3 + P);
    GIVES(pto_tfusedmuladd(&d, &a, &b), A * P + B);
    GIVES(pto_tfusedmuladdrelu(&d, &a, &b), fmax(A * P + B, 0));
}

static void broadcasts(void)
{
    GIVES(pto_trowexpandadd(&d, &a, &column), A + COLUMN);
    GIVES(pto_trowexpandsub(&d, &a, &column), A - COLUMN);
    GIVES(pto_trowexpandmul(&d, &a, &column), A * COLUMN);
    GIVES(pto_trowexpanddiv(&d, &a, &column), A / COLUMN);
    GIVES(pto_trowexpandmax(&d, &a, &column), fmax(A, COLUMN));
    GIVES(pto_trowexpandmin(&d, &a, &column), fmin(A, COLUMN));
    GIVES(pto_trowexpandexpdif(&d, &a, &column), exp(A - COLUMN));
    GIVES(pto_trowexpandsub(&d, &column, &a), COLUMN - A);
    GIVES(pto_tcolexpandadd(&d, &a, &row), A + ROW);
    GIVES(pto_tcolexpandsub(&d, &a, &row), A - ROW);
    GIVES(pto_tcolexpandmul(&d, &a, &row), A * ROW);
    GIVES(pto_tcolexpanddiv(&d, &a, &row), A / ROW);
    GIVES(pto_tcolexpandmax(&d, &a, &row), fmax(A, ROW));
    GIVES(pto_tcolexpandmin(&d, &a, &row), fmin(A, ROW));
    GIVES(pto_tcolexpandexpdif(&d, &a, &row), exp(A - ROW));
    GIVES(pto_tcolexpandsub(&d, &row, &a), ROW - A);
}

static void integers(void)
{
    GIVES_INTEGERS(pto_tand(&z, &x, &y), X & Y);
    GIVES_INTEGERS(pto_tands(&z, &x, 0x5a), X & 0x5a);
    GIVES_INTEGERS(pto_tor(&z, &x, &y), X | Y);
    GIVES_INTEGERS(pto_tors(&z, &x, 0x5a), X | 0x5a);
    GIVES_INTEGERS(pto_txor(&z, &x, &y), X ^ Y);
    GIVES_INTEGERS(pto_txors(&z, &x, 0x5a), X ^ 0x5a);
    GIVES_INTEGERS(pto_tshl(&z, &x, &y), X * (1 << Y));
    GIVES_INTEGERS(pto_tshls(&z, &x, 3), X * 8);
    GIVES_INTEGERS(pto_tshr(&z, &x, &y), (int)floor(X / pow(2, Y)));
    GIVES_INTEGERS(pto_tshrs(&z, &x, 40), X < 0 ? -1 : 0);
    GIVES_INTEGERS(pto_tnot(&z, &x), ~X);
    GIVES_INTEGERS(pto_tdiv(&z, &x, &y), Y ? X / Y : 0);
    GIVES_INTEGERS(pto_trem(&z, &x, &y), Y ? (X % Y + Y) % Y : 0);
}

int main(void)
{
    EACH (R, C) {
        a.data[r][c] = sample(1, r, c);
        b.data[r][c] = sample(2, r, c);
        p.data[r][c] = fabsf(sample(3, r, c));
        column.data[r][0] = sample(4, r, 0);
        row.data[0][c] = sample(5, 0, c);
        X = (int)(1000 * sample(6, r, c));
        Y = r * C + c;
    }
    arithmetic();
    floats();
    broadcasts();
    integers();
    return 0;
}
