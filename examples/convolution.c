/* A convolution as matrix products: pto_timg2col turns patches of the images into rows, a tile at a
 * time, so the whole matrix of patches never exists. Images are NHWC, and filters HWIO. */
#include <pto/texpands.h>
#include <pto/timg2col.h>
#include <pto/tmatmul_acc.h>
#include <pto/tstore.h>
#include <pto/tview.h>

#include <float.h>
#include <math.h>
#include <stdio.h>

enum { IMAGES = 2, HEIGHT = 15, WIDTH = 22, IN = 19, OUT = 24, FILTER = 3, STRIDE = 2, PAD = 1 };
enum {
    OUT_HEIGHT = (HEIGHT + 2 * PAD - FILTER) / STRIDE + 1,
    OUT_WIDTH = (WIDTH + 2 * PAD - FILTER) / STRIDE + 1,
    PIXELS = IMAGES * OUT_HEIGHT * OUT_WIDTH,
    PATCH = FILTER * FILTER * IN
};

static void convolve(float *y, const float *x, const float *filters)
{
    const pto_img2col_config config = {.height = HEIGHT,
                                       .width = WIDTH,
                                       .filter_height = FILTER,
                                       .filter_width = FILTER,
                                       .stride_y = STRIDE,
                                       .stride_x = STRIDE,
                                       .pad_top = PAD,
                                       .pad_bottom = PAD,
                                       .pad_left = PAD,
                                       .pad_right = PAD};
    const pto_layout input = pto_dense(IMAGES * HEIGHT * WIDTH, IN), weight = pto_dense(PATCH, OUT),
                     output = pto_dense(PIXELS, OUT);
    PTO_CONST_VIEW(f32, IMAGES * HEIGHT * WIDTH, IN) images;
    PTO_CONST_VIEW(f32, 64, OUT) weights;
    PTO_TILE_DYN(f32, 48, 64) patches;
    PTO_TILE_DYN(f32, 48, OUT) sums;
    pto_tview(&images, x, &input, 0, 0);
    for (int pixel = 0; pixel < PIXELS; pixel += 48) {
        pto_texpands(&sums, 0, PIXELS - pixel < 48 ? PIXELS - pixel : 48, OUT);
        for (int k = 0; k < PATCH; k += 64) {
            pto_timg2col(&patches, &images, pixel, k, &config);
            pto_tview(&weights, filters, &weight, k, 0);
            pto_tmatmul_acc(&sums, &sums, &patches, &weights);
        }
        pto_tstore(y, &output, &sums, pixel, 0);
    }
}

static float x[IMAGES * HEIGHT * WIDTH * IN], filters[PATCH * OUT], y[PIXELS * OUT];

static bool is_right(int pixel, int channel)
{
    const int image = pixel / (OUT_HEIGHT * OUT_WIDTH),
              top = pixel / OUT_WIDTH % OUT_HEIGHT * STRIDE - PAD,
              left = pixel % OUT_WIDTH * STRIDE - PAD;
    double sum = 0, sizes = 0;
    for (int k = 0; k < PATCH; k++) {
        const int row = top + k / IN / FILTER, col = left + k / IN % FILTER;
        if (row < 0 || row >= HEIGHT || col < 0 || col >= WIDTH)
            continue;
        const double term = (double)x[((image * HEIGHT + row) * WIDTH + col) * IN + k % IN] *
                            filters[k * OUT + channel];
        sum += term;
        sizes += fabs(term);
    }
    /* This bounds the rounding error of a sum of PATCH terms, in any order. */
    return fabs(y[pixel * OUT + channel] - sum) <= PATCH * (FLT_EPSILON / 2) * sizes;
}

int main(void)
{
    for (int k = 0; k < IMAGES * HEIGHT * WIDTH * IN; k++)
        x[k] = (float)(k * 7 % 101 - 50) / 7;
    for (int k = 0; k < PATCH * OUT; k++)
        filters[k] = (float)(k * 5 % 97 - 48) / 3;

    convolve(y, x, filters);

    bool right = true;
    for (int k = 0; k < PIXELS * OUT; k++)
        right &= is_right(k / OUT, k % OUT);
    printf("convolution %dx%d of %d images on %s: %s\n", FILTER, FILTER, IMAGES, PTO_BACKEND_NAME,
           right ? "correct" : "WRONG");
    return !right;
}
