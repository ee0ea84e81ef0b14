/* What convolutions and pooling are told. This header includes little, so that tools can read it.
 */
#ifndef PTO_CORE_CONV_CONFIG_H_
#define PTO_CORE_CONV_CONFIG_H_

#include "target.h"

/** How a window slides along one axis of an image. `taps` is the kernel's extent. Any of the first
 *  four that is left 0 counts as 1. The result has this many pixels along the axis, rounded down:
 *
 *      (pad_before + size + pad_after - (taps - 1) * dilation - 1) / stride + 1
 */
typedef struct pto_conv_axis {
    int32_t size, taps, stride, dilation;
    int32_t pad_before, pad_after;
} pto_conv_axis;

/** The image and the window of a convolution or of pooling. Leave out z for a flat image, and y too
 *  for a sequence. */
typedef struct pto_conv_config {
    pto_conv_axis z, y, x;
    bool ceil_mode;      /* round up instead, unless that window would start past the image */
    bool counts_padding; /* an average divides by the padding in its window too */
    bool clamps;         /* a convolution keeps its results from low to high */
    float low, high;
} pto_conv_config;

/** The width that a row of scratch needs for pto_tconv_winograd, given the source's channels. */
#define PTO_WINOGRAD_COLS(channels) (36 * (((channels) + 15) / 16 * 16 + 32) + 16)

/* Winograd's F(4, 3) evaluates at 0, a, -a, b, -b and infinity. With the usual 1 and 2 for a and b,
 * its rounding errors are over twice as large. */
#define PTO_WINOGRAD_A_ 0.625F
#define PTO_WINOGRAD_B_ 1.5F

/* The matrix G, which takes three weights to those six points. */
PTO_FUNCTION float pto_winograd_g_(int point, int tap)
{
    const float a2 = PTO_WINOGRAD_A_ * PTO_WINOGRAD_A_, b2 = PTO_WINOGRAD_B_ * PTO_WINOGRAD_B_;
    if (point == 0)
        return tap == 0 ? 1 / (a2 * b2) : 0;
    if (point == 5)
        return tap == 2 ? 1 : 0;
    const float size = point < 3 ? PTO_WINOGRAD_A_ : PTO_WINOGRAD_B_, x = point % 2 ? size : -size;
    const float power = tap == 0 ? 1 : tap == 1 ? x : x * x;
    return power / (2 * x * x * (point < 3 ? a2 - b2 : b2 - a2));
}

#endif
