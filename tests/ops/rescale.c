/* The _fp moves. */
#include "../support/narrow.h"
#include "../support/views.h"

#include <pto/textract_fp.h>
#include <pto/tinsert_fp.h>
#include <pto/tmov_fp.h>
#include <pto/tstore_fp.h>

static bool is_rescaled(const grid *dst, int64_t row, int64_t col, any_number x, any_number factor)
{
    const any_number product = (float)x * (float)factor, got = value_at(dst, row, col);
    if (!is_float(dst->dt))
        return same_number(got, rounded_to(dst->dt, product, TIES_TO_EVEN, true));
    return fabsl(product) > most_of(dst->dt) ? got == copysignl(most_of(dst->dt), product)
                                             : ulps_between(dst->dt, got, product) <= 0.5;
}

static grid factors(int64_t cols, int run)
{
    return real_grid(2, f32, 1, cols, run, 0.01, 30);
}

#define MOVE(to, from)                                                                             \
    Test(tmov_fp, takes_##from##_to_##to)                                                          \
    {                                                                                              \
        EACH_SHAPE (run) {                                                                         \
            const grid a = random_grid(0, from, rows_of_run(run), cols_of_run(run), run),          \
                       dst = random_bits_grid(1, DTYPE_##to, a.rows, a.cols, run),                 \
                       fp = factors(a.cols, run);                                                  \
            pto_tmov_fp(VIEW(to, &dst), VIEW(from, &a), VIEW(f32, &fp));                           \
            EXPECT_INTACT(&dst);                                                                   \
            EACH_PLACE (a, r, c)                                                                   \
                EXPECT_AT(r, c, is_rescaled(&dst, r, c, at(&a, r, c), at(&fp, 0, c)));             \
        }                                                                                          \
    }
MOVE(i8, i32)
MOVE(e4m3, f32)
MOVE(f32, i32)

Test(tstore_fp, stores_through_any_strides)
{
    EACH_SHAPE (run) {
        const bool turned = run % 2 && cols_of_run(run) < 60;
        const grid a = random_grid(0, f32, rows_of_run(run), cols_of_run(run), run),
                   fp = factors(a.cols, run);
        const grid dst =
            random_bits_grid(1, f16, turned ? a.cols : a.rows, turned ? a.rows : a.cols, run);
        const int64_t strides[] = {turned ? 1 : dst.step / 2, turned ? dst.step / 2 : 1};
        const pto_layout layout = pto_strided(2, (const int64_t[]){a.rows, a.cols}, strides);
        pto_tstore_fp(ELEMENTS(f16, &dst), &layout, VIEW(f32, &a), VIEW(f32, &fp), 0, 0);
        EXPECT_INTACT(&dst);
        EACH_PLACE (a, r, c)
            EXPECT_AT(
                r, c,
                is_rescaled(&dst, turned ? c : r, turned ? r : c, at(&a, r, c), at(&fp, 0, c)));
    }
}

Test(textract_fp, takes_a_part_to_a_column_major_tile)
{
    PTO_TILE_EX(u8, 5, 21, PTO_COL_MAJOR | PTO_MAT | PTO_DYNAMIC) part;
    const grid a = random_grid(0, i32, 7, 40, 0), fp = factors(19, 0),
               turned = dense_grid(u8, part.data, 21, 5);
    pto_textract_fp(&part, VIEW(i32, &a), VIEW(f32, &fp), 3, 21, 4, 19);
    cr_assert(pto_valid_rows(&part) == 4 && pto_valid_cols(&part) == 19);
    for (int r = 0; r < 4; r++)
        for (int c = 0; c < 19; c++)
            EXPECT_AT(r, c, is_rescaled(&turned, c, r, at(&a, 3 + r, 21 + c), at(&fp, 0, c)));
}

Test(tinsert_fp, keeps_the_rest)
{
    const grid a = random_grid(0, f32, 4, 19, 0), fp = factors(19, 0);
    const grid dst = random_bits_grid(1, bf16, 7, 40, 0), before = copy_of(3, &dst);
    pto_tinsert_fp(VIEW(bf16, &dst), VIEW(f32, &a), VIEW(f32, &fp), 2, 20);
    EACH_PLACE (dst, r, c)
        EXPECT_AT(r, c,
                  r >= 2 && r < 6 && c >= 20 && c < 39
                      ? is_rescaled(&dst, r, c, at(&a, r - 2, c - 20), at(&fp, 0, c - 20))
                      : same_bits(&dst, r, c, &before, r, c));
}
