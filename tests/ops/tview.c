#include <criterion/criterion.h>
#include <pto/pto.h>

Test(tview, aliases_part_of_a_tile)
{
    PTO_TILE(f32, 4, 4) parent = {0};
    const PTO_TILE(f32, 1, 2) sevens = {{{7, 7}}};
    const pto_layout layout = pto_dense(4, 4);
    PTO_VIEW(f32, 2, 2) middle;
    pto_tview(&middle, parent.data[0], &layout, 1, 1);
    pto_tcolexpand(&middle, &sevens);
    for (int r = 0; r < 4; r++)
        for (int c = 0; c < 4; c++)
            cr_assert(parent.data[r][c] == (r % 3 && c % 3 ? 7.0F : 0.0F));
}

Test(tview, reads_column_slices_and_leaves_their_source)
{
    float t[2][4] = {{0, 1, 2, 3}, {4, 5, 6, 7}};
    const pto_layout layout = pto_dense(2, 4);
    PTO_CONST_VIEW(f32, 2, 2) low, high;
    PTO_TILE(f32, 2, 2) sum = {0};
    pto_tview(&low, t[0], &layout, 0, 0);
    pto_tview(&high, t[0], &layout, 0, 2);
    pto_tadd(&sum, &low, &high);
    cr_assert(sum.data[0][0] == 2 && sum.data[0][1] == 4 && sum.data[1][0] == 10 &&
              sum.data[1][1] == 12);
    for (int k = 0; k < 8; k++)
        cr_assert(t[k / 4][k % 4] == (float)k);
}

Test(tview, clips_at_the_edge_down_to_empty)
{
    const int16_t memory[2][3][5] = {[1][2][4] = 9};
    const pto_layout layout = pto_dense(2, 3, 5);
    PTO_CONST_VIEW(i16, 2, 4) v;
    pto_tview(&v, memory[0][0], &layout, 1, 2, 3);
    cr_assert(pto_valid_rows(&v) == 1 && pto_valid_cols(&v) == 2 && PTO_AT(&v, 0, 1) == 9);
    pto_tview(&v, memory[0][0], &layout, 1, 0, 77);
    cr_assert(pto_valid_rows(&v) == 2 && pto_valid_cols(&v) == 0);
    pto_tview(&v, memory[0][0], &layout, 2, 0, 0);
    cr_assert(pto_valid_rows(&v) == 0);
}

Test(tview, takes_negative_and_zero_row_strides)
{
    int32_t memory[3][2] = {{1, 2}, {3, 4}, {5, 6}};
    const int32_t row[2] = {10, 20};
    const int64_t shape[] = {3, 2};
    const pto_layout upwards = pto_strided(2, shape, (int64_t[]){-2, 1});
    const pto_layout repeated = pto_strided(2, shape, (int64_t[]){0, 1});
    PTO_VIEW(i32, 3, 2) v;
    PTO_CONST_VIEW(i32, 3, 2) bias;
    pto_tview(&v, memory[2], &upwards, 0, 0);
    pto_tview(&bias, row, &repeated, 0, 0);
    pto_set_valid(&v, 2, 2);
    pto_set_valid(&bias, 2, 2);
    pto_tadd(&v, &v, &bias);
    cr_assert(memory[0][0] == 1 && memory[1][0] == 13 && memory[2][1] == 26);
}
