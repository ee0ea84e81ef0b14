/* Direct convolution, of all channels or depthwise. It reads the image where it lies. */
#ifndef PTO_KERNEL_CONV_DIRECT_H_
#define PTO_KERNEL_CONV_DIRECT_H_

#include "microkernel.h"

PTO_WARNINGS_OFF_

#if PTO_SIMT_

PTO_INLINE_ void pto_convolve_element_(const pto_conv_ *c, bool depthwise, ptrdiff_t row,
                                       ptrdiff_t col, ptrdiff_t count)
{
    const pto_conv_shape_ k = {depthwise, 1, 1, count};
    pto_reg_f32_ sum[2 * PTO_CONV_PIXELS_];
    pto_region_ r;
    pto_conv_runs_ runs;
    pto_ending_ e;
    pto_region_of_row_(&r, &c->s, row);
    pto_find_runs_(&runs, c, &r, depthwise, pto_weights_of_(c, col));
    PTO_LOCAL const char *src =
        pto_address_(&c->s.src, 0, depthwise ? col : 0) + pto_region_start_(&r, &c->s);
    pto_sum_runs_(k, sum, &src, &runs);
    pto_prepare_ending_(&e, c, col, count);
    pto_end_sum_(&e, row, sum[0]);
}

#define pto_convolve_(c)                                                                           \
    PTO_VISIT_((c)->s.dst.rows, (c)->s.dst.cols, 1, pto_convolve_element_, c, false)
#define pto_convolve_depthwise_(c)                                                                 \
    PTO_VISIT_((c)->s.dst.rows, (c)->s.dst.cols, 1, pto_convolve_element_, c, true)

#else

typedef void pto_sums_kernel_(ptrdiff_t pixels, ptrdiff_t count, char *out, ptrdiff_t out_row,
                              const char *const *src, const pto_conv_runs_ *runs);

/* The `cols` channels from `col`, for all pixels. A block of pixels may span lines of its region.
 */
PTO_INLINE_ void pto_convolve_columns_(const pto_conv_ *c, bool depthwise, pto_sums_kernel_ *kernel,
                                       ptrdiff_t most, ptrdiff_t col, ptrdiff_t cols, bool is_two)
{
    const pto_sliding_ *s = &c->s;
    const char *image = pto_address_(&s->src, 0, depthwise ? col : 0),
               *weights = pto_weights_of_(c, col);
    const ptrdiff_t across = s->axis[PTO_X_].place_step, down = s->axis[PTO_Y_].place_step,
                    dst_width = s->axis[PTO_X_].places;
    pto_ending_ first, second;
    pto_region_ r;
    pto_prepare_ending_(&first, c, col, is_two ? PTO_CONV_LANES_ : cols);
    if (is_two)
        pto_prepare_ending_(&second, c, col + PTO_CONV_LANES_, cols - PTO_CONV_LANES_);
    PTO_EACH_REGION_ (r, s) {
        const ptrdiff_t width = r.zone[PTO_X_].places;
        ptrdiff_t at = pto_region_start_(&r, s), row = r.line * dst_width + r.x, x = 0;
        pto_conv_runs_ runs;
        pto_find_runs_(&runs, c, &r, depthwise, weights);
        for (ptrdiff_t left = r.zone[PTO_Y_].places * width, pixels = 0; left; left -= pixels) {
            const char *src[PTO_CONV_PIXELS_];
            ptrdiff_t rows[PTO_CONV_PIXELS_];
            pto_reg_f32_ sums[PTO_CONV_PIXELS_][2];
            pixels = pto_next_block_(left, most);
            for (ptrdiff_t p = 0; p < pixels; p++) {
                src[p] = image + at;
                rows[p] = row++;
                at += across;
                if (++x == width) {
                    at += down - width * across;
                    row += dst_width - width;
                    x = 0;
                }
            }
            kernel(pixels, cols, (char *)sums, sizeof sums[0], src, &runs);
            for (ptrdiff_t p = 0; p < pixels; p++) {
                pto_end_sum_(&first, rows[p], sums[p][0]);
                if (is_two)
                    pto_end_sum_(&second, rows[p], sums[p][1]);
            }
        }
    }
}

/* Two vectors of channels at a time, whose weights stay in the cache while the image passes. */
PTO_NOINLINE_ void pto_convolve_(const pto_conv_ *c)
{
    const ptrdiff_t lanes = PTO_CONV_LANES_, panel = (ptrdiff_t)c->weights.cols;
    for (ptrdiff_t col = 0, cols = 0; col < c->s.dst.cols; col += cols) {
        cols = (ptrdiff_t)pto_min_(pto_min_(2 * lanes, panel - col % panel), c->s.dst.cols - col);
        if (cols > lanes)
            pto_convolve_columns_(c, false, pto_sum_two_vectors_, PTO_CONV_PIXELS_, col, cols,
                                  true);
        else
            pto_convolve_columns_(c, false, pto_sum_one_vector_, PTO_CONV_PIXELS_, col, cols,
                                  false);
    }
}

PTO_NOINLINE_ void pto_convolve_depthwise_(const pto_conv_ *c)
{
    const ptrdiff_t lanes = PTO_CONV_LANES_, all = (ptrdiff_t)c->s.dst.cols;
    ptrdiff_t col = 0;
    for (; all - col >= 2 * lanes; col += 2 * lanes)
        pto_convolve_columns_(c, true, pto_sum_two_depthwise_, PTO_CONV_PIXELS_, col, 2 * lanes,
                              true);
    for (; col < all; col += lanes) {
        const bool is_whole = all - col >= lanes;
        pto_convolve_columns_(c, true, is_whole ? pto_sum_one_depthwise_ : pto_sum_part_depthwise_,
                              is_whole ? PTO_CONV_PIXELS_ : PTO_PARTIAL_PIXELS_, col,
                              is_whole ? lanes : all - col, false);
    }
}

#endif

PTO_WARNINGS_ON_

#endif
