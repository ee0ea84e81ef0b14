/* Which pixels of an image a window covers.
 *
 * Padding is never read or multiplied. Instead the result is cut into regions: rectangles whose
 * pixels all have the same taps inside the image. A tap is one position of the window. */
#ifndef PTO_KERNEL_CONV_SLIDING_H_
#define PTO_KERNEL_CONV_SLIDING_H_

#include "../../core/conv_config.h"
#include "../../core/operand.h"
#include "../../simd/floats.h"
#include "../backend.h"

enum { PTO_Z_, PTO_Y_, PTO_X_, PTO_IMAGE_AXES_ };

/* A checked axis. `places` is the result's extent. */
typedef struct {
    ptrdiff_t size, taps, stride, dilation, pad_before, pad_after, places;
    ptrdiff_t pixel_step, tap_step, place_step; /* in bytes of the source */
} pto_slide_;

/* A checked call, whose destination holds `lines` whole lines of the result. */
typedef struct {
    pto_slide_ axis[PTO_IMAGE_AXES_];
    pto_operand_ dst, src;
    ptrdiff_t first_line, lines;
} pto_sliding_;

/* Neighbouring places along one axis that have the same taps inside the image. */
typedef struct {
    ptrdiff_t places, first_tap, taps;
    ptrdiff_t start; /* the pixel under the first place's first such tap */
} pto_zone_;

typedef struct {
    pto_zone_ zone[PTO_IMAGE_AXES_];
    ptrdiff_t line, x; /* of its corner, in the destination */
} pto_region_;

/* How many taps lie less than `distance` from the window's start. */
PTO_INLINE_ ptrdiff_t pto_taps_within_(const pto_slide_ *a, ptrdiff_t distance)
{
    if (distance <= 0)
        return 0;
    return (ptrdiff_t)pto_min_(a->dilation == 1 ? distance : (distance - 1) / a->dilation + 1,
                               a->taps);
}

/* The longest zone from a place, of at most `most` places. */
PTO_INLINE_ void pto_find_zone_(pto_zone_ *z, const pto_slide_ *a, ptrdiff_t place, ptrdiff_t most)
{
    const ptrdiff_t start = place * a->stride - a->pad_before;
    z->first_tap = pto_taps_within_(a, -start);
    z->taps = pto_taps_within_(a, a->size - start) - z->first_tap;
    z->start = z->taps ? start + z->first_tap * a->dilation : 0;
    z->first_tap = z->taps ? z->first_tap : 0;
    z->places = 1;
    if (z->taps == a->taps && most > 1) {
        const ptrdiff_t room = a->size - 1 - start - (a->taps - 1) * a->dilation;
        z->places = (ptrdiff_t)pto_min_(room / a->stride + 1, most);
    }
}

/* The region with that corner: the largest, or else just the one pixel. */
PTO_INLINE_ void pto_find_region_(pto_region_ *r, const pto_sliding_ *s, ptrdiff_t line,
                                  ptrdiff_t x, bool largest)
{
    const pto_slide_ *a = s->axis;
    if (x == 0 || !largest) {
        const ptrdiff_t number = s->first_line + line, z = number / a[PTO_Y_].places;
        pto_find_zone_(&r->zone[PTO_Z_], &a[PTO_Z_], z, 1);
        pto_find_zone_(&r->zone[PTO_Y_], &a[PTO_Y_], number - z * a[PTO_Y_].places,
                       largest ? s->lines - line : 1);
    }
    pto_find_zone_(&r->zone[PTO_X_], &a[PTO_X_], x, largest ? a[PTO_X_].places - x : 1);
    r->line = line;
    r->x = x;
}

/* Loops over the regions of the destination, each in turn in the pto_region_ r. */
#define PTO_EACH_REGION_(r, s)                                                                     \
    for (pto_find_region_(&(r), s, 0, 0, true); (r).line < (s)->lines; pto_next_region_(&(r), s))

PTO_INLINE_ void pto_next_region_(pto_region_ *r, const pto_sliding_ *s)
{
    const ptrdiff_t x = r->x + r->zone[PTO_X_].places;
    if (x < s->axis[PTO_X_].places)
        pto_find_region_(r, s, r->line, x, true);
    else if ((r->line += r->zone[PTO_Y_].places) < s->lines)
        pto_find_region_(r, s, r->line, 0, true);
}

PTO_INLINE_ void pto_region_of_row_(pto_region_ *r, const pto_sliding_ *s, ptrdiff_t row)
{
    pto_find_region_(r, s, row / s->axis[PTO_X_].places, row % s->axis[PTO_X_].places, false);
}

/* The bytes from the source's start to the first tap of a region's corner. */
PTO_INLINE_ ptrdiff_t pto_region_start_(const pto_region_ *r, const pto_sliding_ *s)
{
    return r->zone[PTO_Z_].start * s->axis[PTO_Z_].pixel_step +
           r->zone[PTO_Y_].start * s->axis[PTO_Y_].pixel_step +
           r->zone[PTO_X_].start * s->axis[PTO_X_].pixel_step;
}

/* Steps through the pixels of a region. */
typedef struct {
    ptrdiff_t at, row; /* the bytes to a pixel's first tap, and its row of the destination */
    ptrdiff_t in_line; /* the pixels that its line has left */
    ptrdiff_t width, across, src_skip, dst_skip;
} pto_pixel_walk_;

PTO_INLINE_ ptrdiff_t pto_pixels_in_(const pto_region_ *r)
{
    return r->zone[PTO_Y_].places * r->zone[PTO_X_].places;
}

PTO_INLINE_ void pto_first_pixel_(pto_pixel_walk_ *w, const pto_region_ *r, const pto_sliding_ *s)
{
    w->at = pto_region_start_(r, s);
    w->row = r->line * s->axis[PTO_X_].places + r->x;
    w->in_line = w->width = r->zone[PTO_X_].places;
    w->across = s->axis[PTO_X_].place_step;
    w->src_skip = s->axis[PTO_Y_].place_step - w->width * w->across;
    w->dst_skip = s->axis[PTO_X_].places - w->width;
}

PTO_INLINE_ void pto_next_pixel_(pto_pixel_walk_ *w)
{
    w->at += w->across;
    w->row++;
    if (PTO_UNLIKELY_(--w->in_line == 0)) {
        w->in_line = w->width;
        w->at += w->src_skip;
        w->row += w->dst_skip;
    }
}

#endif
