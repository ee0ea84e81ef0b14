/* Each run-time check of the compute ops fires, says why, and comes before any write. */
#include "../support/catch.h"
#include "../support/support.h"

#include <pto/pto.h>

static struct {
    PTO_TILE_DYN(f32, 4, 8) dst, a, narrow, none, column;
    PTO_TILE_DYN(f32, 8, 8) square;
    PTO_TILE_DYN(i32, 4, 8) x, rows;
    PTO_TILE_DYN(u8, 4, 8) bytes;
    PTO_VIEW(f32, 4, 8) view, shifted;
    float memory[5 * 8];
} all;
static pto_layout matrix;

static void start(void)
{
    fill_random(&all, sizeof all);
    matrix = pto_dense(5, 8);
    pto_set_valid(&all.dst, 4, 8);
    pto_set_valid(&all.a, 4, 8);
    pto_set_valid(&all.narrow, 4, 7);
    pto_set_valid(&all.none, 4, 0);
    pto_set_valid(&all.column, 3, 1);
    pto_set_valid(&all.square, 8, 8);
    pto_set_valid(&all.bytes, 4, 2);
    pto_texpands(&all.x, 0, 4, 8);
    pto_texpands(&all.rows, 0, 4, 1);
    pto_tview(&all.view, all.memory, &matrix, 0, 0);
    pto_tview(&all.shifted, all.memory, &matrix, 1, 0);
}

TestSuite(compute_checks, .init = start);

#define REFUSED(...) EXPECT_REFUSED(all, __VA_ARGS__)

Test(compute_checks, regions_must_agree)
{
    REFUSED("pto_taddc: the sources' valid regions differ: 4x8 and 4x7",
            pto_taddc(&all.dst, &all.a, &all.a, &all.narrow));
    REFUSED("pto_tmuladddst: the sources' valid regions differ",
            pto_tmuladddst(&all.narrow, &all.a, &all.a));
    REFUSED("pto_texp: the result is 4x7, but the destination is 4x8",
            pto_texp(&all.view, &all.narrow));
    REFUSED("the sources are 4x8 and 3x1; one must be a column",
            pto_trowexpandadd(&all.dst, &all.a, &all.column));
    REFUSED("the sources are 4x8 and 4x7; one must be a column",
            pto_trowexpandadd(&all.dst, &all.a, &all.narrow));
    REFUSED("the 4x7 source has no row of the width of the 4x8 one",
            pto_tcolexpandadd(&all.dst, &all.a, &all.narrow));
    pto_set_valid(&all.narrow, 1, 8);
    REFUSED("the first source has one row and the second 4",
            pto_tcolexpandsub(&all.dst, &all.narrow, &all.a));
    pto_set_valid(&all.narrow, 4, 7);
    REFUSED("the mask is 4x2, but 4x8 elements need one of 4x1",
            pto_tsel(&all.dst, &all.bytes, &all.a, &all.a));
    REFUSED("pto_tcmp: the sources' valid regions differ",
            pto_tcmp(&all.bytes, &all.a, &all.narrow, PTO_EQ));
    REFUSED("pto_tconcat: the sources' valid rows differ: 4 and 3",
            pto_tconcat(&all.dst, &all.none, &all.column));
    REFUSED("the region 4x15 does not fit the capacity 4x8",
            pto_tconcat(&all.dst, &all.a, &all.narrow));
    REFUSED("the 4x8 source has 128 bytes, but the 4x8 result has 32",
            pto_treshape(&all.bytes, &all.a, 4, 8));
    REFUSED("the 8x8 source does not fit the capacity 4x8", pto_tfillpad(&all.dst, &all.square, 0));
    REFUSED("the region -1x2 does not fit", pto_texpands(&all.dst, 0, -1, 2));
    REFUSED("the destination has 2 rows; this op fills one", pto_tci(&all.x, 0, false, 2, 2));
}

Test(compute_checks, products_must_fit)
{
    REFUSED("the sources are 4x7 and 8x8, so K is both 7 and 8",
            pto_tmatmul(&all.dst, &all.narrow, &all.square));
    REFUSED("the product is 4x8, but the tile to add is 4x7",
            pto_tmatmul_acc(&all.dst, &all.narrow, &all.a, &all.square));
    REFUSED("the product is 4x8, but the bias is 4x7",
            pto_tmatmul_bias(&all.dst, &all.a, &all.square, &all.narrow));
    REFUSED("pto_tgemv: the vector has 4 rows, not one", pto_tgemv(&all.dst, &all.a, &all.square));
    REFUSED("pto_tgemv_nt: the vector has 4 rows, not one",
            pto_tgemv_nt(&all.dst, &all.a, &all.square));
}

Test(compute_checks, block_scaled_products_must_fit)
{
    static PTO_TILE_DYN(i4x2, 8, 4) pairs;
    static PTO_TILE_DYN(f16, 8, 2) scales;
    pto_set_valid(&pairs, 8, 4);
    pto_set_valid(&scales, 8, 2);
    REFUSED("the sources are 4x7 and 8x4, so K is both 7 and 8",
            pto_tmatmul_block(&all.dst, &all.narrow, &pairs, &scales));
    REFUSED("are 8x2; give them the region 8x1",
            pto_tmatmul_block(&all.dst, &all.a, &pairs, &scales));
    REFUSED("the vector has 4 rows, not one", pto_tgemv_block(&all.dst, &all.a, &pairs, &scales));
}

Test(compute_checks, packed_weights_must_fit)
{
    static PTO_TILE_DYN(i8, 2, 96) weights;
    static PTO_TILE_DYN(i32, 4, 17) sums, bias;
    pto_set_valid(&weights, 2, 64);
    pto_set_valid(&bias, 1, 8);
    REFUSED("the packed weights are 2x64, but K = 2 and N = 8 need 1x64",
            pto_tmatmul_packed(&all.x, &all.bytes, &weights, &bias));
    pto_set_valid(&bias, 1, 17);
    REFUSED("the row stride of the packed weights is 96; make it a multiple of 64",
            pto_tmatmul_packed(&sums, &all.bytes, &weights, &bias));
}

Test(compute_checks, only_a_sum_of_nothing_has_a_value)
{
    REFUSED("pto_trowmax: the source is empty (4x0)", pto_trowmax(&all.dst, &all.none));
    REFUSED("pto_trowprod: the source is empty (4x0)", pto_trowprod(&all.dst, &all.none));
    REFUSED("pto_trowargmin: the source is empty (4x0)", pto_trowargmin(&all.x, &all.none));
    REFUSED("so it has no column to fill 4x3 with", pto_trowexpand(&all.dst, &all.none, 3));
}

Test(compute_checks, scalars_must_fit)
{
    REFUSED("pto_tadds: the scalar 256 does not fit", pto_tadds(&all.bytes, &all.bytes, 256));
    REFUSED("pto_texpands: the scalar -1 does not fit", pto_texpands(&all.bytes, -1, 1, 1));
    REFUSED("the scalar -2147483649 does not fit", pto_tmuls(&all.x, &all.x, INT32_MIN - 1LL));
    REFUSED("the scalar is 2^63 or more", pto_tmuls(&all.x, &all.x, UINT64_MAX));
}

Test(compute_checks, a_mode_must_be_of_its_own_kind)
{
    REFUSED("is no comparison", pto_tcmps(&all.bytes, &all.a, 0, PTO_CAST_RINT));
    REFUSED("is no rounding mode", pto_tcvt(&all.x, &all.a, PTO_EQ));
    REFUSED("is no pattern", pto_tgather_mask(&all.dst, &all.a, 1));
    REFUSED("is no range mode", pto_tgather_mode(&all.dst, &all.a, &all.x, PTO_RANGE_SKIP));
    REFUSED("is no range mode", pto_tscatter_mode(&all.dst, &all.a, &all.x, PTO_RANGE_ZERO));
    REFUSED("is no way to combine",
            pto_mscatter(all.memory, &matrix, &all.a, &all.rows, PTO_RANGE_CLAMP));
}

Test(compute_checks, the_last_index_is_checked_before_the_first_is_used)
{
    PTO_AT(&all.x, 3, 7) = 40;
    REFUSED("pto_tgather: the index 40 at (3, 7) is out of range: there are 32",
            pto_tgather(&all.dst, &all.a, &all.x));
    REFUSED("the index 40 at (3, 7) is out of range: there are 40",
            pto_mscatter_elem(all.memory, &matrix, &all.a, &all.x));
    PTO_AT(&all.x, 3, 7) = -1;
    REFUSED("pto_tscatter: the index -1 at (3, 7)", pto_tscatter(&all.dst, &all.a, &all.x));
    REFUSED("pto_mgather_elem: the index -1",
            pto_mgather_elem(&all.dst, all.memory, &matrix, &all.x));
    PTO_AT(&all.x, 3, 7) = 15;
    REFUSED("the index 15 at (3, 7) is outside the 4x7 valid region",
            pto_tgather(&all.dst, &all.narrow, &all.x));
    PTO_AT(&all.rows, 3, 0) = 97;
    REFUSED("pto_mgather: the index 97 at (3, 0) is out of range: there are 5",
            pto_mgather(&all.dst, all.memory, &matrix, &all.rows));
    REFUSED("pto_mscatter: the index 97", pto_mscatter(all.memory, &matrix, &all.a, &all.rows));
    REFUSED("the 32 bytes at offset 97", pto_tgatherb(&all.dst, &all.a, &all.rows));
    REFUSED("row 3 has the length 97, but its source has 8 columns",
            pto_tconcat_idx(&all.dst, &all.a, &all.none, &all.rows, &all.rows));
}

Test(compute_checks, a_table_must_suit_its_indices)
{
    const pto_layout cube = pto_dense(1, 5, 8), thin = pto_dense(5, 7), nothing = pto_dense(0, 8);
    const pto_layout repeated = pto_strided(2, matrix.shape, (int64_t[]){0, 1});
    REFUSED("rank 1 or 2, not 3", pto_mgather(&all.dst, all.memory, &cube, &all.rows));
    REFUSED("the indices of rows are 4x8", pto_mgather(&all.dst, all.memory, &matrix, &all.x));
    REFUSED("overhangs the tensor, which has 7 columns",
            pto_mscatter(all.memory, &thin, &all.a, &all.rows));
    REFUSED("the source has 3 rows, but there are 4 indices",
            pto_mscatter(all.memory, &matrix, &all.column, &all.rows));
    REFUSED("there are 0 to choose from",
            pto_mgather_mode(&all.dst, all.memory, &nothing, &all.rows, PTO_RANGE_WRAP));
    REFUSED("the destination overlaps itself",
            pto_mscatter(all.memory, &repeated, &all.a, &all.rows));
    REFUSED("the tensor is a null pointer",
            pto_mgather(&all.dst, (float *)NULL, &matrix, &all.rows));
    REFUSED("the lengths are 4x8", pto_tconcat_idx(&all.dst, &all.a, &all.none, &all.x, &all.rows));
}

Test(compute_checks, a_part_must_be_inside)
{
    REFUSED("2x2 elements at (3, 0) are not inside the 4x8 valid region",
            pto_textract(&all.dst, &all.a, 3, 0, 2, 2));
    REFUSED("3x1 elements at (0, 7) are not inside the 4x7",
            pto_tinsert(&all.narrow, &all.column, 0, 7));
    REFUSED("at (9223372036854775807, 0) are not inside",
            pto_tinsert(&all.a, &all.column, INT64_MAX, 0));
    REFUSED("pto_tsubview: 1x1 elements at (4, 0) are not inside",
            pto_tsubview(&all.view, &all.a, 4, 0, 1, 1));
    REFUSED("at (-1, 0) are not inside", pto_tsubview(&all.view, &all.a, -1, 0));
    REFUSED("the region 5x1 does not fit the capacity 4x8",
            pto_tsubview(&all.view, &all.square, 0, 0, 5, 1));
}

Test(compute_checks, overlap_is_refused)
{
    REFUSED("pto_texp: the 4x8 destination overlaps", pto_texp(&all.view, &all.shifted));
    REFUSED("pto_tcvt: the 4x8 destination overlaps",
            pto_tcvt(&all.view, &all.shifted, PTO_CAST_NONE));
    REFUSED("pto_trowsum: the 4x1 destination overlaps", pto_trowsum(&all.a, &all.a));
    REFUSED("pto_tmatmul: the 4x8 destination overlaps", pto_tmatmul(&all.a, &all.a, &all.square));
    REFUSED("pto_tgather: the 4x8 destination overlaps", pto_tgather(&all.a, &all.a, &all.x));
    REFUSED("pto_tcmps: the 4x1 destination overlaps",
            pto_tcmps(&all.bytes, &all.bytes, 0, PTO_EQ));
    REFUSED("would be copied onto their own tile", pto_textract(&all.a, &all.a, 1, 1, 1, 1));
    REFUSED("the 4x8 tile overlaps the tensor",
            pto_mgather(&all.view, all.memory, &matrix, &all.rows));
    REFUSED("the 4x8 tile overlaps the tensor",
            pto_mscatter(all.memory, &matrix, &all.view, &all.rows));
}
