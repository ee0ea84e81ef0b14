/* Convolutions: their checks and dispatch. */
#ifndef PTO_OPS_CONV_H_
#define PTO_OPS_CONV_H_

#include "../kernel/conv/depthwise.h"
#include "../kernel/conv/direct.h"
#include "../kernel/conv/winograd.h"
#include "sliding.h"

enum { PTO_DIRECT_, PTO_DEPTHWISE_, PTO_WINOGRAD_ };

#define PTO_ASSERT_F32_ROWS_(op, t)                                                                \
    PTO_ASSERT_POINTER_(op, t);                                                                    \
    PTO_ASSERT_DTYPE_IS_(op, t, f32);                                                              \
    PTO_ASSERT_ROW_MAJOR_(op, t)

/* `added` and `room` are the operands acc and scratch, or PTO_NO_OPERAND_. */
#define PTO_CONVOLVE_(op, method, to, added, from, w, b, room, line, config)                       \
    PTO_ASSERT_SLIDING_(op, to, from, line);                                                       \
    PTO_ASSERT_DTYPE_IS_(op, to, f32);                                                             \
    PTO_ASSERT_DTYPE_IS_(op, from, f32);                                                           \
    PTO_ASSERT_F32_ROWS_(op, w);                                                                   \
    PTO_ASSERT_F32_ROWS_(op, b);                                                                   \
    PTO_ASSERT_SAME_COLS_(op, to, b);                                                              \
    pto_conv_ pto_op_;                                                                             \
    pto_op_.s.dst = PTO_OPERAND_(to);                                                              \
    pto_op_.s.src = PTO_OPERAND_(from);                                                            \
    pto_op_.weights = PTO_OPERAND_(w);                                                             \
    pto_op_.bias = PTO_OPERAND_(b);                                                                \
    pto_op_.acc = added;                                                                           \
    PTO_RUN_(pto_tconv_(PTO_SITE_(op), method, &pto_op_, room, (int64_t)(line), config))
#define PTO_NO_OPERAND_ pto_make_operand_(0, 0, 0, 0, 0)

#define PTO_TCONV_(op, method, dst, a, w, b, line, config)                                         \
    do {                                                                                           \
        PTO_CONVOLVE_(op, method, dst, PTO_NO_OPERAND_, a, w, b, PTO_NO_OPERAND_, line, config);   \
    } while (0)

#define PTO_TCONV_ACC_(op, method, dst, acc, a, w, b, line, config)                                \
    do {                                                                                           \
        PTO_ASSERT_F32_ROWS_(op, acc);                                                             \
        PTO_CONVOLVE_(op, method, dst, PTO_OPERAND_(acc), a, w, b, PTO_NO_OPERAND_, line, config); \
    } while (0)

#define PTO_TCONV_WINOGRAD_(op, dst, added, a, w, b, scratch, line, config)                        \
    PTO_ASSERT_WRITABLE_(op, scratch);                                                             \
    PTO_ASSERT_F32_ROWS_(op, scratch);                                                             \
    PTO_CONVOLVE_(op, PTO_WINOGRAD_, dst, added, a, w, b, PTO_OPERAND_(scratch), line, config)

#define PTO_TWINOGRAD_WEIGHTS_(op, dst, w, channels)                                               \
    do {                                                                                           \
        PTO_ASSERT_WRITABLE_(op, dst);                                                             \
        PTO_ASSERT_F32_ROWS_(op, dst);                                                             \
        PTO_ASSERT_F32_ROWS_(op, w);                                                               \
        PTO_ASSERT_SAME_COLS_(op, dst, w);                                                         \
        PTO_ASSERT_INTEGER_ARGUMENT_(op, "number of channels", channels);                          \
        PTO_RUN_(pto_twinograd_weights_(PTO_SITE_(op), PTO_OPERAND_(dst), PTO_OPERAND_(w),         \
                                        (int64_t)(channels)));                                     \
    } while (0)

PTO_INLINE_ bool pto_check_conv_weights_(pto_site_ site, int method, pto_conv_ *c)
{
    const pto_slide_ *a = c->s.axis;
    const int64_t in = c->s.src.cols, out = c->bias.cols, width = c->weights.cols;
    const uint64_t taps =
        method == PTO_WINOGRAD_
            ? (uint64_t)PTO_POINTS_
            : pto_span_product_((uint64_t)a[PTO_Z_].taps * (uint64_t)a[PTO_Y_].taps,
                                (uint64_t)a[PTO_X_].taps);
    PTO_REQUIRE_(site, c->bias.rows == 1, "the bias has %ld rows, not one", c->bias.rows);
    PTO_REQUIRE_(site, in > 0, "the source has no channels");
    if (method == PTO_DEPTHWISE_) {
        PTO_REQUIRE_(site, (uint64_t)c->weights.rows == taps && width == in && out == in,
                     "for %ld taps and %ld channels, the weights are %ldx%ld and the bias has %ld "
                     "columns; they need a row for each tap, and both a column for each channel",
                     (int64_t)taps, in, c->weights.rows, width, out);
        c->panel_rows = (ptrdiff_t)taps;
        return true;
    }
    PTO_REQUIRE_(site, width > 0 && width % 16 == 0,
                 "the weights have %ld columns; pad them to a multiple of 16", width);
    const uint64_t rows = pto_span_product_(taps, (uint64_t)in);
    const int64_t panels = (out + width - 1) / width;
    PTO_REQUIRE_(site, (uint64_t)c->weights.rows == pto_span_product_(rows, (uint64_t)panels),
                 "the weights have %ld rows, but need %ld for each of %ld panels", c->weights.rows,
                 (int64_t)rows, panels);
    c->panel_rows = (ptrdiff_t)rows;
    return true;
}

PTO_INLINE_ bool pto_check_winograd_(pto_site_ site, const pto_conv_ *c, pto_operand_ *scratch)
{
    const pto_slide_ *a = c->s.axis;
    PTO_REQUIRE_(
        site,
        a[PTO_Y_].taps == 3 && a[PTO_X_].taps == 3 &&
            (a[PTO_Y_].stride | a[PTO_X_].stride | a[PTO_Y_].dilation | a[PTO_X_].dilation) == 1 &&
            (a[PTO_Z_].size | a[PTO_Z_].taps) == 1 &&
            (a[PTO_Z_].pad_before | a[PTO_Z_].pad_after) == 0,
        "it takes a flat image and a 3x3 kernel, with no stride or dilation; use pto_tconv");
    if (!pto_read_dst_region_(site, scratch))
        return false;
    PTO_REQUIRE_(site, scratch->rows > 0 && scratch->cols >= PTO_WINOGRAD_COLS(c->s.src.cols),
                 "the scratch is %ldx%ld, but needs a row or more of %ld columns", scratch->rows,
                 scratch->cols, (int64_t)PTO_WINOGRAD_COLS(c->s.src.cols));
    return pto_check_disjoint_(site, scratch, &c->s.dst) &&
           pto_check_disjoint_(site, scratch, &c->s.src) &&
           pto_check_disjoint_(site, scratch, &c->weights) &&
           pto_check_disjoint_(site, scratch, &c->bias) &&
           (!c->acc.size || pto_check_disjoint_(site, scratch, &c->acc));
}

/* Beside a convolution's work a call costs nothing, so all call sites share the checks. */
PTO_NOINLINE_PRINTER_ bool pto_check_conv_(pto_site_ site, int method, pto_conv_ *c,
                                           pto_operand_ *scratch, int64_t line,
                                           const pto_conv_config *config)
{
    pto_operand_ *dst = &c->s.dst;
    if (!pto_read_image_(site, &c->s, config) || !pto_read_region_(site, &c->weights) ||
        !pto_read_region_(site, &c->bias) || !pto_check_conv_weights_(site, method, c) ||
        !pto_check_lines_(site, &c->s, line, c->bias.cols))
        return false;
    c->clamps = config->clamps;
    c->low = config->low;
    c->high = config->high;
    return pto_check_disjoint_(site, dst, &c->weights) &&
           pto_check_disjoint_(site, dst, &c->bias) &&
           (!c->acc.size || (pto_read_same_region_(site, dst, &c->acc) &&
                             pto_check_same_or_disjoint_(site, dst, &c->acc))) &&
           (method != PTO_WINOGRAD_ || pto_check_winograd_(site, c, scratch));
}

PTO_INLINE_ bool pto_tconv_(pto_site_ site, int method, pto_conv_ *c, pto_operand_ scratch,
                            int64_t line, const pto_conv_config *config)
{
    const bool ok = pto_check_conv_(site, method, c, &scratch, line, config);
    if (ok && !pto_is_empty_(&c->s.dst)) {
        if (method == PTO_WINOGRAD_)
            pto_convolve_winograd_(c, &scratch);
        else if (method == PTO_DEPTHWISE_)
            pto_convolve_depthwise_(c);
        else
            pto_convolve_(c);
    }
    return pto_finish_(&c->s.dst, ok);
}

PTO_INLINE_ bool pto_check_winograd_weights_(pto_site_ site, pto_operand_ *dst, pto_operand_ *w,
                                             int64_t channels)
{
    if (!pto_read_region_(site, w))
        return false;
    PTO_REQUIRE_(site, channels > 0 && w->rows % 9 == 0 && w->rows / 9 % channels == 0,
                 "the weights have %ld rows, which are no whole panels of 9 taps by %ld channels",
                 w->rows, channels);
    return pto_prepare_dst_(site, dst, 4 * w->rows, w->cols) && pto_check_disjoint_(site, dst, w);
}

PTO_INLINE_ bool pto_twinograd_weights_(pto_site_ site, pto_operand_ dst, pto_operand_ w,
                                        int64_t channels)
{
    const bool ok = pto_check_winograd_weights_(site, &dst, &w, channels);
    if (ok)
        PTO_VISIT_(dst.rows, dst.cols, PTO_CONV_LANES_, pto_transform_weights_step_, &dst, &w,
                   (ptrdiff_t)channels);
    return pto_finish_(&dst, ok);
}

#endif
