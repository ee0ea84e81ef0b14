#include "../support/catch.h"
#include "../support/views.h"
#include "../support/windows.h"

#include <pto/tconv.h>

enum { MOST_IN = 35, MOST_OUT = 70, MOST_WEIGHTS = 27 * MOST_IN * 96 };
typedef enum { DIRECT, DEPTHWISE, WINOGRAD } method;

DEFINE_VIEW(f32, any, 100000, 5000)
#define ANY_VIEW(g) VIEW_AS(any, f32, g)

typedef struct {
    method how;
    pto_conv_config config;
    band lines;
    grid dst, a, w, bias, acc;
    bool adds;
} call;

static void convolve_by_winograd(const call *c, int scratch_rows)
{
    static float transformed[4 * MOST_WEIGHTS], room[20 * PTO_WINOGRAD_COLS(MOST_IN) + 1];
    const grid u = dense_grid(f32, transformed, 4 * c->w.rows, c->w.cols),
               scratch = dense_grid(f32, room + 1, scratch_rows, PTO_WINOGRAD_COLS(c->a.cols));
    any_f32 *dst = ANY_VIEW(&c->dst), *a = ANY_VIEW(&c->a), *bias = ANY_VIEW(&c->bias);
    memset(room, 0xff, sizeof room);
    pto_twinograd_weights(ANY_VIEW(&u), ANY_VIEW(&c->w), c->a.cols);
    if (c->adds)
        pto_tconv_winograd_acc(dst, ANY_VIEW(&c->acc), a, ANY_VIEW(&u), bias, ANY_VIEW(&scratch),
                               c->lines.first, &c->config);
    else
        pto_tconv_winograd(dst, a, ANY_VIEW(&u), bias, ANY_VIEW(&scratch), c->lines.first,
                           &c->config);
}

static void convolve(const call *c)
{
    any_f32 *dst = ANY_VIEW(&c->dst), *a = ANY_VIEW(&c->a), *w = ANY_VIEW(&c->w),
            *bias = ANY_VIEW(&c->bias), *acc = ANY_VIEW(&c->acc);
    if (c->how == WINOGRAD)
        convolve_by_winograd(c, some(1, 20));
    else if (c->how == DEPTHWISE && c->adds)
        pto_tconv_depthwise_acc(dst, acc, a, w, bias, c->lines.first, &c->config);
    else if (c->how == DEPTHWISE)
        pto_tconv_depthwise(dst, a, w, bias, c->lines.first, &c->config);
    else if (c->adds)
        pto_tconv_acc(dst, acc, a, w, bias, c->lines.first, &c->config);
    else
        pto_tconv(dst, a, w, bias, c->lines.first, &c->config);
}

static float element(const grid *g, int64_t row, int64_t col)
{
    return ELEMENTS(f32, g)[row * (g->step / 4) + col];
}

static void expect_pixel(const call *c, const grid *added, int pixel)
{
    const int taps = taps_of(&c->config);
    int rows[27];
    for (int tap = 0; tap < taps; tap++)
        rows[tap] = source_under(&c->config, c->lines.first_pixel + pixel, tap);
    for (int64_t m = 0; m < c->dst.cols; m++) {
        double sum = element(&c->bias, 0, m) + (c->adds ? (double)element(added, pixel, m) : 0);
        for (int tap = 0; tap < taps; tap++) {
            const int64_t first = (m / c->w.cols * taps + tap) * c->a.cols, col = m % c->w.cols;
            if (rows[tap] >= 0 && c->how == DEPTHWISE)
                sum += (double)element(&c->a, rows[tap], m) * element(&c->w, tap, m);
            for (int k = 0; rows[tap] >= 0 && c->how != DEPTHWISE && k < c->a.cols; k++)
                sum += (double)element(&c->a, rows[tap], k) * element(&c->w, first + k, col);
        }
        sum = c->config.clamps ? fmin(fmax(sum, c->config.low), c->config.high) : sum;
        EXPECT_AT(pixel, m,
                  fabs(element(&c->dst, pixel, m) - sum) < (c->how == WINOGRAD ? 2e-4 : 4e-5));
    }
}

/* The panels' padding is NaN, which must reach no result. */
static grid random_panels(int64_t rows, int out)
{
    static float data[MOST_WEIGHTS];
    const int64_t width = 16 * (int64_t)some(1, 3), panels = (out + width - 1) / width;
    for (int64_t k = 0; k < panels * rows * width; k++)
        data[k] =
            k / width / rows * width + k % width < out ? (float)random_fraction() - 0.5F : NAN;
    return dense_grid(f32, data, panels * rows, width);
}

static void check_random_calls(method how, int runs)
{
    for (int run = 0; run < runs; run++) {
        call c = {how, random_window(how == WINOGRAD ? 2 : run), .adds = run % 3 > 0};
        if (how == WINOGRAD) {
            c.config.y = (pto_conv_axis){some(3, 11), 3, 1, 1, some(0, 2), some(0, 7)};
            c.config.x = (pto_conv_axis){some(3, 14), 3, 1, 1, some(0, 7), some(0, 2)};
        }
        c.config.clamps = run % 4 == 2;
        c.config.low = -0.75F;
        c.config.high = 1.25F;
        c.lines = random_band(&c.config);
        const int out = some(1, MOST_OUT), taps = taps_of(&c.config),
                  in = how == DEPTHWISE ? out : some(1, run % 2 ? 4 : MOST_IN);
        c.a = real_grid(0, f32, pixels_of(&c.config), in, run, 0.1, 1);
        c.w = how == DEPTHWISE ? real_grid(1, f32, taps, out, run / 2, 0.1, 1)
                               : random_panels((int64_t)taps * in, out);
        c.bias = real_grid(2, f32, 1, out, run / 3, 0.1, 1);
        c.dst = real_grid(3, f32, c.lines.pixels, out, run / 4, 0.1, 1);
        const grid added = copy_of(4, &c.dst);
        c.acc = run % 3 == 1 ? c.dst : added;
        convolve(&c);
        EXPECT(failures == 0, "%s", failure);
        EXPECT_INTACT(&c.dst);
        for (int pixel = 0; pixel < c.lines.pixels; pixel++)
            expect_pixel(&c, &added, pixel);
    }
}

Test(tconv, takes_any_window_and_any_lines)
{
    check_random_calls(DIRECT, 150);
}

Test(tconv, depthwise_keeps_channels_apart)
{
    check_random_calls(DEPTHWISE, 150);
}

Test(tconv, winograd_gives_the_same_sums)
{
    check_random_calls(WINOGRAD, 40);
}

Test(tconv, fills_a_dynamic_tile_with_whole_lines_and_never_multiplies_padding)
{
    const PTO_TILE(f32, 6, 1) image = {{{1}, {2}, {3}, {4}, {NAN}, {6}}};
    const PTO_TILE(f32, 2, 16) w = {{{INFINITY}, {10}}};
    const PTO_TILE(f32, 1, 1) bias = {{{0.5F}}};
    const pto_conv_config config = {.y = {.size = 3},
                                    .x = {.size = 2, .taps = 2, .pad_before = 1},
                                    .clamps = true,
                                    .low = 0,
                                    .high = 99};
    PTO_TILE_DYN(f32, 5, 4) out;
    pto_tconv(&out, &image, &w, &bias, 0, &config);
    cr_assert(pto_valid_rows(&out) == 4 && pto_valid_cols(&out) == 1);
    cr_assert(out.data[0][0] == 10.5F && out.data[1][0] == 99 && out.data[2][0] == 30.5F);
    pto_tconv(&out, &image, &w, &bias, 2, &config);
    cr_assert(pto_valid_rows(&out) == 2 && isnan(out.data[0][0]));
}

Test(tconv, refuses_what_does_not_fit)
{
    static PTO_TILE(f32, 12, 2) image, out;
    static PTO_TILE(f32, 1, 2) bias;
    static PTO_TILE(f32, 1, 100) scratch;
    static PTO_TILE_DYN(f32, 72, 16) w;
    static const struct {
        pto_conv_config config;
        int line, rows, cols;
        const char *message;
    } cases[] = {
        {{.x = {.size = 11}}, 0, 2, 16, "the source has 12 rows, but an image of 1x1x11"},
        {{.x = {.size = 12, .taps = 1, .stride = -1}}, 0, 2, 16, "none may be negative"},
        {{.x = {.size = 12, .taps = 7, .stride = 1, .dilation = 2}},
         0,
         14,
         16,
         "the window spans 13 pixels"},
        {{.x = {.size = 12, .pad_after = INT32_MAX}}, 0, 2, 16, "the padded image has 2147483659"},
        {{.x = {.size = 12}}, 0, 2, 2, "pad them to a multiple of 16"},
        {{.x = {.size = 12}}, 0, 3, 16, "need 2 for each of 1 panels"},
        {{.x = {.size = 12, .taps = 2}}, 0, 4, 16, "no whole lines of 11 pixels"},
        {{.y = {.size = 3}, .x = {.size = 4}}, 1, 2, 16, "3 lines from line 1 overhang"},
        {{.x = {.size = 12}}, -1, 2, 16, "the first line is -1"},
    };
    for (size_t k = 0; k < sizeof cases / sizeof *cases; k++) {
        pto_set_valid(&w, cases[k].rows, cases[k].cols);
        EXPECT_REFUSED(out, cases[k].message,
                       pto_tconv(&out, &image, &w, &bias, cases[k].line, &cases[k].config));
    }
    const pto_conv_config line = {.x = {.size = 12}},
                          square = {.y = {3, 3, 1, 1, 1, 1}, .x = {4, 3, 1, 1, 1, 1}};
    EXPECT_REFUSED(out, "needs them apart", pto_tconv(&out, &out, &w, &bias, 0, &line));
    EXPECT_REFUSED(out, "a row for each tap",
                   pto_tconv_depthwise(&out, &image, &w, &bias, 0, &line));
    pto_set_valid(&w, 72, 16);
    EXPECT_REFUSED(out, "a 3x3 kernel",
                   pto_tconv_winograd(&out, &image, &w, &bias, &scratch, 0, &line));
    EXPECT_REFUSED(out, "a row or more of 1744 columns",
                   pto_tconv_winograd(&out, &image, &w, &bias, &scratch, 0, &square));
    EXPECT_REFUSED(w, "no whole panels", pto_twinograd_weights(&w, &image, 2));
}
