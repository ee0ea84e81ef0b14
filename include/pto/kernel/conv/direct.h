/* Direct convolution, which reads the image where it lies. */
#ifndef PTO_KERNEL_CONV_DIRECT_H_
#define PTO_KERNEL_CONV_DIRECT_H_

#include "microkernel.h"

/* What each pixel of a region sums over: runs, in three nested loops. Steps are in bytes. */
typedef struct {
    ptrdiff_t count[PTO_IMAGE_AXES_], src_step[PTO_IMAGE_AXES_], weight_step[PTO_IMAGE_AXES_];
    pto_conv_run_ run;
    PTO_LOCAL const char *weights;
    pto_lookahead_ ahead;
} pto_conv_runs_;

/* If the taps along x are adjacent they are one run, and the loops over y and z move inwards. */
PTO_INLINE_ void pto_find_runs_(pto_conv_runs_ *runs, const pto_conv_ *c, const pto_region_ *r,
                                PTO_LOCAL const char *weights)
{
    const ptrdiff_t channels = (ptrdiff_t)c->s.src.cols, across = r->zone[PTO_X_].taps;
    const bool joins = across == 1 || c->s.axis[PTO_X_].tap_step == channels * PTO_F32_BYTES_;
    ptrdiff_t step = channels * c->weights.row_stride_bytes;
    runs->count[0] = 1;
    runs->src_step[0] = runs->weight_step[0] = 0;
    PTO_UNROLL_ALL_
    for (int k = PTO_X_; k >= PTO_Z_; k--) {
        const int loop = k == PTO_X_ ? k : k + joins;
        runs->count[loop] = r->zone[k].taps;
        runs->src_step[loop] = c->s.axis[k].tap_step;
        runs->weight_step[loop] = step;
        weights += r->zone[k].first_tap * step;
        step *= c->s.axis[k].taps;
    }
    if (!across || !r->zone[PTO_Y_].taps || !r->zone[PTO_Z_].taps)
        runs->count[0] = 0;
    runs->weights = weights;
    runs->run.weight_row = c->weights.row_stride_bytes;
    runs->run.bytes = channels * PTO_F32_BYTES_ * (joins ? across : 1);
}

PTO_WARNINGS_OFF_

PTO_INLINE_ void pto_add_runs_(int pixels, int vectors, pto_reg_f32_ *sum,
                               PTO_LOCAL const char *const *src, pto_conv_runs_ *runs)
{
    const ptrdiff_t *from = runs->src_step, *by = runs->weight_step;
    const pto_conv_run_ run = runs->run;
    pto_lookahead_ ahead = runs->ahead;
    for (ptrdiff_t outer = 0; outer < runs->count[0]; outer++) {
        ptrdiff_t middle = 0;
        do {
            ptrdiff_t at = outer * from[0] + middle * from[1], left = runs->count[2],
                      weights_at = outer * by[0] + middle * by[1];
            do {
                pto_add_run_(pixels, vectors, sum, src, at, runs->weights + weights_at, run,
                             &ahead);
                at += from[2];
                weights_at += by[2];
            } while (--left);
        } while (++middle < runs->count[1]);
    }
    runs->ahead.next = ahead.next;
}

#if PTO_SIMT_

PTO_INLINE_ void pto_convolve_element_(const pto_conv_ *c, ptrdiff_t row, ptrdiff_t col,
                                       ptrdiff_t count)
{
    pto_reg_f32_ sum[2 * PTO_CONV_PIXELS_];
    pto_region_ r;
    pto_conv_runs_ runs;
    pto_ending_ e;
    pto_region_of_row_(&r, &c->s, row);
    pto_find_runs_(&runs, c, &r, pto_weights_of_(c, col));
    pto_prepare_ending_(&e, c, col, count);
    PTO_LOCAL const char *src = c->s.src.data + pto_region_start_(&r, &c->s);
    runs.ahead.next = runs.ahead.step = 0;
    sum[0] = e.bias;
    pto_add_runs_(1, 1, sum, &src, &runs);
    pto_end_sum_(&e, row, sum[0]);
}

PTO_INLINE_ void pto_convolve_(const pto_conv_ *c)
{
    PTO_VISIT_(c->s.dst.rows, c->s.dst.cols, 1, pto_convolve_element_, c);
}

#else

/* One or two vectors of channels of a region. A block of pixels may span its lines. */
typedef struct {
    pto_conv_runs_ runs;
    pto_ending_ ending[2];
    pto_pixel_walk_ walk;
    const char *image;
} pto_conv_pass_;

PTO_INLINE_ void pto_sum_pixels_(int pixels, int vectors, pto_conv_pass_ *pass,
                                 const char *const *src, pto_reg_f32_ *out)
{
    pto_reg_f32_ sum[2 * PTO_CONV_PIXELS_];
    pto_start_sums_(pixels, sum, pass->ending[0].bias, pass->ending[vectors - 1].bias);
    pto_add_runs_(pixels, vectors, sum, src, &pass->runs);
    pto_store_sums_(pixels, vectors, sum, (char *)out, 2 * PTO_CONV_VECTOR_BYTES_);
}

/* A block of any size. Its sums go through memory, so that all sizes share one ending. */
PTO_INLINE_ void pto_convolve_any_block_(int vectors, pto_conv_pass_ *pass, ptrdiff_t pixels)
{
    const char *src[PTO_CONV_PIXELS_];
    ptrdiff_t rows[PTO_CONV_PIXELS_];
    pto_reg_f32_ sum[2 * PTO_CONV_PIXELS_];
    for (ptrdiff_t p = 0; p < pixels; p++, pto_next_pixel_(&pass->walk)) {
        src[p] = pass->image + pass->walk.at;
        rows[p] = pass->walk.row;
    }
    PTO_BY_PIXELS_(pto_sum_pixels_, pixels, vectors, pass, src, sum);
    for (ptrdiff_t k = 0; k < pixels * vectors; k++)
        pto_end_sum_(&pass->ending[k % vectors], rows[k / vectors],
                     sum[k / vectors * 2 + k % vectors]);
}

/* The sums of a full block are finished in registers, with each choice made once for all. */
PTO_INLINE_ void pto_end_full_block_(int vectors, ptrdiff_t count, const pto_ending_ *e,
                                     const ptrdiff_t *rows, pto_reg_f32_ *sum)
{
    const ptrdiff_t sums = (ptrdiff_t)2 * PTO_PIXELS_FOR_(vectors), dst_row = e->dst_row;
    char *const dst = e->dst;
    if (e->adds) {
        PTO_UNROLL_ALL_
        for (ptrdiff_t k = 0; k < 2 * (ptrdiff_t)PTO_CONV_PIXELS_; k++)
            if (k < sums && k % 2 < vectors)
                sum[k] += pto_load_f32_(e[k % 2].acc + rows[k / 2] * e->acc_row, count);
    }
    if (e->clamps) {
        PTO_UNROLL_ALL_
        for (ptrdiff_t k = 0; k < 2 * (ptrdiff_t)PTO_CONV_PIXELS_; k++)
            if (k < sums && k % 2 < vectors)
                sum[k] = pto_clamp_sum_(e, sum[k]);
    }
    PTO_UNROLL_ALL_
    for (ptrdiff_t k = 0; k < 2 * (ptrdiff_t)PTO_CONV_PIXELS_; k++)
        if (k < sums && k % 2 < vectors)
            pto_store_f32_(dst + (rows[k / 2] * dst_row + k % 2 * PTO_CONV_VECTOR_BYTES_), sum[k],
                           count);
}

/* `count`, the lanes of each vector, is a constant. */
PTO_INLINE_ void pto_convolve_full_blocks_(int vectors, ptrdiff_t count, pto_conv_pass_ *pass,
                                           ptrdiff_t blocks)
{
    const int pixels = PTO_PIXELS_FOR_(vectors);
    pto_pixel_walk_ walk = pass->walk;
    for (; blocks > 0; blocks--) {
        const char *src[PTO_CONV_PIXELS_];
        ptrdiff_t rows[PTO_CONV_PIXELS_];
        pto_reg_f32_ sum[2 * PTO_CONV_PIXELS_];
        PTO_UNROLL_ALL_
        for (int p = 0; p < PTO_CONV_PIXELS_; p++)
            if (p < pixels) {
                src[p] = pass->image + walk.at;
                rows[p] = walk.row;
                pto_next_pixel_(&walk);
            }
        pto_start_sums_(pixels, sum, pass->ending[0].bias, pass->ending[vectors - 1].bias);
        pto_add_runs_(pixels, vectors, sum, src, &pass->runs);
        pto_end_full_block_(vectors, count, pass->ending, rows, sum);
    }
    pass->walk.at = walk.at;
    pass->walk.row = walk.row;
    pass->walk.in_line = walk.in_line;
}

PTO_INLINE_ void pto_convolve_region_(int vectors, pto_conv_pass_ *pass, ptrdiff_t left)
{
    const ptrdiff_t count = pass->ending[vectors - 1].count, most = PTO_PIXELS_FOR_(vectors),
                    full = left / most - (left % most != 0);
    /* Half a vector is common enough for a loop of its own where vectors are wide. */
    const bool is_half = PTO_CONV_LANES_ == 16 && vectors == 1 && count == 8;
    if (PTO_FOR_SPEED_ && full > 0 && (count == PTO_CONV_LANES_ || is_half)) {
        if (is_half)
            pto_convolve_full_blocks_(vectors, 8, pass, full);
        else
            pto_convolve_full_blocks_(vectors, PTO_CONV_LANES_, pass, full);
        left -= full * most;
    }
    for (ptrdiff_t pixels = 0; left > 0; left -= pixels) {
        pixels = pto_next_block_(left, most);
        pto_convolve_any_block_(vectors, pass, pixels);
    }
}

PTO_NOINLINE_ void pto_convolve_one_vector_(pto_conv_pass_ *pass, ptrdiff_t pixels)
{
    pto_convolve_region_(1, pass, pixels);
}

PTO_NOINLINE_ void pto_convolve_two_vectors_(pto_conv_pass_ *pass, ptrdiff_t pixels)
{
    pto_convolve_region_(2, pass, pixels);
}

/* Two vectors of channels at a time, whose weights stay in the cache while the image passes. */
PTO_NOINLINE_ void pto_convolve_(const pto_conv_ *c)
{
    const ptrdiff_t lanes = PTO_CONV_LANES_, panel = (ptrdiff_t)c->weights.cols,
                    panel_bytes = c->panel_rows * c->weights.row_stride_bytes;
    const uintptr_t step =
        (uintptr_t)(2 * PTO_CONV_VECTOR_BYTES_ * PTO_PIXELS_FOR_(2) / (ptrdiff_t)c->s.dst.rows) + 1;
    uintptr_t end_of_next_panel = 0;
    pto_conv_pass_ pass;
    pto_region_ r;
    pass.image = c->s.src.data;
    for (ptrdiff_t col = 0, cols = 0; col < c->s.dst.cols; col += cols) {
        const char *weights = pto_weights_of_(c, col);
        cols = (ptrdiff_t)pto_min_(pto_min_(2 * lanes, panel - col % panel), c->s.dst.cols - col);
        for (ptrdiff_t at = 0; at < cols; at += lanes)
            pto_prepare_ending_(&pass.ending[at / lanes], c, col + at,
                                (ptrdiff_t)pto_min_(lanes, cols - at));
        if (col % panel == 0) {
            pass.runs.ahead.next = (uintptr_t)weights + (uintptr_t)panel_bytes;
            end_of_next_panel = pass.runs.ahead.next + (uintptr_t)panel_bytes;
        }
        PTO_EACH_REGION_ (r, &c->s) {
            pass.runs.ahead.step = pass.runs.ahead.next < end_of_next_panel ? step : 0;
            pto_find_runs_(&pass.runs, c, &r, weights);
            pto_first_pixel_(&pass.walk, &r, &c->s);
            (cols > lanes ? pto_convolve_two_vectors_
                          : pto_convolve_one_vector_)(&pass, pto_pixels_in_(&r));
        }
    }
}

#endif

PTO_WARNINGS_ON_

#endif
