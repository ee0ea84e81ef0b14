#include "pixels.h"

#include <stdint.h>

#define DEFINE_LOOPS(bits, channels)                                                               \
    void plain_to_planes_##bits##_##channels(void *planes, const void *pixels, size_t count)       \
    {                                                                                              \
        uint##bits##_t *restrict to = planes;                                                      \
        const uint##bits##_t *restrict from = pixels;                                              \
        for (size_t k = 0; k < count; k++)                                                         \
            for (size_t c = 0; c < (channels); c++)                                                \
                to[c * count + k] = from[k * (channels) + c];                                      \
    }                                                                                              \
    void plain_to_pixels_##bits##_##channels(void *pixels, const void *planes, size_t count)       \
    {                                                                                              \
        uint##bits##_t *restrict to = pixels;                                                      \
        const uint##bits##_t *restrict from = planes;                                              \
        for (size_t k = 0; k < count; k++)                                                         \
            for (size_t c = 0; c < (channels); c++)                                                \
                to[k * (channels) + c] = from[c * count + k];                                      \
    }
PIXEL_FORMATS(DEFINE_LOOPS)
