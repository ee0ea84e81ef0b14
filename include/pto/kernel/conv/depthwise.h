/* Depthwise convolution. A pass keeps the weights of up to nine taps in registers, for one vector
 * of channels, and goes through a region. A larger window takes several passes. */
#ifndef PTO_KERNEL_CONV_DEPTHWISE_H_
#define PTO_KERNEL_CONV_DEPTHWISE_H_

#include "job.h"

enum { PTO_HELD_TAPS_ = 9 };

/* The taps of a pass, as bytes from a pixel's first tap and from the first weight. */
typedef struct {
    ptrdiff_t src[PTO_HELD_TAPS_], weights[PTO_HELD_TAPS_];
    ptrdiff_t next[PTO_IMAGE_AXES_]; /* the region's first tap that no pass has taken */
    bool is_first, is_last;
} pto_held_taps_;

PTO_INLINE_ ptrdiff_t pto_start_taps_(pto_held_taps_ *t, const pto_region_ *r)
{
    t->next[PTO_Z_] = t->next[PTO_Y_] = t->next[PTO_X_] = 0;
    return r->zone[PTO_Z_].taps * r->zone[PTO_Y_].taps * r->zone[PTO_X_].taps;
}

PTO_INLINE_ void pto_take_taps_(pto_held_taps_ *t, const pto_conv_ *c, const pto_region_ *r,
                                ptrdiff_t count)
{
    const pto_slide_ *a = c->s.axis;
    const pto_zone_ *zone = r->zone;
    ptrdiff_t z = t->next[PTO_Z_], y = t->next[PTO_Y_], x = t->next[PTO_X_];
    for (ptrdiff_t k = 0; k < count;) {
        const ptrdiff_t src = z * a[PTO_Z_].tap_step + y * a[PTO_Y_].tap_step,
                        line = (zone[PTO_Z_].first_tap + z) * a[PTO_Y_].taps +
                               zone[PTO_Y_].first_tap + y,
                        row = line * a[PTO_X_].taps + zone[PTO_X_].first_tap;
        for (; k < count && x < zone[PTO_X_].taps; k++, x++) {
            t->src[k] = src + x * a[PTO_X_].tap_step;
            t->weights[k] = (row + x) * c->weights.row_stride_bytes;
        }
        if (x == zone[PTO_X_].taps) {
            x = 0;
            y = y + 1 < zone[PTO_Y_].taps ? y + 1 : 0;
            z += y == 0;
        }
    }
    t->next[PTO_Z_] = z;
    t->next[PTO_Y_] = y;
    t->next[PTO_X_] = x;
}

PTO_WARNINGS_OFF_

#if PTO_SIMT_

PTO_INLINE_ void pto_depthwise_element_(const pto_conv_ *c, ptrdiff_t row, ptrdiff_t col,
                                        ptrdiff_t count)
{
    pto_region_ r;
    pto_held_taps_ t;
    pto_ending_ e;
    pto_region_of_row_(&r, &c->s, row);
    pto_prepare_ending_(&e, c, col, count);
    PTO_LOCAL const char *src = pto_address_(&c->s.src, 0, col) + pto_region_start_(&r, &c->s);
    pto_reg_f32_ sum = e.bias;
    for (ptrdiff_t left = pto_start_taps_(&t, &r); left > 0; left--) {
        pto_take_taps_(&t, c, &r, 1);
        sum += pto_load_f32_(src + t.src[0], 1) *
               pto_load_f32_(pto_address_(&c->weights, 0, col) + t.weights[0], 1);
    }
    pto_end_sum_(&e, row, sum);
}

PTO_INLINE_ void pto_convolve_depthwise_(const pto_conv_ *c)
{
    PTO_VISIT_(c->s.dst.rows, c->s.dst.cols, 1, pto_depthwise_element_, c);
}

#else

/* A region as strips of evenly spaced pixels: its lines, or its one column. Steps are in bytes of
 * the source and in rows of the destination. */
typedef struct {
    ptrdiff_t start, first_row, count, length, src_step, row_step;
} pto_pixel_strips_;

PTO_INLINE_ void pto_find_pixel_strips_(pto_pixel_strips_ *strips, const pto_region_ *r,
                                        const pto_sliding_ *s)
{
    const bool is_column = r->zone[PTO_X_].places == 1;
    const ptrdiff_t width = s->axis[PTO_X_].places;
    strips->start = pto_region_start_(r, s);
    strips->first_row = r->line * width + r->x;
    strips->count = is_column ? 1 : r->zone[PTO_Y_].places;
    strips->length = r->zone[is_column ? PTO_Y_ : PTO_X_].places;
    strips->src_step = s->axis[is_column ? PTO_Y_ : PTO_X_].place_step;
    strips->row_step = is_column ? width : 1;
}

/* Two chains of sums, as one is too long for a core to overlap with enough others. */
PTO_INLINE_ pto_reg_f32_ pto_sum_held_taps_(int taps, ptrdiff_t count, const char *const *src,
                                            ptrdiff_t at, const pto_reg_f32_ *weights,
                                            pto_reg_f32_ bias)
{
    pto_reg_f32_ even = bias, odd = bias;
    PTO_UNROLL_ALL_
    for (int k = 0; k < PTO_HELD_TAPS_; k++) {
        if (k >= taps)
            continue;
        const pto_reg_f32_ x = pto_load_f32_(src[k] + at, count);
        if (k % 2)
            odd = k == 1 ? x * weights[k] : pto_fma_f32_(x, weights[k], odd);
        else
            even = pto_fma_f32_(x, weights[k], even);
    }
    return taps > 1 ? even + odd : even;
}

/* For the channels from `col` to `end`, `count` at a time. `taps` is a constant. A pass after the
 * first adds to what is in the destination. */
PTO_INLINE_ void pto_depthwise_pass_(int taps, ptrdiff_t count, const pto_conv_ *c,
                                     const pto_pixel_strips_ *strips, const pto_held_taps_ *t,
                                     ptrdiff_t col, ptrdiff_t end)
{
    const ptrdiff_t src_step = strips->src_step;
    for (; col < end; col += count) {
        const char *src[PTO_HELD_TAPS_];
        pto_reg_f32_ weights[PTO_HELD_TAPS_];
        pto_ending_ e;
        pto_prepare_ending_(&e, c, col, count);
        if (!t->is_first) {
            e.bias = pto_splat_f32_(0);
            e.adds = true;
            e.acc = e.dst;
            e.acc_row = e.dst_row;
        }
        PTO_UNROLL_ALL_
        for (int k = 0; k < PTO_HELD_TAPS_; k++)
            if (k < taps) {
                src[k] = c->s.src.data + (col * PTO_F32_BYTES_ + t->src[k]);
                weights[k] =
                    pto_load_f32_(c->weights.data + (col * PTO_F32_BYTES_ + t->weights[k]), count);
            }
        const bool clamps = e.clamps && t->is_last;
        const ptrdiff_t dst_step = strips->row_step * e.dst_row;
        for (ptrdiff_t strip = 0; strip < strips->count; strip++) {
            const ptrdiff_t row = strips->first_row + strip * c->s.axis[PTO_X_].places;
            ptrdiff_t at = strips->start + strip * c->s.axis[PTO_Y_].place_step,
                      dst_at = row * e.dst_row, acc_at = row * e.acc_row, left = strips->length;
            do {
                pto_reg_f32_ sum = pto_sum_held_taps_(taps, count, src, at, weights, e.bias);
                if (PTO_UNLIKELY_(e.adds)) {
                    sum += pto_load_f32_(e.acc + acc_at, count);
                    acc_at += strips->row_step * e.acc_row;
                }
                pto_store_f32_(e.dst + dst_at, clamps ? pto_clamp_sum_(&e, sum) : sum, count);
                at += src_step;
                dst_at += dst_step;
            } while (--left);
        }
    }
}

/* There are passes for the counts of taps that small windows have, and for 1 and 0. */
PTO_INLINE_ ptrdiff_t pto_taps_to_hold_(ptrdiff_t left, bool is_common_width)
{
    if (!is_common_width || !PTO_FOR_SPEED_ || left < 3)
        return left > 0;
    return left >= 9 ? 9 : left >= 6 ? 6 : left >= 4 ? 4 : 3;
}

PTO_INLINE_ void pto_depthwise_columns_(bool is_common_width, ptrdiff_t count, const pto_conv_ *c,
                                        ptrdiff_t col, ptrdiff_t end)
{
    pto_held_taps_ t;
    pto_region_ r;
    pto_pixel_strips_ strips;
    PTO_EACH_REGION_ (r, &c->s) {
        pto_find_pixel_strips_(&strips, &r, &c->s);
        ptrdiff_t left = pto_start_taps_(&t, &r);
        t.is_first = true;
        do {
            const ptrdiff_t taps = pto_taps_to_hold_(left, is_common_width);
            pto_take_taps_(&t, c, &r, taps);
            left -= taps;
            t.is_last = left == 0;
            PTO_UNROLL_ALL_
            for (int n = PTO_HELD_TAPS_; n >= 0; n--)
                if (n == pto_taps_to_hold_(n, is_common_width) && n == taps)
                    pto_depthwise_pass_(n, count, c, &strips, &t, col, end);
            t.is_first = false;
        } while (left > 0);
    }
}

/* Whole vectors, then 8 channels where that is half a vector, and then any that are left. */
PTO_NOINLINE_ void pto_convolve_depthwise_(const pto_conv_ *c)
{
    const ptrdiff_t all = (ptrdiff_t)c->s.dst.cols;
    ptrdiff_t col = all - all % PTO_CONV_LANES_;
    if (col > 0)
        pto_depthwise_columns_(true, PTO_CONV_LANES_, c, 0, col);
    if (PTO_CONV_LANES_ == 16 && all - col >= 8) {
        pto_depthwise_columns_(true, 8, c, col, col + 8);
        col += 8;
    }
    if (col < all)
        pto_depthwise_columns_(false, all - col, c, col, all);
}

#endif

PTO_WARNINGS_ON_

#endif
