/* Random windows over images, and which pixels they cover, by the definition. */
#ifndef TESTS_WINDOWS_H
#define TESTS_WINDOWS_H

#include "support.h"

#include <pto/core/conv_config.h>

enum { ON_PADDING = -1, PAST_PADDING = -2 };

static inline int32_t some(int low, int high)
{
    return (int32_t)random_between(low, high);
}

/* Counts the places of a window along an axis by trying each. */
static inline int places_along(const pto_conv_axis *a, bool ceil_mode)
{
    const int reach = (a->taps - 1) * a->dilation + 1, start = a->pad_before + a->size;
    const int limit = start + a->pad_after + (ceil_mode ? a->stride - 1 : 0);
    int count = 0;
    while (count * a->stride + reach <= limit && (!ceil_mode || count * a->stride < start))
        count++;
    return count;
}

static inline int width_of(const pto_conv_config *c)
{
    return places_along(&c->x, c->ceil_mode);
}

static inline int lines_of(const pto_conv_config *c)
{
    return places_along(&c->z, c->ceil_mode) * places_along(&c->y, c->ceil_mode);
}

static inline int pixels_of(const pto_conv_config *c)
{
    return c->z.size * c->y.size * c->x.size;
}

static inline int taps_of(const pto_conv_config *c)
{
    return c->z.taps * c->y.taps * c->x.taps;
}

static inline pto_conv_axis random_axis(int longest)
{
    const pto_conv_axis a = {some(1, longest),   some(1, 3), some(0, 2) ? 1 : some(2, 3),
                             some(0, 3) ? 1 : 2, some(0, 2), some(0, 3)};
    return a;
}

/* Of an image that has at most FENCE_ROWS pixels, and a result that has some. */
static inline pto_conv_config random_window(int run)
{
    const pto_conv_axis absent = {1, 1, 1, 1, 0, 0};
    pto_conv_config c = {.ceil_mode = run % 4 == 1, .counts_padding = run % 3 == 1};
    do {
        c.z = run % 5 ? absent : random_axis(3);
        c.y = run % 7 ? random_axis(9) : absent;
        c.x = random_axis(21);
    } while (pixels_of(&c) > FENCE_ROWS || !lines_of(&c) || !width_of(&c));
    return c;
}

/* The row of the source under a tap of a pixel of the result, or one of the two constants. */
static inline int source_under(const pto_conv_config *c, int pixel, int tap)
{
    const pto_conv_axis *const axes[] = {&c->x, &c->y, &c->z};
    int row = 0, step = 1;
    for (int k = 0; k < 3; k++) {
        const pto_conv_axis *a = axes[k];
        const int places = places_along(a, c->ceil_mode),
                  at = pixel % places * a->stride + tap % a->taps * a->dilation - a->pad_before;
        if (at >= a->size + a->pad_after)
            return PAST_PADDING;
        row = row < 0 || at < 0 || at >= a->size ? ON_PADDING : row + at * step;
        step *= a->size;
        pixel /= places;
        tap /= a->taps;
    }
    return row;
}

/* Some whole lines of the result, of at most FENCE_ROWS pixels. */
typedef struct {
    int first, first_pixel, pixels;
} band;

static inline band random_band(const pto_conv_config *c)
{
    const int first = some(0, 1) ? 0 : some(0, lines_of(c) - 1), left = lines_of(c) - first,
              most = FENCE_ROWS / width_of(c) < left ? FENCE_ROWS / width_of(c) : left;
    const band b = {first, first * width_of(c), (some(0, 2) ? most : some(0, most)) * width_of(c)};
    return b;
}

#endif
