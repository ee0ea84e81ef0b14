/* Comparing, selecting, converting, reducing and multiplying. */
#include "check.h"

#include <pto/taxpy.h>
#include <pto/tcmp.h>
#include <pto/tcmps.h>
#include <pto/tcolargmax.h>
#include <pto/tcolargmin.h>
#include <pto/tcolmax.h>
#include <pto/tcolmin.h>
#include <pto/tcolprod.h>
#include <pto/tcolsum.h>
#include <pto/tcvt.h>
#include <pto/tgemv.h>
#include <pto/tgemv_acc.h>
#include <pto/tgemv_bias.h>
#include <pto/tmatmul.h>
#include <pto/tmatmul_acc.h>
#include <pto/tmatmul_bias.h>
#include <pto/tmov.h>
#include <pto/trowargmax.h>
#include <pto/trowargmin.h>
#include <pto/trowmax.h>
#include <pto/trowmin.h>
#include <pto/trowprod.h>
#include <pto/trowsoftmax.h>
#include <pto/trowsum.h>
#include <pto/tsel.h>
#include <pto/tsels.h>

static const PTO_TILE(i32, 2, 3) a = {{{4, -2, 7}, {3, 5, -6}}}, b = {{{4, 0, 1}, {9, 5, -7}}};

static void choices(void)
{
    const int modes[] = {PTO_EQ, PTO_NE, PTO_LT, PTO_LE, PTO_GT, PTO_GE};
    const int masks[][2] = {{1, 2}, {6, 5}, {2, 1}, {3, 3}, {4, 4}, {5, 6}};
    PTO_TILE(u8, 2, 1) mask;
    PTO_TILE(i32, 2, 3) d;
    for (int k = 0; k < 6; k++) {
        pto_tcmp(&mask, &a, &b, modes[k]);
        CHECK(mask.data[0][0] == masks[k][0] && mask.data[1][0] == masks[k][1]);
    }
    pto_tcmps(&mask, &a, 3, PTO_GT);
    pto_tsel(&d, &mask, &a, &b);
    ROW_IS(d, 0, 4, 0, 7);
    ROW_IS(d, 1, 9, 5, -7);
    pto_tsels(&d, &mask, &a, 8);
    ROW_IS(d, 0, 4, 8, 7);
    ROW_IS(d, 1, 8, 5, 8);
}

static void conversions(void)
{
    const int modes[] = {PTO_CAST_NONE, PTO_CAST_RINT,  PTO_CAST_ROUND, PTO_CAST_FLOOR,
                         PTO_CAST_CEIL, PTO_CAST_TRUNC, PTO_CAST_ODD};
    const int rounded[][4] = {{2, -2, 3, 300}, {2, -2, 4, 300}, {3, -3, 4, 300}, {2, -3, 3, 300},
                              {3, -2, 4, 301}, {2, -2, 3, 300}, {3, -3, 3, 301}};
    const PTO_TILE(f32, 1, 4) x = {{{2.5F, -2.5F, 3.75F, 300.25F}}};
    PTO_TILE(f32, 1, 4) sum = {{{1, 1, 1, 0.25F}}};
    PTO_TILE(i32, 1, 4) whole;
    PTO_TILE(u8, 1, 4) bytes;
    PTO_TILE(bf16, 1, 4) narrow;
    for (int k = 0; k < 7; k++) {
        pto_tcvt(&whole, &x, modes[k]);
        EACH (1, 4)
            CHECK(whole.data[r][c] == rounded[k][c]);
    }
    pto_tcvt(&bytes, &whole, PTO_CAST_NONE);
    CHECK(bytes.data[0][1] == 253 && bytes.data[0][3] == 45);
    pto_tcvt_sat(&bytes, &whole, PTO_CAST_NONE);
    CHECK(bytes.data[0][1] == 0 && bytes.data[0][3] == 255);
    pto_tcvt(&narrow, &x, PTO_CAST_RINT);
    CHECK(narrow.data[0][0].bits == 0x4020 && narrow.data[0][3].bits == 0x4396);

    /* These two may give f32 from a half. */
    PTO_TILE(f32, 1, 1) total;
    pto_taxpy(&sum, &narrow, 2);
    pto_trowsum(&total, &narrow);
    CHECK(sum.data[0][3] == 600.25F && total.data[0][0] == 303.75F);
}

#define COLUMN_IS(tile, top, bottom)                                                               \
    CHECK((tile).data[0][0] == (top) && (tile).data[1][0] == (bottom))

static void reductions(void)
{
    PTO_TILE(i32, 2, 1) per_row, column;
    PTO_TILE(i32, 1, 3) per_column, row;
    pto_trowsum(&per_row, &a);
    COLUMN_IS(per_row, 9, 2);
    pto_trowprod(&per_row, &a);
    COLUMN_IS(per_row, -56, -90);
    pto_trowmax(&per_row, &a);
    COLUMN_IS(per_row, 7, 5);
    pto_trowmin(&per_row, &a);
    COLUMN_IS(per_row, -2, -6);
    pto_tcolsum(&per_column, &a);
    ROW_IS(per_column, 0, 7, 3, 1);
    pto_tcolprod(&per_column, &a);
    ROW_IS(per_column, 0, 12, -10, -42);
    pto_tcolmax(&per_column, &a);
    ROW_IS(per_column, 0, 4, 5, 7);
    pto_tcolmin(&per_column, &a);
    ROW_IS(per_column, 0, 3, -2, -6);

    pto_trowargmax(&column, &a);
    COLUMN_IS(column, 2, 1);
    pto_trowargmin(&column, &a);
    COLUMN_IS(column, 1, 2);
    pto_trowargmax_val(&per_row, &column, &a);
    COLUMN_IS(per_row, 7, 5);
    COLUMN_IS(column, 2, 1);
    pto_trowargmin_val(&per_row, &column, &a);
    COLUMN_IS(per_row, -2, -6);
    COLUMN_IS(column, 1, 2);
    pto_tcolargmax(&row, &a);
    ROW_IS(row, 0, 0, 1, 0);
    pto_tcolargmin(&row, &a);
    ROW_IS(row, 0, 1, 0, 1);
    pto_tcolargmax_val(&per_column, &row, &a);
    ROW_IS(per_column, 0, 4, 5, 7);
    ROW_IS(row, 0, 0, 1, 0);
    pto_tcolargmin_val(&per_column, &row, &a);
    ROW_IS(per_column, 0, 3, -2, -6);
    ROW_IS(row, 0, 1, 0, 1);
}

static void softmax(void)
{
    PTO_TILE(f32, 2, 3) t = {{{0.3F, -1.1F, 2}, {-INFINITY, -INFINITY, -INFINITY}}};
    pto_trowsoftmax(&t, &t);
    CHECK(near(t.data[0][1], exp(-1.1) / (exp(0.3) + exp(-1.1) + exp(2))) && t.data[1][2] == 0);
}

enum { M = 3, N = 5, K = 7 };

static double dot(int r, int c)
{
    double sum = 0;
    for (int k = 0; k < K; k++)
        sum += (double)sample(1, r, k) * sample(2, k, c);
    return sum;
}

#define MULTIPLIES(call, result, rows, addend)                                                     \
    do {                                                                                           \
        call;                                                                                      \
        EACH (rows, N)                                                                             \
            check_that(near((result).data[r][c], dot(r, c) + (addend)), __FILE__, __LINE__,        \
                       #call);                                                                     \
    } while (0)

static void products(void)
{
    static PTO_TILE_EX(f32, M, K, PTO_LEFT) left;
    static PTO_TILE(f32, K, N) right;
    static PTO_TILE_EX(f32, K, N, PTO_RIGHT | PTO_BOXED) packed;
    static PTO_TILE(f32, N, K) turned;
    static PTO_TILE_EX(f32, M, N, PTO_ACC) acc, d;
    static PTO_TILE(f32, 1, K) vector;
    static PTO_TILE(f32, 1, N) bias, line;
    EACH (M, K)
        left.data[r][c] = sample(1, r, c);
    EACH (1, K)
        vector.data[r][c] = sample(1, r, c);
    EACH (K, N)
        right.data[r][c] = turned.data[c][r] = sample(2, r, c);
    EACH (M, N)
        acc.data[r][c] = sample(3, r, c);
    EACH (1, N)
        bias.data[r][c] = sample(4, r, c);
    pto_tmov(&packed, &right);
    MULTIPLIES(pto_tmatmul(&d, &left, &packed), d, M, 0);
    MULTIPLIES(pto_tmatmul_acc(&d, &acc, &left, &right), d, M, sample(3, r, c));
    MULTIPLIES(pto_tmatmul_bias(&d, &left, &right, &bias), d, M, sample(4, 0, c));
    MULTIPLIES(pto_tmatmul_nt(&d, &left, &turned), d, M, 0);
    MULTIPLIES(pto_tmatmul_nt_acc(&d, &d, &left, &turned), d, M, dot(r, c));
    MULTIPLIES(pto_tgemv(&line, &vector, &right), line, 1, 0);
    MULTIPLIES(pto_tgemv_acc(&line, &line, &vector, &right), line, 1, dot(r, c));
    MULTIPLIES(pto_tgemv_bias(&line, &vector, &right, &bias), line, 1, sample(4, 0, c));
}

/* The dot product of (-128, 3) and (-128, 5), in the other dtypes of factor. */
#define DOT_PRODUCT(to, dt, minus_128, three, five)                                                \
    do {                                                                                           \
        const PTO_TILE(dt, 1, 2) x = {{{minus_128, three}}};                                       \
        const PTO_TILE(dt, 2, 1) y = {{{minus_128}, {five}}};                                      \
        PTO_TILE(to, 1, 1) sum;                                                                    \
        pto_tmatmul(&sum, &x, &y);                                                                 \
        CHECK(sum.data[0][0] == 16399);                                                            \
    } while (0)

int main(void)
{
    choices();
    conversions();
    reductions();
    softmax();
    products();
    DOT_PRODUCT(i32, i8, -128, 3, 5);
    DOT_PRODUCT(f64, f64, -128, 3, 5);
    DOT_PRODUCT(f32, f16, {0xd800}, {0x4200}, {0x4500});
    DOT_PRODUCT(f32, bf16, {0xc300}, {0x4040}, {0x40a0});
    return 0;
}
