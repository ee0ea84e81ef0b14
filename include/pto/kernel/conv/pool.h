/* The maximum of each window, its place, or the average. */
#ifndef PTO_KERNEL_CONV_POOL_H_
#define PTO_KERNEL_CONV_POOL_H_

#include "sliding.h"

/* The pixel of the result that a walk through a region is at. */
typedef struct {
    pto_pixel_walk_ walk;
    ptrdiff_t left;
    PTO_LOCAL char *dst;
    PTO_LOCAL const char *src;
    ptrdiff_t dst_row, src_row, taps[PTO_IMAGE_AXES_], step[PTO_IMAGE_AXES_];
    int64_t divisor;
} pto_pooled_;

PTO_INLINE_ PTO_LOCAL char *pto_pooled_result_(const pto_pooled_ *p, ptrdiff_t offset)
{
    return p->dst + (p->walk.row * p->dst_row + offset);
}

/* An average may count the taps on padding, but not those past it, which ceil_mode allows. */
PTO_INLINE_ void pto_find_pooled_(pto_pooled_ *p, const pto_sliding_ *s, const pto_region_ *r,
                                  bool counts_padding)
{
    const ptrdiff_t line = s->first_line + r->line, height = s->axis[PTO_Y_].places;
    pto_first_pixel_(&p->walk, r, s);
    p->dst = s->dst.data;
    p->src = s->src.data;
    p->dst_row = s->dst.row_stride_bytes;
    p->src_row = s->src.row_stride_bytes;
    p->divisor = 1;
    PTO_UNROLL_ALL_
    for (int k = PTO_X_; k >= PTO_Z_; k--) {
        const pto_slide_ *a = &s->axis[k];
        const ptrdiff_t place = k == PTO_X_ ? r->x : k == PTO_Y_ ? line % height : line / height;
        p->taps[k] = r->zone[k].taps;
        p->step[k] = a->tap_step;
        p->divisor *=
            counts_padding
                ? pto_taps_within_(a, a->pad_before + a->size + a->pad_after - place * a->stride)
                : p->taps[k];
    }
}

/* Loops over the taps of a pto_pooled_, with `at` as the bytes from the source's start. */
#define PTO_EACH_TAP_(p, at)                                                                       \
    for (ptrdiff_t z = 0; z < (p)->taps[PTO_Z_]; z++)                                              \
        for (ptrdiff_t y = 0; y < (p)->taps[PTO_Y_]; y++)                                          \
            for (ptrdiff_t x = 0,                                                                  \
                           at = (p)->walk.at + z * (p)->step[PTO_Z_] + y * (p)->step[PTO_Y_];      \
                 x < (p)->taps[PTO_X_]; x++, at += (p)->step[PTO_X_])

/* Calls body(&pooled, col, count) for each vector of the destination. */
#if PTO_SIMT_
#define PTO_DEFINE_POOL_(name, element, lanes, body)                                               \
    PTO_INLINE_ void element(const pto_sliding_ *s, bool counts_padding, ptrdiff_t row,            \
                             ptrdiff_t col, ptrdiff_t count)                                       \
    {                                                                                              \
        pto_region_ r;                                                                             \
        pto_pooled_ p;                                                                             \
        pto_region_of_row_(&r, s, row);                                                            \
        pto_find_pooled_(&p, s, &r, counts_padding);                                               \
        body(&p, col, count);                                                                      \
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
        const ptrdiff_t cols = (ptrdiff_t)s->dst.cols, whole = cols - cols % (lanes);              \
        pto_region_ r;                                                                             \
        pto_pooled_ p;                                                                             \
        PTO_EACH_REGION_ (r, s) {                                                                  \
            pto_find_pooled_(&p, s, &r, counts_padding);                                           \
            if (whole > 0)                                                                         \
                PTO_EACH_POOLED_ (p, &r, s)                                                        \
                    for (ptrdiff_t col = 0; col < whole; col += (lanes))                           \
                        body(&p, col, lanes);                                                      \
            if ((lanes) > 8 && cols - whole == 8)                                                  \
                PTO_EACH_POOLED_ (p, &r, s)                                                        \
                    body(&p, whole, 8);                                                            \
            else if (whole < cols)                                                                 \
                PTO_EACH_POOLED_ (p, &r, s)                                                        \
                    body(&p, whole, cols % (lanes));                                               \
        }                                                                                          \
        return true;                                                                               \
    }

/* Moves the pto_pooled_ p to each pixel of a region. */
#define PTO_EACH_POOLED_(p, r, s)                                                                  \
    for (pto_first_pixel_(&(p).walk, r, s), (p).left = pto_pixels_in_(r); (p).left > 0;            \
         (p).left--, pto_next_pixel_(&(p).walk))
#endif

PTO_WARNINGS_OFF_

#define PTO_BODY_ "../../kernel/conv/pool.inc"
#include "../../core/instantiate/each_dtype.h"

/* A NaN counts as the largest. A window with no pixel gives -1. */
PTO_INLINE_ void pto_argmax_of_window_(const pto_pooled_ *p, ptrdiff_t col, ptrdiff_t count)
{
    pto_reg_f32_ largest = pto_splat_f32_(0);
    pto_reg_i32_ place = pto_splat_i32_(-1);
    PTO_EACH_TAP_ (p, at) {
        const pto_reg_f32_ v = pto_load_f32_(p->src + (at + col * (ptrdiff_t)sizeof(float)), count);
        const pto_mask_32_ wins = (place < 0) | (v > largest) | ((v != v) & (largest == largest));
        const ptrdiff_t pixel = p->src_row ? at / p->src_row : 0;
        largest = pto_select_f32_(wins, v, largest);
        place = pto_select_i32_(wins, pto_splat_i32_((int32_t)pixel), place);
    }
    pto_store_i32_(pto_pooled_result_(p, col * (ptrdiff_t)sizeof(int32_t)), place, count);
}

PTO_DEFINE_POOL_(pto_argmax_pool_, pto_argmax_pool_element_, pto_lanes_f32_, pto_argmax_of_window_)

PTO_WARNINGS_ON_

#endif
