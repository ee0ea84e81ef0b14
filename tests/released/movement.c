/* Loading, storing, viewing, filling, cutting, transposing, gathering and scattering. */
#include "check.h"

#include <pto/mgather.h>
#include <pto/mscatter.h>
#include <pto/tci.h>
#include <pto/tcolexpand.h>
#include <pto/tconcat.h>
#include <pto/texpands.h>
#include <pto/textract.h>
#include <pto/tfillpad.h>
#include <pto/tgather.h>
#include <pto/tgatherb.h>
#include <pto/tinsert.h>
#include <pto/tload.h>
#include <pto/tpermute.h>
#include <pto/treshape.h>
#include <pto/trowexpand.h>
#include <pto/tscatter.h>
#include <pto/tstore.h>
#include <pto/tstore_add.h>
#include <pto/tsubview.h>
#include <pto/ttrans.h>
#include <pto/ttri.h>
#include <pto/tview.h>

typedef PTO_TILE_DYN(i32, 8, 16) dynamic;

#define REGION_IS(tile, rows, cols)                                                                \
    CHECK(pto_valid_rows(&(tile)) == (rows) && pto_valid_cols(&(tile)) == (cols))

typedef PTO_TILE(i32, 2, 4) small;

static const small a = {{{10, 11, 12, 13}, {20, 21, 22, 23}}};
static dynamic d;

static void memory(void)
{
    int32_t x[2][3][5], y[3][5] = {{0}}, turned[5][2][3];
    const pto_layout cube = pto_dense(2, 3, 5), matrix = pto_dense(3, 5), to = pto_dense(5, 2, 3);
    const int perm[] = {-1, 0, 1};
    PTO_CONST_VIEW(i32, 2, 4) source;
    PTO_VIEW(i32, 2, 4) target;
    EACH (6, 5)
        x[r / 3][r % 3][c] = 10 * r + c;

    pto_tload(&d, x[0][0], &cube, 1, 1, 2);
    REGION_IS(d, 2, 3);
    ROW_IS(d, 1, 52, 53, 54);
    pto_tstore(y[0], &matrix, &d, 1, 0);
    pto_tstore_add(y[0], &matrix, &a, 0, 1);
    CHECK(y[0][0] == 0 && y[0][4] == 13 && y[1][1] == 43 + 20 && y[2][2] == 54);

    pto_tview(&source, (const int32_t *)x[0][0], &cube, 0, 2, 3);
    pto_tview(&target, y[0], &matrix, 1, 1);
    REGION_IS(source, 1, 2);
    pto_set_valid(&target, 1, 1);
    PTO_AT(&target, 0, 0) = PTO_AT(&source, 0, 1);
    CHECK(y[1][1] == 24);

    pto_tpermute(turned[0][0], &to, x[0][0], &cube, perm);
    EACH (6, 5)
        CHECK(turned[c][r / 3][r % 3] == 10 * r + c);
}

static void fills(void)
{
    PTO_TILE(i32, 2, 4) fixed;
    PTO_TILE(i32, 1, 4) line;
    PTO_TILE(i32, 3, 5) padded;
    pto_texpands(&fixed, 7);
    ROW_IS(fixed, 1, 7, 7, 7, 7);
    pto_texpands(&d, -1, 3, 2);
    REGION_IS(d, 3, 2);
    ROW_IS(d, 2, -1, -1);
    pto_trowexpand(&fixed, &a);
    ROW_IS(fixed, 1, 20, 20, 20, 20);
    pto_trowexpand(&d, &a, 3);
    REGION_IS(d, 2, 3);
    ROW_IS(d, 0, 10, 10, 10);
    pto_tcolexpand(&fixed, &a);
    ROW_IS(fixed, 1, 10, 11, 12, 13);
    pto_tcolexpand(&d, &a, 5);
    REGION_IS(d, 5, 4);
    ROW_IS(d, 4, 10, 11, 12, 13);
    pto_tci(&line, 5, false);
    ROW_IS(line, 0, 5, 6, 7, 8);
    pto_tci(&d, 1, true, 3);
    ROW_IS(d, 0, 1, 0, -1);
    pto_tci(&d, 4, false, 1, 2);
    REGION_IS(d, 1, 2);
    ROW_IS(d, 0, 4, 5);
    pto_ttri(&fixed, 1, false);
    ROW_IS(fixed, 1, 1, 1, 1, 0);
    pto_ttri(&d, 0, true, 3, 3);
    ROW_IS(d, 2, 0, 0, 1);
    pto_tmask_tri(&fixed, &a, 0, false, -9);
    ROW_IS(fixed, 1, 20, 21, -9, -9);
    pto_tfillpad(&padded, &a, 3);
    ROW_IS(padded, 1, 20, 21, 22, 23, 3);
    ROW_IS(padded, 2, 3, 3, 3, 3, 3);
}

#define LISTED(variant) variant,
#define COUNTED(variant, count, step) count += step;

static void variants(void)
{
    const int expands[] = {PTO_TCOLEXPAND_DEFAULT,     PTO_TCOLEXPAND_NO_POST_UPDATE,
                           PTO_TCOLEXPAND_POST_UPDATE, PTO_TCOLEXPAND_WIDE_STRIP,
                           PTO_TCOLEXPAND_FLAT,        PTO_TCOLEXPAND_VARIANTS(LISTED)};
    const int transposes[] = {PTO_TTRANS_DEFAULT, PTO_TTRANS_SQUARES, PTO_TTRANS_LANES,
                              PTO_TTRANS_PAIRS,   PTO_TTRANS_WHOLE,   PTO_TTRANS_VARIANTS(LISTED)};
    PTO_TILE(i32, 3, 4) fixed;
    size_t count = 0;
    PTO_TCOLEXPAND_VARIANTS(COUNTED, count, sizeof(int))
    PTO_TTRANS_VARIANTS(COUNTED, count, sizeof(int))
    CHECK(count == sizeof expands + sizeof transposes - 10 * sizeof(int) &&
          count >= 8 * sizeof(int));
    for (size_t k = 0; k < sizeof expands / sizeof *expands; k++) {
        memset(&d, 0, sizeof d);
        pto_tcolexpand_with(expands[k], &d, &a, 3);
        ROW_IS(d, 2, 10, 11, 12, 13);
    }
    pto_tcolexpand_with(PTO_TCOLEXPAND_FLAT, &fixed, &a);
    ROW_IS(fixed, 2, 10, 11, 12, 13);
    for (size_t k = 0; k < sizeof transposes / sizeof *transposes; k++) {
        memset(&d, 0, sizeof d);
        pto_ttrans_with(transposes[k], &d, &a);
        REGION_IS(d, 4, 2);
        ROW_IS(d, 3, 13, 23);
    }
    pto_ttrans(&d, &fixed);
    ROW_IS(d, 1, 11, 11, 11);
}

static void parts(void)
{
    const PTO_TILE(i32, 2, 1) firsts = {{{1}, {3}}}, seconds = {{{2}, {0}}};
    small copy = a;
    PTO_TILE(i32, 1, 2) pair;
    PTO_TILE(i32, 4, 2) tall;
    PTO_VIEW(i32, 2, 3) view;
    pto_textract(&pair, &a, 1, 2);
    ROW_IS(pair, 0, 22, 23);
    pto_textract(&d, &a, 0, 1, 2, 2);
    REGION_IS(d, 2, 2);
    ROW_IS(d, 1, 21, 22);
    pto_tinsert(&copy, &pair, 0, 1);
    ROW_IS(copy, 0, 10, 22, 23, 13);
    pto_tsubview(&view, &copy, 1, 2);
    REGION_IS(view, 1, 2);
    pto_tsubview(&view, &copy, 0, 3, 2, 1);
    PTO_AT(&view, 1, 0) = 5;
    ROW_IS(copy, 1, 20, 21, 22, 5);
    pto_treshape(&tall, &a);
    ROW_IS(tall, 1, 12, 13);
    pto_treshape(&d, &a, 1, 8);
    ROW_IS(d, 0, 10, 11, 12, 13, 20, 21, 22, 23);
    pto_tconcat(&d, &a, &copy);
    ROW_IS(d, 1, 20, 21, 22, 23, 20, 21, 22, 5);
    pto_tconcat_idx(&d, &a, &copy, &firsts, &seconds);
    ROW_IS(d, 0, 10, 10, 22, 0, 0, 0, 0, 0);
}

static const PTO_TILE(i32, 1, 2) inside = {{{5, 2}}}, outside = {{{-1, 10}}};

static void gathers(void)
{
    const int ranges[] = {PTO_RANGE_CLAMP, PTO_RANGE_WRAP, PTO_RANGE_ZERO};
    const int32_t ranged[][2] = {{10, 23}, {23, 12}, {0, 0}};
    const int patterns[] = {PTO_P0001, PTO_P0010, PTO_P0100, PTO_P1000,
                            PTO_P0101, PTO_P1010, PTO_P1111};
    const int first[] = {0, 1, 2, 3, 0, 1, 0}, kept[] = {1, 1, 1, 1, 2, 2, 4};
    const PTO_TILE(i32, 1, 16) wide = {{{0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11}}};
    const PTO_TILE(u32, 1, 1) byte = {{{12}}};
    const pto_layout matrix = pto_dense(2, 4), pairs = pto_dense(4, 2), rows = pto_dense(8, 1);
    PTO_TILE(i32, 2, 1) counts;

    pto_tgather(&d, &a, &inside);
    ROW_IS(d, 0, 21, 12);
    pto_tgather_mode(&d, &a, &inside, PTO_RANGE_CHECK);
    ROW_IS(d, 0, 21, 12);
    for (int k = 0; k < 3; k++) {
        pto_tgather_mode(&d, &a, &outside, ranges[k]);
        ROW_IS(d, 0, ranged[k][0], ranged[k][1]);
        pto_mgather_elem_mode(&d, a.data[0], &matrix, &outside, ranges[k]);
        ROW_IS(d, 0, ranged[k][0], ranged[k][1]);
    }
    for (int k = 0; k < 7; k++) {
        pto_tgather_mask(&d, &a, patterns[k]);
        REGION_IS(d, 2, kept[k]);
        ROW_IS(d, 1, 20 + first[k]);
    }
    pto_tgather_mask(&d, &a, PTO_P1010 | PTO_BY_ROWS);
    ROW_IS(d, 0, 20, 21, 22, 23);
    pto_tgather_cmp(&d, &counts, &a, 12, PTO_GE);
    ROW_IS(d, 0, 2, 3, -1, -1);
    CHECK(counts.data[0][0] == 2 && counts.data[1][0] == 4);
    pto_tgatherb(&d, &wide, &byte);
    ROW_IS(d, 0, 3, 4, 5, 6, 7, 8, 9, 10);

    pto_mgather(&d, a.data[0], &rows, &inside);
    CHECK(d.data[0][0] == 21 && d.data[1][0] == 12);
    pto_mgather_mode(&d, a.data[0], &pairs, &outside, PTO_RANGE_WRAP);
    ROW_IS(d, 0, 22, 23);
    ROW_IS(d, 1, 20, 21);
    pto_mgather_elem(&d, a.data[0], &matrix, &inside);
    ROW_IS(d, 0, 21, 12);
}

static void scatters(void)
{
    const PTO_TILE(i32, 1, 2) values = {{{15, 7}}};
    const PTO_TILE(i32, 2, 1) rows = {{{15}, {7}}};
    const pto_layout matrix = pto_dense(2, 4), column = pto_dense(8, 1);
    small t = a;

    pto_tscatter(&t, &values, &inside);
    pto_tscatter_mode(&t, &values, &outside, PTO_RANGE_SKIP);
    ROW_IS(t, 0, 10, 11, 7, 13);
    ROW_IS(t, 1, 20, 15, 22, 23);
    pto_tscatter_mask(&d, &values, PTO_P1010);
    ROW_IS(d, 0, 0, 15, 0, 7);

    t = a;
    pto_mscatter(t.data[0], &column, &rows, &inside, PTO_ADD);
    CHECK(t.data[1][1] == 36 && t.data[0][2] == 19);
    pto_mscatter(t.data[0], &column, &rows, &inside);
    CHECK(t.data[1][1] == 15 && t.data[0][2] == 7);
    pto_mscatter_mode(t.data[0], &column, &rows, &outside, PTO_RANGE_CLAMP, PTO_MAX);
    CHECK(t.data[0][0] == 15 && t.data[1][3] == 23);
    pto_mscatter_mode(t.data[0], &column, &rows, &outside, PTO_RANGE_CLAMP);
    CHECK(t.data[1][3] == 7);

    t = a;
    pto_mscatter_elem(t.data[0], &matrix, &values, &inside, PTO_MIN);
    CHECK(t.data[1][1] == 15 && t.data[0][2] == 7);
    t = a;
    pto_mscatter_elem(t.data[0], &matrix, &values, &inside);
    CHECK(t.data[1][1] == 15 && t.data[0][2] == 7);
    pto_mscatter_elem_mode(t.data[0], &matrix, &values, &outside, PTO_RANGE_WRAP, PTO_SET);
    CHECK(t.data[1][3] == 15);
    pto_mscatter_elem_mode(t.data[0], &matrix, &values, &outside, PTO_RANGE_CLAMP);
    CHECK(t.data[0][0] == 15 && t.data[1][3] == 7);
}

int main(void)
{
    memory();
    fills();
    variants();
    parts();
    gathers();
    scatters();
    return 0;
}
