#ifndef PTO_TPOOL_H_
#define PTO_TPOOL_H_

#include "core.h"
#include "ops/pool.h"

/** pto_tpool_max(&dst, &a, line, &config): the largest element of each window of an image.
 *
 *      dst[p][c] = max over taps t of a[pixel under t][c]
 *
 *  Integers and floats; both share dtype and columns, and may not overlap. The image, the lines and
 *  config are as for pto_tconv. Padding is left out, and a window that has only padding gives the
 *  dtype's lowest value. NaN if any element is.
 */
#define pto_tpool_max(dst, a, line, config)                                                        \
    PTO_POOL_("pto_tpool_max", ANY_, pto_max_pool_, dst, a, line, config)

/** pto_tpool_argmax(&dst, &a, line, &config): where that element is.
 *
 *  As pto_tpool_max, for an f32 a. dst is i32, and takes the row of a that has the window's first
 *  largest element, or its first NaN. A window that has only padding gives -1.
 */
#define pto_tpool_argmax(dst, a, line, config)                                                     \
    PTO_ARGMAX_POOL_("pto_tpool_argmax", dst, a, line, config)

/** pto_tpool_average(&dst, &a, line, &config): the average of each window of an image.
 *
 *  As pto_tpool_max, for floats; f16 and bf16 sum in f32. The sum is divided by the number of taps
 *  in the image, or with config.counts_padding by those in the padded image.
 */
#define pto_tpool_average(dst, a, line, config)                                                    \
    PTO_POOL_("pto_tpool_average", FLOAT_, pto_average_pool_, dst, a, line, config)

#endif
