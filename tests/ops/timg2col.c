#include "../support/views.h"

#include <pto/timg2col.h>

#define MOVED(X, ...) WIDTHS(X, __VA_ARGS__) X(e2m1x2, __VA_ARGS__)

MOVED(DEFINE_VIEW, images, FENCE_ROWS, 40)

#define UNFOLD(dt, ...) pto_timg2col(VIEW(dt, dst), VIEW_AS(images, dt, a), m, k, config)
PER_DTYPE(unfold, MOVED,
          (const grid *dst, const grid *a, int64_t m, int64_t k, const pto_img2col_config *config),
          UNFOLD);

static int32_t some(int low, int high)
{
    return (int32_t)random_between(low, high);
}

/* Counts the places of a filter along an axis by trying each. */
static int places(int extent, int filter, int stride, int dilation, int padding)
{
    int count = 0;
    while (count * stride + (filter - 1) * dilation < extent + padding)
        count++;
    return count;
}

/* The row of the source for one tap of one pixel, or -1 for padding. */
static int64_t source_row(const pto_img2col_config *c, int out_height, int out_width, int64_t pixel,
                          int64_t tap)
{
    const int64_t image = pixel / out_width / out_height,
                  block = tap / c->filter_width / c->filter_height;
    const int64_t y = pixel / out_width % out_height * c->stride_y - c->pad_top +
                      tap / c->filter_width % c->filter_height * c->dilation_y,
                  x = pixel % out_width * c->stride_x - c->pad_left +
                      tap % c->filter_width * c->dilation_x;
    if (y < 0 || y >= c->height || x < 0 || x >= c->width)
        return -1;
    return ((image * c->channel_blocks + block) * c->height + y) * c->width + x;
}

DTYPE_TEST(timg2col, takes_any_window_of_the_patches, MOVED)
{
    for (int run = 0; run < 400; run++) {
        const pto_img2col_config c = {
            some(1, 5),
            some(1, 8),
            some(1, 2),
            some(1, 3),
            some(1, 4),
            some(1, 2),
            some(1, 3),
            some(1, 2),
            some(1, 2),
            some(0, 3),
            some(0, 2),
            some(0, 5),
            some(0, 5),
            dt == DTYPE_e2m1x2 ? 0.0F : dt == u64 ? 3e9F : is_float(dt) ? -INFINITY : -128.0F};
        const int height = places(c.height, c.filter_height, c.stride_y, c.dilation_y,
                                  c.pad_top + c.pad_bottom),
                  width = places(c.width, c.filter_width, c.stride_x, c.dilation_x,
                                 c.pad_left + c.pad_right),
                  images = some(1, 2), channels = run % 2 ? some(1, 3) : some(4, 40);
        const int pixels = images * height * width,
                  elements = c.channel_blocks * c.filter_height * c.filter_width * channels;
        if (pixels == 0)
            continue;
        const int rows = pixels < VIEW_ROWS ? pixels : VIEW_ROWS,
                  cols = some(0, elements < VIEW_COLS ? elements : VIEW_COLS),
                  m = some(0, pixels - rows), k = some(0, elements - cols);
        const grid a = random_bits_grid(0, dt,
                                        (int64_t)images * c.channel_blocks * c.height * c.width,
                                        channels, run),
                   dst = random_bits_grid(1, dt, rows, cols, run / 3);
        unfold[dt](&dst, &a, m, k, &c);
        EXPECT_INTACT(&dst);
        EACH_PLACE (dst, i, j) {
            const int64_t row = source_row(&c, height, width, m + i, (k + j) / channels);
            EXPECT_AT(i, j,
                      row < 0 ? at(&dst, i, j) == c.pad_value
                              : same_bits(&dst, i, j, &a, row, (k + j) % channels));
        }
    }
}

Test(timg2col, clips_a_dynamic_tile_and_takes_unset_steps_as_1)
{
    const PTO_TILE(i16, 6, 1) image = {{{1}, {2}, {3}, {4}, {5}, {6}}};
    const pto_img2col_config config = {.height = 2,
                                       .width = 3,
                                       .filter_height = 2,
                                       .filter_width = 2,
                                       .pad_right = 1,
                                       .pad_value = -7};
    const int16_t expected[2][3] = {{3, 5, 6}, {-7, 6, -7}};
    PTO_TILE_EX(i16, 4, 8, PTO_LEFT | PTO_DYNAMIC) patches;
    pto_timg2col(&patches, &image, 1, 1, &config);
    cr_assert(pto_valid_rows(&patches) == 2 && pto_valid_cols(&patches) == 3);
    for (int r = 0; r < 2; r++)
        cr_assert(memcmp(patches.data[r], expected[r], sizeof expected[r]) == 0);
    pto_timg2col(&patches, &image, INT64_MAX, 0, &config);
    cr_assert(pto_valid_rows(&patches) == 0);
}
