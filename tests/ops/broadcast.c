/* Cases of the elementwise ops that elementwise.c does not reach: a row or column that comes first
 * or lies in the destination, mixed dtypes, extreme scalars and hard integer inputs. */
#include "../support/views.h"

#include <pto/pto.h>

Test(trowexpandsub, takes_the_column_first_and_keeps_the_order)
{
    for (int run = 3; run < SHAPES; run++) {
        const int64_t rows = rows_of_run(run), cols = cols_of_run(run);
        const grid column = grid_between(0, i16, rows, 1, run, -99, 99),
                   b = grid_between(1, i16, rows, cols, run, -99, 99);
        const grid dst = random_grid(2, i16, rows, cols, run);
        pto_trowexpandsub(VIEW(i16, &dst), VIEW(i16, &column), VIEW(i16, &b));
        EACH_PLACE (dst, r, c)
            EXPECT(at(&dst, r, c) == at(&column, r, 0) - at(&b, r, c), "run %d", run);
    }
}

Test(tcolexpanddiv, takes_a_one_row_tile_first)
{
    PTO_TILE(f32, 1, 3) row = {{{8, 16, 24}}};
    PTO_TILE(f32, 2, 3) b = {{{1, 2, 4}, {8, 4, 3}}};
    pto_tcolexpanddiv(&b, &row, &b);
    const float want[2][3] = {{8, 8, 6}, {1, 4, 8}};
    for (int k = 0; k < 6; k++)
        cr_assert(b.data[k / 3][k % 3] == want[k / 3][k % 3]);
}

Test(expand_ops, may_overwrite_the_tile_that_holds_the_vector)
{
    const grid a = grid_between(0, f32, VIEW_ROWS, VIEW_COLS, 0, 1, 99),
               was = grid_between(1, f32, VIEW_ROWS, VIEW_COLS, 0, 1, 99);
    grid dst = copy_of(2, &was);
    pto_tcolexpandsub(VIEW(f32, &dst), VIEW(f32, &a), VIEW(f32, &dst));
    EACH_PLACE (dst, r, c)
        EXPECT(at(&dst, r, c) == at(&a, r, c) - at(&was, 0, c), "sub");

    dst = copy_of(2, &was);
    pto_tcolexpanddiv(VIEW(f32, &dst), VIEW(f32, &dst), VIEW(f32, &dst));
    EACH_PLACE (dst, r, c)
        EXPECT(at(&dst, r, c) == (float)at(&was, r, c) / (float)at(&was, 0, c), "div");

    grid column = dst = copy_of(2, &was);
    column.cols = 1;
    pto_trowexpandmul(VIEW(f32, &dst), VIEW(f32, &a), VIEW(f32, &column));
    EACH_PLACE (dst, r, c)
        EXPECT(at(&dst, r, c) == at(&a, r, c) * at(&was, r, 0), "mul");
}

/* Each op may round twice, and every value stays under 4. */
Test(taxpy, adds_halves_to_f32)
{
    const float scale = 1.0F / 3;
    EACH_SHAPE (run) {
        const int64_t rows = rows_of_run(run), cols = cols_of_run(run);
        const grid a = real_grid(0, f16, rows, cols, run, 0, 2),
                   b = real_grid(1, bf16, rows, cols, run, 0, 2);
        const grid dst = real_grid(2, f32, rows, cols, run, 0, 2), was = copy_of(3, &dst);
        pto_taxpy(VIEW(f32, &dst), VIEW(f16, &a), scale);
        pto_taxpy(VIEW(f32, &dst), VIEW(bf16, &b), -scale);
        EACH_PLACE (dst, r, c) {
            const any_number want = at(&was, r, c) + scale * (at(&a, r, c) - at(&b, r, c));
            EXPECT_AT(r, c, fabsl(at(&dst, r, c) - want) <= 2 * spacing_at(f32, 2));
        }
    }
}

Test(scalars, keep_all_64_bits_and_are_evaluated_once)
{
    PTO_TILE(u64, 1, 1) big = {{{1}}};
    PTO_TILE(i64, 1, 1) low = {{{1}}};
    int calls = 0;
    pto_tadds(&big, &big, UINT64_MAX - 2);
    pto_tadds(&low, &low, INT64_MIN + calls++);
    cr_assert(big.data[0][0] == UINT64_MAX - 1 && low.data[0][0] == INT64_MIN + 1 && calls == 1);
}

Test(tlog, steps_up_at_each_power_of_e)
{
    PTO_TILE(u64, 2, 40) t;
    for (int k = 0; k < 40; k++) {
        t.data[0][k] = (uint64_t)expl(k + 1);
        t.data[1][k] = t.data[0][k] + 1;
    }
    pto_tlog(&t, &t);
    for (uint64_t k = 0; k < 40; k++)
        EXPECT(t.data[0][k] == k && t.data[1][k] == k + 1, "e^%d", (int)k + 1);
}

Test(tdiv, is_exact_for_every_pair_of_bytes_and_next_to_every_multiple)
{
    static PTO_TILE(i8, 256, 256) a8, b8;
    static PTO_TILE(u16, 256, 256) a16, b16, q16;
    static PTO_TILE(u32, 256, 256) a32, b32, q32;
    for (int k = 0; k < 65536; k++) {
        const int r = k / 256, c = k % 256;
        const uint32_t divisor = (uint32_t)(random_bits() >> random_between(32, 63)) | 1,
                       small = (uint32_t)k / 2 + 1;
        a8.data[r][c] = (int8_t)(r - 128);
        b8.data[r][c] = (int8_t)(c - 128);
        b16.data[r][c] = (uint16_t)small;
        a16.data[r][c] = (uint16_t)(65535 / small * small - (uint32_t)k % 2);
        b32.data[r][c] = divisor;
        a32.data[r][c] = UINT32_MAX / divisor * divisor - (uint32_t)k % 2;
    }
    pto_tdiv(&a8, &a8, &b8);
    pto_tdiv(&q16, &a16, &b16);
    pto_tdiv(&q32, &a32, &b32);
    for (int r = 0; r < 256; r++)
        for (int c = 0; c < 256; c++)
            EXPECT(a8.data[r][c] == (c == 128 ? 0 : (int8_t)((r - 128) / (c - 128))) &&
                       q16.data[r][c] == a16.data[r][c] / b16.data[r][c] &&
                       q32.data[r][c] == a32.data[r][c] / b32.data[r][c],
                   "[%d][%d]", r, c);
}
