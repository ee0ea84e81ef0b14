/* The storage dtypes: worked examples, the ops that fill and choose, and the run-time checks. */
#include "../support/catch.h"

#include <math.h>
#include <pto/pto.h>

#define EXPECT_BYTES(tile, ...)                                                                    \
    cr_assert(memcmp((tile).data, (const uint8_t[]){__VA_ARGS__},                                  \
                     sizeof(const uint8_t[]){__VA_ARGS__}) == 0)

typedef PTO_TILE(f32, 1, 1) one_number;

Test(tquant, rounds_before_it_adds_the_zero_point)
{
    const PTO_TILE(f32, 1, 5) x = {{{1, 3, 5, -1, 900}}};
    const one_number scale = {{{0.5F}}};
    one_number offset = {{{3}}};
    PTO_TILE(i8, 1, 5) q;
    for (int run = 0; run < 2; run++) {
        pto_tquant(&q, &x, &scale, &offset);
        if (run == 0)
            EXPECT_BYTES(q, 3, 5, 5, 3, 127);
        offset.data[0][0] = 3.25F; /* whose fraction counts before the rounding */
    }
    EXPECT_BYTES(q, 4, 5, 6, 3, 127);
}

Test(tquant_mx, breaks_fp4_ties_to_even)
{
    const PTO_TILE(f32, 1, 6) x = {{{6, 0.25F, 0.75F, 1.25F, 2.5F, -5}}};
    PTO_TILE(e2m1x2, 1, 3) q;
    PTO_TILE(u8, 1, 1) scale;
    pto_tquant_mx(&q, &x, &scale);
    EXPECT_BYTES(scale, 127);
    EXPECT_BYTES(q, 0x07, 0x22, 0xe4); /* 6, 0, 1, 1, 2, -4 */
}

Test(tquant_mx, has_two_rules_and_marks_special_blocks)
{
    const PTO_TILE(f32, 5, 2) x = {{{500, 1}, {448, 1}, {0, -0.0F}, {1, NAN}, {-INFINITY, 1}}};
    PTO_TILE_DYN(e4m3, 5, 2) q;
    PTO_TILE_DYN(u8, 5, 1) scales;
    for (int rule = PTO_MX_OCP; rule <= PTO_MX_NV; rule++) {
        const bool nv = rule == PTO_MX_NV; /* 500 saturates at 448, or is 2 * 256 */
        pto_tquant_mx(&q, &x, &scales, rule);
        cr_assert(pto_valid_rows(&scales) == 5 && pto_valid_cols(&scales) == 1);
        EXPECT_BYTES(scales, nv ? 128 : 127, 127, 0, 255, 255);
        EXPECT_BYTES(q, nv ? 0x78 : 0x7e, nv ? 0x30 : 0x38, 0x7e, 0x38, 0, 0x80, 0, 0, 0, 0);
    }
}

Test(tdequant, extends_the_sign_of_nibbles)
{
    const PTO_TILE(i4x2, 1, 2) q = {{{{0x78}, {0x0f}}}};
    const one_number scale = {{{0.5F}}};
    PTO_TILE(f32, 1, 4) x;
    pto_tdequant(&x, &q, &scale);
    cr_assert(memcmp(x.data, (const float[]){-4, 3.5F, -0.5F, 0}, sizeof x.data) == 0);
}

Test(narrow, scalars_are_rounded_and_fill_both_halves_of_a_pair)
{
    PTO_TILE(e4m3, 2, 2) fp8;
    PTO_TILE(e5m2, 2, 2) mask;
    PTO_TILE(e2m1x2, 1, 2) fp4;
    PTO_TILE(i4x2, 1, 3) padded;
    const PTO_TILE(i4x2, 1, 2) two = {{{{0x21}, {0x43}}}};
    const PTO_TILE(u8, 1, 1) second = {{{2}}};
    pto_texpands(&fp8, 17);
    EXPECT_BYTES(fp8, 0x58, 0x58, 0x58, 0x58);
    pto_ttri(&mask, 0, true);
    pto_tmask_tri(&mask, &mask, 0, false, -INFINITY);
    EXPECT_BYTES(mask, 0x3c, 0xfc, 0, 0x3c);
    pto_texpands(&fp4, 1.4);
    pto_tsels(&fp4, &second, &fp4, -6);
    EXPECT_BYTES(fp4, 0xff, 0x33);
    pto_tfillpad(&padded, &two, -8);
    EXPECT_BYTES(padded, 0x21, 0x43, 0x88);
    EXPECT_REFUSED(padded, "the scalar 8 does not fit", pto_texpands(&padded, 8));
    EXPECT_REFUSED(padded, "the scalar -9 does not fit", pto_texpands(&padded, -9));
}

Test(narrow, indexed_moves_keep_the_bits)
{
    const PTO_TILE(e4m3, 1, 3) a = {{{{0x7f}, {0x80}, {0xff}}}};
    const PTO_TILE(i32, 1, 3) x = {{{2, 0, 1}}};
    const PTO_TILE(u8, 1, 1) ends = {{{5}}};
    const pto_layout three = pto_dense(3);
    PTO_TILE(e4m3, 1, 3) t, memory;
    pto_mscatter_elem(memory.data[0], &three, &a, &x);
    EXPECT_BYTES(memory, 0x80, 0xff, 0x7f);
    pto_tgather(&t, &a, &x);
    pto_tsel(&t, &ends, &t, &memory);
    EXPECT_BYTES(t, 0xff, 0xff, 0x80);
}

static PTO_TILE_DYN(f32, 4, 80) real;
static PTO_TILE_DYN(f32, 4, 4) scales;
static PTO_TILE_DYN(i4x2, 4, 40) pairs;

Test(narrow, an_odd_count_is_refused)
{
    pto_set_valid(&real, 2, 7);
    EXPECT_REFUSED(pairs, "pto_tcvt: a row has 7 values, but 4-bit values go in pairs; pad",
                   pto_tcvt(&pairs, &real, PTO_CAST_RINT));
    EXPECT_REFUSED(scales, "pto_tquant_block: a row has 7 values",
                   pto_tquant_block(&pairs, &real, &scales));
}

Test(narrow, scales_of_the_wrong_shape_are_refused)
{
    PTO_TILE_DYN(f32, 4, 2) few = {0};
    pto_set_valid(&real, 2, 66);
    pto_set_valid(&pairs, 2, 33);
    pto_set_valid(&scales, 2, 2);
    EXPECT_REFUSED(pairs, "pto_tquant_block: the scales are 4x2; make them 2x3",
                   pto_tquant_block(&pairs, &real, &few));
    EXPECT_REFUSED(real,
                   "pto_tdequant_block: the scales or offsets are 2x2; give them the region 2x3",
                   pto_tdequant_block(&real, &pairs, &scales));
    EXPECT_REFUSED(real, "pto_tdequant: the scales or offsets are 2x2; give them the region 2x1",
                   pto_tdequant(&real, &pairs, &scales));
    EXPECT_REFUSED(few, "pto_textract_fp: the scales or offsets are 2x2; give them the region 1x2",
                   pto_textract_fp(&few, &real, &scales, 0, 0, 2, 2));
}

Test(narrow, overlaps_are_refused)
{
    static float memory[8];
    const pto_layout four = pto_dense(4), two = pto_dense(2);
    PTO_VIEW(e4m3, 1, 4) bytes;
    PTO_VIEW(i4x2, 1, 2) nibbles;
    PTO_VIEW(f32, 1, 4) factors;
    const PTO_TILE(i32, 1, 4) sums = {{{1, 2, 3, 4}}};
    pto_tview(&bytes, (pto_e4m3 *)(void *)memory, &four, 0);
    pto_tview(&nibbles, (pto_i4x2 *)(void *)memory, &two, 0);
    pto_tview(&factors, memory, &four, 0);
    EXPECT_REFUSED(memory, "overlaps", pto_tcvt(&bytes, &nibbles, PTO_CAST_RINT));
    EXPECT_REFUSED(memory, "overlaps the tile or its factors",
                   pto_tstore_fp((int8_t *)(void *)memory + 15, &four, &sums, &factors, 0));
    pto_set_valid(&real, 1, 2);
    EXPECT_REFUSED(real, "overlaps", pto_tquant_block(&pairs, &real, &real));
}

Test(tmatmul_mx, refuses_regions_that_do_not_fit)
{
    static PTO_TILE_DYN(e2m1x2, 40, 20) a, b;
    static PTO_TILE_DYN(u8, 4, 4) sa, sb;
    pto_set_valid(&a, 2, 20);
    pto_set_valid(&b, 20, 2);
    pto_set_valid(&sa, 2, 2);
    pto_set_valid(&sb, 2, 2);
    EXPECT_REFUSED(real, "K is both 40 and 20", pto_tmatmul_mx(&real, &a, &sa, &b, &sb));
    pto_set_valid(&b, 40, 2);
    EXPECT_REFUSED(real, "give them the region 2x4", pto_tmatmul_mx(&real, &a, &sa, &b, &sb));
    pto_set_valid(&sb, 2, 4);
    EXPECT_REFUSED(real, "the vector has 2 rows", pto_tgemv_mx(&real, &a, &sa, &b, &sb));
    pto_set_valid(&scales, 1, 4);
    EXPECT_REFUSED(real, "to add is 1x4", pto_tmatmul_mx_acc(&real, &scales, &a, &sa, &b, &sb));
    pto_set_valid(&real, 1, 2);
    EXPECT_REFUSED(a, "no rule for MX scales", pto_tquant_mx(&a, &real, &sa, PTO_CAST_RINT));
}
