/* Small inputs on which other tile libraries have gone wrong. */
#include "../support/grid.h"

#include <criterion/criterion.h>
#include <math.h>
#include <pto/pto.h>

Test(pitfalls, column_slices_leave_their_source_alone)
{
    PTO_TILE(f32, 2, 4) t = {{{0, 1, 2, 3}, {4, 5, 6, 7}}};
    PTO_TILE(f32, 1, 2) scale = {{{1, 10}}};
    PTO_TILE(f32, 2, 2) low, high;
    PTO_CONST_VIEW(f32, 2, 2) slice;
    pto_tsubview(&slice, &t, 0, 0);
    pto_tcolexpandmul(&low, &slice, &scale);
    pto_tsubview(&slice, &t, 0, 2);
    pto_tcolexpandmul(&high, &slice, &scale);
    cr_assert(low.data[0][1] == 10 && low.data[1][0] == 4 && low.data[1][1] == 50);
    cr_assert(high.data[0][0] == 2 && high.data[0][1] == 30 && high.data[1][1] == 70);
    for (int k = 0; k < 8; k++)
        cr_assert(t.data[k / 4][k % 4] == (float)k);
}

Test(pitfalls, a_broadcast_keeps_the_valid_region)
{
    float out[16][8];
    const pto_layout layout = pto_dense(16, 8);
    PTO_TILE_DYN(f32, 16, 8) t;
    PTO_TILE_DYN(f32, 16, 1) twos;
    for (int k = 0; k < 128; k++)
        out[k / 8][k % 8] = -1;
    pto_texpands(&t, 6, 5, 8);
    pto_texpands(&twos, 2, 5, 1);
    pto_trowexpanddiv(&t, &t, &twos);
    pto_tstore(out[0], &layout, &t, 0, 0);
    cr_assert(pto_valid_rows(&t) == 5 && pto_valid_cols(&t) == 8);
    for (int k = 0; k < 128; k++)
        cr_assert(out[k / 8][k % 8] == (k < 40 ? 3 : -1));
}

Test(pitfalls, a_tail_that_is_known_at_run_time_stops_at_the_end)
{
    const grid g = random_grid(0, f32, 1, 10, 0);
    float *x = (float *)(void *)g.data;
    const pto_layout layout = pto_dense(g.cols);
    PTO_TILE_DYN(f32, 1, 4) t;
    for (int k = 0; k < 10; k++)
        x[k] = (float)k;
    for (int64_t k = 0; k < g.cols; k += 4) {
        pto_tload(&t, x, &layout, k);
        pto_tadds(&t, &t, 1);
        pto_tstore(x, &layout, &t, k);
    }
    for (int k = 0; k < 10; k++)
        cr_assert(x[k] == (float)(k + 1));
}

Test(pitfalls, an_empty_tile_is_a_no_op)
{
    float out[8] = {-1};
    const pto_layout layout = pto_dense(1, 8);
    PTO_TILE_DYN(f32, 8, 8) a, b;
    pto_set_valid(&a, 0, 8);
    pto_tmov(&b, &a);
    pto_tadd(&b, &b, &a);
    pto_tstore(out, &layout, &b, 0, 0);
    cr_assert(out[0] == -1 && pto_valid_rows(&b) == 0);
}

Test(pitfalls, narrowing_carries_into_the_exponent)
{
    PTO_TILE(f32, 1, 3) wide = {{{0.124992706F, 1.9999F, 65520}}};
    PTO_TILE(f16, 1, 3) narrow;
    pto_tcvt(&narrow, &wide, PTO_CAST_RINT);
    cr_assert(narrow.data[0][0].bits == 0x3000 && narrow.data[0][1].bits == 0x4000 &&
              narrow.data[0][2].bits == 0x7c00);
}

Test(pitfalls, the_largest_is_nan_wherever_the_nan_is)
{
    PTO_TILE(f32, 3, 3) t = {{{NAN, 1, 2}, {1, NAN, 2}, {1, 2, NAN}}};
    PTO_TILE(f32, 3, 1) most;
    pto_trowmax(&most, &t);
    cr_assert(isnan(most.data[0][0]) && isnan(most.data[1][0]) && isnan(most.data[2][0]));
}

Test(pitfalls, an_online_softmax_survives_a_masked_first_tile)
{
    const float x[] = {-INFINITY, -INFINITY, 0, 0};
    const pto_layout layout = pto_dense(4);
    PTO_TILE(f32, 1, 2) t;
    PTO_TILE(f32, 1, 4) all, soft;
    PTO_TILE(f32, 1, 1) most = {{{-INFINITY}}}, sum = {{{0}}}, next, shrink, part;
    for (int k = 0; k < 4; k += 2) {
        pto_tload(&t, x, &layout, k);
        pto_trowmax(&next, &t);
        pto_tmax(&next, &next, &most);
        pto_trowexpandexpdif(&shrink, &most, &next);
        pto_trowexpandexpdif(&t, &t, &next);
        pto_trowsum(&part, &t);
        pto_tfusedmuladd(&sum, &shrink, &part);
        most = next;
    }
    pto_tload(&all, x, &layout, 0);
    pto_trowexpandexpdif(&soft, &all, &most);
    pto_trowexpanddiv(&soft, &soft, &sum);
    pto_tlog(&sum, &sum);
    pto_tadd(&sum, &sum, &most);
    pto_trowexpandsub(&all, &all, &sum);
    for (int k = 0; k < 4; k++) {
        cr_assert(soft.data[0][k] == (k < 2 ? 0 : 0.5F));
        cr_assert(k < 2 ? all.data[0][k] == -INFINITY : fabsf(all.data[0][k] + 0.693147F) < 1e-6F);
    }
}

Test(pitfalls, a_constant_offset_past_two_to_the_31_does_not_wrap)
{
    uint8_t *memory = map_sparse((size_t)32769 * 65536);
    const pto_layout layout = pto_dense(32769, 65536);
    PTO_TILE(u8, 1, 1) loaded, gathered;
    PTO_TILE(u32, 1, 1) index = {{{2147483653U}}};
    memory[2147483653U] = 7;
    pto_tload(&loaded, memory, &layout, 32768, 5);
    pto_mgather_elem(&gathered, memory, &layout, &index);
    cr_assert(loaded.data[0][0] == 7 && gathered.data[0][0] == 7);
}

Test(pitfalls, a_padded_tile_needs_no_padding_in_memory)
{
    float x[] = {-3, -2, -5}, back[] = {9, 9, 9, 9};
    const pto_layout three = pto_dense(1, 3), four = pto_dense(1, 4);
    PTO_TILE_DYN(f32, 16, 16) t;
    PTO_TILE(f32, 16, 1) most;
    pto_tload(&t, x, &three, 0, 0);
    pto_tfillpad(&t, &t, -INFINITY);
    pto_trowmax(&most, &t);
    pto_set_valid(&t, 1, 3);
    pto_tstore(back, &four, &t, 0, 0);
    cr_assert(most.data[0][0] == -2 && back[0] == -3 && back[2] == -5 && back[3] == 9);
}

Test(pitfalls, one_tile_sums_pieces_of_changing_size)
{
    PTO_TILE_DYN(i32, 1, 8) counted;
    PTO_TILE_DYN(f32, 1, 8) t;
    PTO_TILE(f32, 1, 1) part, sum = {{{0}}};
    for (int k = 0; k < 19; k += 8) {
        pto_tci(&counted, k, false, k < 16 ? 8 : 3);
        pto_tcvt(&t, &counted, PTO_CAST_NONE);
        pto_trowsum(&part, &t);
        pto_tadd(&sum, &sum, &part);
    }
    cr_assert(sum.data[0][0] == 171);
}

Test(pitfalls, bf16_accumulates_in_f32)
{
    PTO_TILE(bf16, 1, 3) a = {{{{0x4380}, {0x3f80}, {0x3f80}}}}; /* 256, 1, 1 */
    PTO_TILE(bf16, 3, 1) ones;
    PTO_TILE(f32, 1, 1) dot;
    PTO_TILE(bf16, 1, 1) sum;
    pto_texpands(&ones, 1);
    pto_tgemv(&dot, &a, &ones);
    pto_trowsum(&sum, &a);
    cr_assert(dot.data[0][0] == 258 && sum.data[0][0].bits == 0x4381);
}

Test(pitfalls, a_subview_writes_through_to_its_tile)
{
    PTO_TILE(f32, 4, 4) t = {0};
    PTO_VIEW(f32, 2, 2) middle;
    pto_tsubview(&middle, &t, 1, 1);
    pto_texpands(&middle, 7);
    for (int r = 0; r < 4; r++)
        for (int c = 0; c < 4; c++)
            cr_assert(t.data[r][c] == (r % 3 && c % 3 ? 7 : 0));
}
