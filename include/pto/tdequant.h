#ifndef PTO_TDEQUANT_H_
#define PTO_TDEQUANT_H_

#include "core.h"
#include "ops/quant.h"

/** pto_tdequant(&dst, &a, &scale[, &offset]): dequantise, with a scale and an offset per row.
 *
 *      dst[r][c] = (a[r][c] - offset[r][0]) * scale[r][0]
 *
 *  a is i8, u8, i16, u16 or a storage dtype. dst, scale and offset are f16, bf16 or f32, and dst
 *  overlaps none of the others.
 */
#define pto_tdequant(dst, a, ...)                                                                  \
    PTO_SUFFIX_(PTO_WITH_SCALE_, PTO_COUNT_(__VA_ARGS__))                                          \
    (TDEQUANT_, "pto_tdequant", dst, a, __VA_ARGS__)

/** pto_tdequant_block(&dst, &a, &scales): the inverse of pto_tquant_block.
 *
 *      dst[r][c] = a[r][c] * scales[r][c / 32]
 *
 *  a is i8 or i4x2. dst and scales are f16, bf16 or f32, and dst overlaps neither source.
 */
#define pto_tdequant_block(dst, a, scales)                                                         \
    PTO_DEQUANTISE_BLOCKS_("pto_tdequant_block", dst, a, BLOCK_, scales, REALS_)

/** pto_tdequant_mx(&dst, &a, &scales): the inverse of pto_tquant_mx.
 *
 *      dst[r][c] = a[r][c] * 2^(scales[r][c / 32] - 127)
 *
 *  a is e4m3, e5m2 or e2m1x2, and scales is u8; a scale of 255 makes its block NaN. dst is f16,
 *  bf16 or f32, and overlaps neither source.
 */
#define pto_tdequant_mx(dst, a, scales)                                                            \
    PTO_DEQUANTISE_BLOCKS_("pto_tdequant_mx", dst, a, MX_, scales, E8M0_)

#endif
