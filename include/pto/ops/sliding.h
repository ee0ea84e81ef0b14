/* The checks that convolutions and pooling share. */
#ifndef PTO_OPS_SLIDING_H_
#define PTO_OPS_SLIDING_H_

#include "../core/check/footprint.h"
#include "../core/check/static.h"
#include "../kernel/conv/sliding.h"

#define PTO_ASSERT_SLIDING_(op, dst, a, line)                                                      \
    PTO_ASSERT_WRITABLE_(op, dst);                                                                 \
    PTO_ASSERT_POINTER_(op, a);                                                                    \
    PTO_ASSERT_ROW_MAJOR_(op, dst);                                                                \
    PTO_ASSERT_ROW_MAJOR_(op, a);                                                                  \
    PTO_ASSERT_INTEGER_ARGUMENT_(op, "first line", line)

#define PTO_ASSERT_DTYPE_IS_(op, t, dt)                                                            \
    PTO_ASSERT_((int)PTO_DTYPE_(t) == pto_id_##dt##_,                                              \
                op ": " #t " has the wrong dtype; declare it as " #dt)

PTO_INLINE_ bool pto_read_slide_(pto_site_ site, pto_slide_ *a, const pto_conv_axis *given,
                                 bool ceil_mode)
{
    const int64_t size = given->size ? given->size : 1, taps = given->taps ? given->taps : 1,
                  stride = given->stride ? given->stride : 1,
                  dilation = given->dilation ? given->dilation : 1, before = given->pad_before,
                  after = given->pad_after;
    PTO_REQUIRE_(site, (size | taps | stride | dilation | before | after) >= 0,
                 "an axis has the size %ld, %ld taps, stride %ld, dilation %ld and padding %ld "
                 "and %ld; none may be negative",
                 size, taps, stride, dilation, before, after);
    const int64_t reach = (taps - 1) * dilation + 1, padded = before + size + after,
                  room = padded - reach + (ceil_mode ? stride - 1 : 0);
    PTO_REQUIRE_(site, padded <= 0x7fffffff, "the padded image has %ld pixels along an axis",
                 padded);
    PTO_REQUIRE_(site, room >= 0, "the window spans %ld pixels, but the padded image has %ld",
                 reach, padded);
    a->size = (ptrdiff_t)size;
    a->taps = (ptrdiff_t)taps;
    a->stride = (ptrdiff_t)stride;
    a->dilation = (ptrdiff_t)dilation;
    a->pad_before = (ptrdiff_t)before;
    a->pad_after = (ptrdiff_t)after;
    a->places = (ptrdiff_t)((ceil_mode ? pto_min_(room, before + size - 1) : room) / stride + 1);
    return true;
}

/* Reads the configuration and the source. */
PTO_INLINE_ bool pto_read_image_(pto_site_ site, pto_sliding_ *s, const pto_conv_config *config)
{
    PTO_REQUIRE_(site, config, "the configuration is a null pointer");
    pto_slide_ *a = s->axis;
    if (!pto_read_slide_(site, &a[PTO_Z_], &config->z, config->ceil_mode) ||
        !pto_read_slide_(site, &a[PTO_Y_], &config->y, config->ceil_mode) ||
        !pto_read_slide_(site, &a[PTO_X_], &config->x, config->ceil_mode) ||
        !pto_read_region_(site, &s->src))
        return false;
    PTO_REQUIRE_(site,
                 pto_span_product_((uint64_t)a[PTO_Z_].size * (uint64_t)a[PTO_Y_].size,
                                   (uint64_t)a[PTO_X_].size) == (uint64_t)s->src.rows,
                 "the source has %ld rows, but an image of %ldx%ldx%ld needs one for each pixel",
                 s->src.rows, (int64_t)a[PTO_Z_].size, (int64_t)a[PTO_Y_].size,
                 (int64_t)a[PTO_X_].size);
    ptrdiff_t step = s->src.row_stride_bytes;
    PTO_UNROLL_ALL_
    for (int k = PTO_X_; k >= PTO_Z_; k--) {
        /* A step that leaves the image is never taken, and must not overflow. */
        a[k].pixel_step = step;
        a[k].tap_step = (ptrdiff_t)pto_min_(a[k].dilation, a[k].size) * step;
        a[k].place_step = (ptrdiff_t)pto_min_(a[k].stride, a[k].size) * step;
        step *= a[k].size;
    }
    return true;
}

/* Finds the lines of the result that the destination takes. */
PTO_INLINE_ bool pto_check_lines_(pto_site_ site, pto_sliding_ *s, int64_t first, int64_t channels)
{
    const int64_t width = s->axis[PTO_X_].places,
                  all = (int64_t)s->axis[PTO_Z_].places * s->axis[PTO_Y_].places;
    if (!pto_read_dst_region_(site, &s->dst))
        return false;
    PTO_REQUIRE_(site, all <= 0x7fffffff, "the result has %ld lines, which is 2^31 or more", all);
    PTO_REQUIRE_(site, first >= 0 && first <= all, "the first line is %ld, but the result has %ld",
                 first, all);
    int64_t lines = s->dst.rows / width;
    if (s->dst.kind & PTO_DYNAMIC)
        lines = pto_min_(lines ? lines : 1, all - first);
    PTO_REQUIRE_(site, s->dst.kind & PTO_DYNAMIC || s->dst.rows == lines * width,
                 "the destination has %ld rows, which are no whole lines of %ld pixels",
                 s->dst.rows, width);
    PTO_REQUIRE_(site, lines <= all - first, "%ld lines from line %ld overhang the result's %ld",
                 lines, first, all);
    s->first_line = (ptrdiff_t)first;
    s->lines = (ptrdiff_t)lines;
    return pto_resize_dst_(site, &s->dst, lines * width, channels) &&
           pto_check_disjoint_(site, &s->dst, &s->src);
}

#endif
