/* The run-time checks of sorting, random bits, the partial ops, interleaving, img2col and prefetch.
 * Each fires, says why, and comes before any write. */
#include "../support/catch.h"
#include "../support/support.h"

#include <math.h>
#include <pto/pto.h>

static struct {
    PTO_TILE_DYN(f32, 4, 16) dst, other, a, odd, low, list;
    PTO_TILE_DYN(u32, 4, 256) x, words;
    PTO_TILE_DYN(u8, 4, 4) bytes, patch;
    PTO_TILE_DYN(e4m3, 4, 4) codes, coded;
    PTO_TILE(f32, 2, 2) fixed;
} all;

static void start(void)
{
    fill_random(&all, sizeof all);
    pto_texpands(&all.a, 1, 4, 8);
    pto_texpands(&all.odd, 1, 4, 7);
    pto_texpands(&all.low, 1, 2, 8);
    pto_texpands(&all.list, 1, 1, 8);
    pto_texpands(&all.words, 1, 4, 8);
    pto_set_valid(&all.bytes, 4, 2);
    pto_set_valid(&all.codes, 4, 2);
}

#define REFUSED(text, ...) EXPECT_REFUSED(all, text, __VA_ARGS__)

Test(checks, of_top_k_and_sorting)
{
    start();
    const int64_t ks[] = {-1, 9, INT64_MAX};
    for (int k = 0; k < 3; k++)
        REFUSED("must be from 0 to the source's 8 columns",
                pto_ttopk(&all.dst, &all.x, &all.a, ks[k]));
    REFUSED("not one of this op's variants",
            pto_ttopk_with(PTO_TTRANS_LANES, &all.dst, &all.x, &all.a, 2));
    REFUSED("pto_ttopk: the 4x2 destination overlaps", pto_ttopk(&all.a, &all.x, &all.a, 2));
    REFUSED("the source is 4x7, but the indices are 4x8",
            pto_tsort32(&all.dst, &all.odd, &all.words));
    REFUSED("pto_tsort32: the 4x16 destination overlaps", pto_tsort32(&all.a, &all.a, &all.words));
}

Test(checks, of_merging)
{
    start();
    const int64_t runs[] = {0, 3, INT64_MIN};
    for (int k = 0; k < 3; k++)
        REFUSED("columns is no whole records; each record takes 2",
                pto_tmrgsort(&all.dst, &all.a, runs[k]));
    REFUSED("7 columns are no whole records", pto_tmrgsort(&all.dst, &all.odd, 4));
    REFUSED("list 2 has 2 rows", pto_tmrgsort2(&all.dst, &all.x, &all.list, &all.low, false));
    REFUSED("the region 1x24 does not fit",
            pto_tmrgsort3(&all.dst, &all.x, &all.list, &all.list, &all.list, false));
    all.a.data[2][6] = NAN;
    all.list.data[0][2] = 2;
    REFUSED("record 3 of row 2 is larger than the one before it",
            pto_tmrgsort(&all.dst, &all.a, 4));
    REFUSED("record 1 of row 0 is larger",
            pto_tmrgsort2(&all.dst, &all.x, &all.list, &all.list, true));
}

Test(checks, of_histograms_and_random_bits)
{
    const uint32_t zeros[4] = {0}, *const none = NULL;
    start();
    REFUSED("have bytes 0 to 3, not 4", pto_thistogram(&all.x, &all.words, &all.bytes, 4));
    REFUSED("are 4x2, but 4x3 are needed", pto_thistogram(&all.x, &all.words, &all.bytes, 0));
    REFUSED("overlaps", pto_thistogram(&all.words, &all.words, &all.bytes, 3));
    REFUSED("7 or 10 rounds, not 8", pto_trandom(&all.x, zeros, zeros, 8, 1, 1));
    REFUSED("null pointer", pto_trandom(&all.x, zeros, none, 7, 1, 1));
    REFUSED("the region 5x1 does not fit", pto_trandom(&all.x, zeros, zeros, 7, 5, 1));
}

Test(checks, of_partial_ops_and_pairs)
{
    start();
    REFUSED("neither source's valid region holds the other's: 4x7 and 2x8",
            pto_tpartadd(&all.dst, &all.odd, &all.low));
    REFUSED("valid regions differ: 2x8 and 4x8",
            pto_tpartargmin(&all.dst, &all.a, &all.low, &all.x, &all.words, &all.words));
    REFUSED("has 7 columns, but needs an even number",
            pto_tdeinterleave_one(&all.dst, &all.other, &all.odd));
    REFUSED("valid regions differ: 4x8 and 2x8",
            pto_tinterleave(&all.dst, &all.other, &all.a, &all.low));
    REFUSED("overlaps", pto_tdeinterleave(&all.dst, &all.dst, &all.a, &all.a));
    REFUSED("overlaps", pto_tpairreducesum(&all.a, &all.a));
}

static __attribute__((noinline)) void unfold(int64_t pixel, const pto_img2col_config *config)
{
    pto_timg2col(&all.patch, &all.bytes, pixel, 0, config);
}

#define CONFIG(...)                                                                                \
    (&(pto_img2col_config){.height = 2, .filter_height = 1, .filter_width = 2, __VA_ARGS__})

Test(checks, of_img2col)
{
    const float pads[] = {-1, 256, 0.5F, NAN, INFINITY, 1e30F};
    start();
    REFUSED("null pointer", unfold(0, NULL));
    REFUSED("has the extent 0, filter 2", unfold(0, CONFIG(.width = 0)));
    REFUSED("stride -1", unfold(0, CONFIG(.width = 2, .stride_y = -1)));
    REFUSED("padding 0 and -3", unfold(0, CONFIG(.width = 2, .pad_right = -3)));
    REFUSED("cannot be -2 blocks", unfold(0, CONFIG(.width = 2, .channel_blocks = -2)));
    REFUSED("spans 2147483648 pixels, but the padded image has 2",
            unfold(0, CONFIG(.width = 2, .dilation_x = INT32_MAX)));
    REFUSED("4 rows, which are no whole images of 1 blocks of 2x3", unfold(0, CONFIG(.width = 3)));
    REFUSED("2^58 or more",
            unfold(0, CONFIG(.width = 2, .pad_top = INT32_MAX, .pad_left = INT32_MAX)));
    REFUSED("neither may be negative", unfold(-1, CONFIG(.width = 2)));
    for (int k = 0; k < 6; k++)
        REFUSED("no integer that fits", unfold(0, CONFIG(.width = 2, .pad_value = pads[k])));
    const pto_img2col_config *config = CONFIG(.width = 2, .pad_value = 1);
    REFUSED("padded only with 0", pto_timg2col(&all.coded, &all.codes, 0, 0, config));
    REFUSED("at (1, 0) overhangs the 2 patches of 16 elements",
            pto_timg2col(&all.fixed, &all.a, 1, 0, config));
}

Test(tprefetch, writes_nothing_reads_nothing_and_checks_its_coordinates)
{
    static char kept[sizeof all];
    /* The start of a page that cannot be read. */
    const float *const nowhere = (const float *)(void *)(fence(0, 1, 0, true).data), *const none =
                                                                                         NULL;
    const int64_t shape[] = {3, 40}, strides[][2] = {{40, 1}, {1, 3}, {0, 0}, {50, -1}};
    const pto_layout matrix = pto_dense(3, 40);
    start();
    memcpy(kept, &all, sizeof all);
    for (int k = 0; k < 4; k++) {
        const pto_layout layout = pto_strided(2, shape, strides[k]);
        pto_tprefetch(&all.dst, nowhere, &layout, 1, 30);
        pto_tprefetch(&all.dst, none, &layout, 3, 0);
    }
    cr_assert(failures == 0 && memcmp(kept, &all, sizeof all) == 0);
    REFUSED("pto_tprefetch: axis 1 has the coordinate -1",
            pto_tprefetch(&all.dst, nowhere, &matrix, 0, -1));
    REFUSED("null pointer", pto_tprefetch(&all.dst, none, &matrix, 0, 0));
}
