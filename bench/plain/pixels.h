/* Pixels to planes and back as plain loops, which compilers vectorise as the channels are constant.
 */
#ifndef BENCH_PLAIN_PIXELS_H
#define BENCH_PLAIN_PIXELS_H

#include <stddef.h>

// clang-format off
#define PIXEL_FORMATS(X) \
    X(8, 2) X(8, 3) X(8, 4) X(16, 2) X(16, 3) X(16, 4) X(32, 2) X(32, 3) X(32, 4)
// clang-format on

typedef void pixel_loop(void *dst, const void *src, size_t count);

#define DECLARE_LOOPS(bits, channels)                                                              \
    pixel_loop plain_to_planes_##bits##_##channels, plain_to_pixels_##bits##_##channels;
PIXEL_FORMATS(DECLARE_LOOPS)

#endif
