#ifndef PTO_TCONV_H_
#define PTO_TCONV_H_

#include "core.h"
#include "ops/conv.h"

/** pto_tconv(&dst, &a, &w, &bias, line, &config): convolve an image of one to three axes.
 *
 *      dst[p][m] = bias[0][m] + sum over taps t and channels c of a[pixel under t][c] * w(t, c, m)
 *
 *  All are f32 and row-major. a has a row for each pixel of one image, by z, y and x, and a column
 *  for each channel. Padding is 0. dst takes whole lines of the result, from `line`, and the
 * columns of bias; a dynamic dst takes as many lines as fit. It may overlap nothing.
 *
 *  w has P columns, a multiple of 16, and a panel of rows for each P channels of the result, of
 *  which the last is padded: w(t, c, m) is w[(m / P * taps + t) * channels + c][m % P]. Taps count
 *  by z, y and x. A P of 32 is the fastest. config is a pto_conv_config.
 */
#define pto_tconv(dst, a, w, bias, line, config)                                                   \
    PTO_TCONV_("pto_tconv", PTO_DIRECT_, dst, a, w, bias, line, config)

/** pto_tconv_acc(&dst, &acc, &a, &w, &bias, line, &config): the same, and add.
 *
 *  As pto_tconv, plus acc[p][m] before any clamp. `acc` has dst's region, and dst may be it.
 */
#define pto_tconv_acc(dst, acc, a, w, bias, line, config)                                          \
    PTO_TCONV_ACC_("pto_tconv_acc", PTO_DIRECT_, dst, acc, a, w, bias, line, config)

/** pto_tconv_depthwise(&dst, &a, &w, &bias, line, &config): convolve each channel by itself.
 *
 *      dst[p][c] = bias[0][c] + sum over taps t of a[pixel under t][c] * w[t][c]
 *
 *  As pto_tconv, but w has a row for each tap, and all four have the same columns.
 */
#define pto_tconv_depthwise(dst, a, w, bias, line, config)                                         \
    PTO_TCONV_("pto_tconv_depthwise", PTO_DEPTHWISE_, dst, a, w, bias, line, config)

/** pto_tconv_depthwise_acc(&dst, &acc, &a, &w, &bias, line, &config): the same, and add.
 *
 *  As pto_tconv_depthwise, with the `acc` of pto_tconv_acc.
 */
#define pto_tconv_depthwise_acc(dst, acc, a, w, bias, line, config)                                \
    PTO_TCONV_ACC_("pto_tconv_depthwise_acc", PTO_DEPTHWISE_, dst, acc, a, w, bias, line, config)

/** pto_tconv_winograd(&dst, &a, &u, &bias, &scratch, line, &config): convolve by 3x3 with a quarter
 *  of the multiplications.
 *
 *  As pto_tconv, for a flat image, with no stride or dilation. u is from pto_twinograd_weights.
 *  scratch is an f32 tile of PTO_WINOGRAD_COLS(channels of a) columns, which is overwritten. Each
 *  of its rows serves a 4x4 block of the result, and u is read once for that many blocks, so 8 to
 * 32 rows are best.
 *
 *  Rounding errors are a few times those of pto_tconv, and are relative to the largest values
 *  in a block. An infinity or a NaN can spread to its whole block. On a GPU it is no faster.
 */
#define pto_tconv_winograd(dst, a, u, bias, scratch, line, config)                                 \
    do {                                                                                           \
        PTO_TCONV_WINOGRAD_("pto_tconv_winograd", dst, PTO_NO_OPERAND_, a, u, bias, scratch, line, \
                            config);                                                               \
    } while (0)

/** pto_tconv_winograd_acc(&dst, &acc, &a, &u, &bias, &scratch, line, &config): the same, and add.
 *
 *  As pto_tconv_winograd, with the `acc` of pto_tconv_acc.
 */
#define pto_tconv_winograd_acc(dst, acc, a, u, bias, scratch, line, config)                        \
    do {                                                                                           \
        PTO_ASSERT_F32_ROWS_("pto_tconv_winograd_acc", acc);                                       \
        PTO_TCONV_WINOGRAD_("pto_tconv_winograd_acc", dst, PTO_OPERAND_(acc), a, u, bias, scratch, \
                            line, config);                                                         \
    } while (0)

/** pto_twinograd_weights(&u, &w, channels): transform weights for pto_tconv_winograd.
 *
 *  w is as pto_tconv takes it for a 3x3 kernel and a source of that many channels. u takes its
 *  columns and four times its rows, and may not overlap it. Both are f32.
 */
#define pto_twinograd_weights(u, w, channels)                                                      \
    PTO_TWINOGRAD_WEIGHTS_("pto_twinograd_weights", u, w, channels)

#endif
