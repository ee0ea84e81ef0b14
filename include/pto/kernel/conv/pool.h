/* The maximum of each window, its place, or the average. */
#ifndef PTO_KERNEL_CONV_POOL_H_
#define PTO_KERNEL_CONV_POOL_H_

#include "sliding.h"

/* One pixel of the result. */
typedef struct {
    PTO_LOCAL char *dst;
    PTO_LOCAL const char *src; /* its first tap that is in the image */
    ptrdiff_t taps[PTO_IMAGE_AXES_], step[PTO_IMAGE_AXES_];
    ptrdiff_t first_pixel, pixel_step[PTO_IMAGE_AXES_]; /* the same in rows of the source */
    int64_t divisor;
} pto_pooled_;

/* An average may count the taps on padding, but not those past it, which ceil_mode allows. */
PTO_INLINE_ void pto_find_pooled_(pto_pooled_ *p, const pto_sliding_ *s, const pto_region_ *r,
                                  bool counts_padding)
{
    const ptrdiff_t line = s->first_line + r->line, height = s->axis[PTO_Y_].places;
    ptrdiff_t rows = 1;
    p->dst = pto_address_(&s->dst, r->line * s->axis[PTO_X_].places + r->x, 0);
    p->src = s->src.data + pto_region_start_(r, s);
    p->first_pixel = 0;
    p->divisor = 1;
    PTO_UNROLL_ALL_
    for (int k = PTO_X_; k >= PTO_Z_; k--) {
        const pto_slide_ *a = &s->axis[k];
        const ptrdiff_t place = k == PTO_X_ ? r->x : k == PTO_Y_ ? line % height : line / height;
        p->taps[k] = r->zone[k].taps;
        p->step[k] = a->tap_step;
        p->first_pixel += r->zone[k].start * rows;
        p->pixel_step[k] = (ptrdiff_t)pto_min_(a->dilation, a->size) * rows;
        rows *= a->size;
        p->divisor *=
            counts_padding
                ? pto_taps_within_(a, a->pad_before + a->size + a->pad_after - place * a->stride)
                : p->taps[k];
    }
}

/* Loops over the taps of a pto_pooled_, with `at` as the bytes from the first. */
#define PTO_EACH_TAP_(p, at)                                                                       \
    for (ptrdiff_t z = 0; z < (p)->taps[PTO_Z_]; z++)                                              \
        for (ptrdiff_t y = 0; y < (p)->taps[PTO_Y_]; y++)                                          \
            for (ptrdiff_t x = 0, at = z * (p)->step[PTO_Z_] + y * (p)->step[PTO_Y_];              \
                 x < (p)->taps[PTO_X_]; x++, at += (p)->step[PTO_X_])

/* Calls body(&pooled, row, col, count) for each vector of the destination. */
#if PTO_SIMT_
#define PTO_DEFINE_POOL_(name, element, lanes, body)                                               \
    PTO_INLINE_ void element(const pto_sliding_ *s, bool counts_padding, ptrdiff_t row,            \
                             ptrdiff_t col, ptrdiff_t count)                                       \
    {                                                                                              \
        pto_region_ r;                                                                             \
        pto_pooled_ p;                                                                             \
        pto_region_of_row_(&r, s, row);                                                            \
        pto_find_pooled_(&p, s, &r, counts_padding);                                               \
        body(&p, row, col, count);                                                                 \
    }                                                                                              \
    PTO_INLINE_ bool name(const pto_sliding_ *s, bool counts_padding)                              \
    {                                                                                              \
        PTO_VISIT_(s->dst.rows, s->dst.cols, 1, element, s, counts_padding);                       \
        return true;                                                                               \
    }
#else
#define PTO_DEFINE_POOL_(name, element, lanes, body)                                               \
    PTO_NOINLINE_ bool name(const pto_sliding_ *s, bool counts_padding)                            \
    {                                                                                              \
        const ptrdiff_t cols = (ptrdiff_t)s->dst.cols;                                             \
        pto_region_ r;                                                                             \
        pto_pooled_ p;                                                                             \
        PTO_EACH_REGION_ (r, s) {                                                                  \
            pto_find_pooled_(&p, s, &r, counts_padding);                                           \
            const ptrdiff_t width = r.zone[PTO_X_].places;                                         \
            pto_pool_walk_ walk = {width, width, r.zone[PTO_Y_].places};                           \
            do                                                                                     \
                PTO_SWEEP_ROW_(NONE_, 0, 0, cols, lanes, body, &p);                                \
            while (pto_next_pooled_(&p, s, &walk));                                                \
        }                                                                                          \
        return true;                                                                               \
    }

/* The pixels of a region that are still to come. */
typedef struct {
    ptrdiff_t width, in_line, lines;
} pto_pool_walk_;

/* Moves to the next pixel of the region, if there is one. */
PTO_INLINE_ bool pto_next_pooled_(pto_pooled_ *p, const pto_sliding_ *s, pto_pool_walk_ *walk)
{
    const pto_slide_ *y = &s->axis[PTO_Y_], *x = &s->axis[PTO_X_];
    if (--walk->in_line) {
        p->dst += s->dst.row_stride_bytes;
        p->src += x->place_step;
        p->first_pixel += x->stride;
        return true;
    }
    if (!--walk->lines)
        return false;
    const ptrdiff_t back = walk->width - 1;
    walk->in_line = walk->width;
    p->dst += (x->places - back) * s->dst.row_stride_bytes;
    p->src += y->place_step - back * x->place_step;
    p->first_pixel += y->stride * x->size - back * x->stride;
    return true;
}
#endif

PTO_WARNINGS_OFF_

#define PTO_BODY_ "../../kernel/conv/pool.inc"
#include "../../core/instantiate/each_dtype.h"

/* A NaN counts as the largest. A window with no pixel gives -1. */
PTO_INLINE_ void pto_argmax_of_window_(const pto_pooled_ *p, ptrdiff_t row, ptrdiff_t col,
                                       ptrdiff_t count)
{
    pto_reg_f32_ largest = pto_splat_f32_(0);
    pto_reg_i32_ place = pto_splat_i32_(-1);
    (void)row;
    PTO_EACH_TAP_ (p, at) {
        const pto_reg_f32_ v = pto_load_f32_(p->src + (at + col * (ptrdiff_t)sizeof(float)), count);
        const pto_mask_32_ wins = (place < 0) | (v > largest) | ((v != v) & (largest == largest));
        const ptrdiff_t pixel = p->first_pixel + z * p->pixel_step[PTO_Z_] +
                                y * p->pixel_step[PTO_Y_] + x * p->pixel_step[PTO_X_];
        largest = pto_select_f32_(wins, v, largest);
        place = pto_select_i32_(wins, pto_splat_i32_((int32_t)pixel), place);
    }
    pto_store_i32_(p->dst + col * (ptrdiff_t)sizeof(int32_t), place, count);
}

PTO_DEFINE_POOL_(pto_argmax_pool_, pto_argmax_pool_element_, pto_lanes_f32_, pto_argmax_of_window_)

PTO_WARNINGS_ON_

#endif
