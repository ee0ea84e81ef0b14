/* Copies the patches of images into the rows of a tile. */
#ifndef PTO_KERNEL_INDEX_IMG2COL_H_
#define PTO_KERNEL_INDEX_IMG2COL_H_

#include "../../core/img2col_config.h"
#include "bytes.h"

#if !PTO_SIMT_
#include "../cpu/copy/rows.h"
#endif

/* A checked call. A tap is one position of the filter, and has an element for each channel. */
typedef struct {
    PTO_LOCAL char *dst;
    PTO_LOCAL const char *src;
    ptrdiff_t dst_stride_bytes, src_stride_bytes, size;
    int64_t rows, cols, channels;
    pto_img2col_config config; /* with 1 in place of each default */
    int64_t out_height, out_width;
    int64_t first_pixel, first_col;
    uint64_t padding; /* the pad's bits, repeated */
} pto_patches_;

typedef struct {
    int64_t image, y, x;
} pto_pixel_;

/* Columns of the result that lie side by side in the source, where they are not padding. */
typedef struct {
    int64_t block, dy, dx; /* of the first tap, from the filter's corner, less the padding */
    int64_t first, count;  /* elements, from that tap's first channel */
} pto_patch_run_;

PTO_INLINE_ pto_pixel_ pto_pixel_at_(const pto_patches_ *p, int64_t row)
{
    const int64_t number = p->first_pixel + row, line = number / p->out_width;
    const pto_pixel_ pixel = {line / p->out_height, line % p->out_height, number % p->out_width};
    return pixel;
}

/* The longest run from a column of dst. It spans a row of the filter if those taps are adjacent. */
PTO_INLINE_ pto_patch_run_ pto_run_at_(const pto_patches_ *p, int64_t col)
{
    const pto_img2col_config *c = &p->config;
    const int64_t channels = p->channels, element = p->first_col + col, tap = element / channels,
                  filter_x = tap % c->filter_width, line = tap / c->filter_width;
    const bool adjacent = c->dilation_x == 1 && p->src_stride_bytes == channels * p->size;
    const pto_patch_run_ run = {
        line / c->filter_height, line % c->filter_height * c->dilation_y - c->pad_top,
        filter_x * c->dilation_x - c->pad_left, element % channels,
        pto_min_((adjacent ? c->filter_width - filter_x : 1) * channels - element % channels,
                 p->cols - col)};
    return run;
}

PTO_WARNINGS_OFF_

PTO_INLINE_ void pto_pad_run_(PTO_LOCAL char *dst, uint64_t padding, int64_t bytes)
{
#if PTO_ONE_LANE_
    const union {
        uint64_t all;
        char byte[8];
    } pad = {padding};
    for (ptrdiff_t at = 0; at < bytes; at++)
        dst[at] = pad.byte[at % 8];
#else
    for (ptrdiff_t at = 0; at < bytes; at += PTO_VEC_BYTES_)
        pto_store_bytes_(dst + at, (pto_vec_)pto_splat_u64_(padding),
                         (ptrdiff_t)pto_min_(PTO_VEC_BYTES_, bytes - at));
#endif
}

/* The bytes from the source's start to (y, x), in a pixel's image and a run's block. */
PTO_INLINE_ int64_t pto_tap_offset_(const pto_patches_ *p, pto_pixel_ pixel, pto_patch_run_ run,
                                    int64_t y, int64_t x)
{
    const int64_t line =
        (pixel.image * p->config.channel_blocks + run.block) * p->config.height + y;
    return (line * p->config.width + x) * p->src_stride_bytes;
}

/* Writes one pixel's run: padding, the part that is in the image, and padding again. */
PTO_INLINE_ void pto_copy_patch_run_(const pto_patches_ *p, ptrdiff_t row, ptrdiff_t col,
                                     pto_pixel_ pixel, pto_patch_run_ run)
{
    PTO_LOCAL char *dst = p->dst + (row * p->dst_stride_bytes + col * p->size);
    const pto_img2col_config *c = &p->config;
    const int64_t size = p->size, y = pixel.y * c->stride_y + run.dy,
                  x = pto_clamp_(-(int64_t)c->filter_width, pixel.x * c->stride_x + run.dx,
                                 c->width);
    const int64_t start = pto_clamp_(0, -x * p->channels - run.first, run.count);
    const int64_t end =
        y < 0 || y >= c->height
            ? start
            : pto_clamp_(start, (c->width - x) * p->channels - run.first, run.count);
    pto_pad_run_(dst, p->padding, start * size);
    if (start < end)
        pto_copy_run_(dst + start * size,
                      p->src + (pto_tap_offset_(p, pixel, run, y, x) + (run.first + start) * size),
                      (end - start) * size);
    pto_pad_run_(dst + end * size, p->padding, (run.count - end) * size);
}

#if PTO_SIMT_

PTO_INLINE_ void pto_copy_patch_element_(const pto_patches_ *p, ptrdiff_t row, ptrdiff_t col,
                                         ptrdiff_t count)
{
    pto_patch_run_ run = pto_run_at_(p, col);
    run.count = count;
    pto_copy_patch_run_(p, row, col, pto_pixel_at_(p, row), run);
}

PTO_INLINE_ void pto_copy_patches_(const pto_patches_ *p)
{
    PTO_VISIT_(p->rows, p->cols, 1, pto_copy_patch_element_, p);
}

#else

/* Writes the run of one pixel if it has padding, and otherwise those of all the next pixels in the
 * line that have none, as one rectangle. Returns the number of pixels. */
PTO_INLINE_ int64_t pto_copy_patch_runs_(const pto_patches_ *p, ptrdiff_t row, ptrdiff_t col,
                                         pto_pixel_ pixel, pto_patch_run_ run, int64_t last_x)
{
    const pto_img2col_config *c = &p->config;
    const int64_t y = pixel.y * c->stride_y + run.dy, x = pixel.x * c->stride_x + run.dx;
    const int64_t pixels = pto_min_(last_x + 1 - pixel.x, p->rows - row);
    if (y < 0 || y >= c->height || x < 0 || pixels < 2) {
        pto_copy_patch_run_(p, row, col, pixel, run);
        return 1;
    }
    pto_copy_any_width_(p->dst + (row * p->dst_stride_bytes + col * p->size), p->dst_stride_bytes,
                        p->src + (pto_tap_offset_(p, pixel, run, y, x) + run.first * p->size),
                        c->stride_x * p->src_stride_bytes, (ptrdiff_t)pixels,
                        (ptrdiff_t)run.count * p->size);
    return pixels;
}

/* Run by run, and then down the rows, so that the inner loop has no division. */
PTO_NOINLINE_ void pto_copy_patches_(const pto_patches_ *p)
{
    const pto_pixel_ first = pto_pixel_at_(p, 0);
    for (ptrdiff_t col = 0; col < p->cols;) {
        const pto_patch_run_ run = pto_run_at_(p, col);
        /* The last pixel of a line whose run ends inside the image. */
        const int64_t room =
            p->config.width - 1 - run.dx - (run.first + run.count - 1) / p->channels;
        const int64_t last_x =
            room < 0 ? -1 : pto_min_(room / p->config.stride_x, p->out_width - 1);
        pto_pixel_ pixel = first;
        for (ptrdiff_t row = 0; row < p->rows;) {
            const int64_t done = pto_copy_patch_runs_(p, row, col, pixel, run, last_x);
            row += (ptrdiff_t)done;
            pixel.x += done;
            if (pixel.x < p->out_width)
                continue;
            pixel.x = 0;
            pixel.y = pixel.y + 1 < p->out_height ? pixel.y + 1 : 0;
            pixel.image += pixel.y == 0;
        }
        col += (ptrdiff_t)run.count;
    }
}

#endif

PTO_WARNINGS_ON_

#endif
