#ifndef PTO_TQUANT_H_
#define PTO_TQUANT_H_

#include "core.h"
#include "ops/quant.h"

/** pto_tquant(&dst, &a, &scale[, &offset]): quantise, with a factor and an offset per row.
 *
 *      dst[r][c] = a[r][c] * scale[r][0] + offset[r][0], rounded and clamped to the range of dst
 *
 *  a, scale and offset are f16, bf16 or f32; dst is i8, u8 or a storage dtype, and overlaps none of
 *  them. The scale multiplies, so it is the reciprocal of pto_tdequant's. Ties go to even before
 * the offset's whole part is added, as with ONNX's zero point, and NaN gives that part. fp8 and fp4
 *  take no offset, and saturate as in pto_tcvt_sat.
 */
#define pto_tquant(dst, a, ...)                                                                    \
    PTO_SUFFIX_(PTO_WITH_SCALE_, PTO_COUNT_(__VA_ARGS__))                                          \
    (TQUANT_, "pto_tquant", dst, a, __VA_ARGS__)

/** pto_tquant_block(&dst, &a, &scales): quantise, with a scale for each 32 values of a row.
 *
 *      a[r][c] is about dst[r][c] * scales[r][c / 32]
 *
 *  a and scales are f16, bf16 or f32, and dst is i8 or i4x2; none may overlap. With m the block's
 *  value of largest magnitude, the scale is |m| / 127 for i8 and m / -8 for i4x2, as in GGUF's Q8_0
 *  and Q4_0. The last block may be short. A block with an infinity or a NaN gets a NaN scale.
 */
#define pto_tquant_block(dst, a, scales)                                                           \
    PTO_QUANTISE_BLOCKS_("pto_tquant_block", dst, BLOCK_, scales, REALS_, a, PTO_MX_OCP, 0)

/** pto_tquant_mx(&dst, &a, &scales[, rule]): quantise to an MX format, and write its scales.
 *
 *      a[r][c] is about dst[r][c] * 2^(scales[r][c / 32] - 127)
 *
 *  a is f16, bf16 or f32; dst is e4m3, e5m2 or e2m1x2; scales is u8; none may overlap. The rule is
 *  PTO_MX_OCP (the default), by which a block's largest values may saturate, or PTO_MX_NV, which
 *  takes the least scale at which none does. The last block may be short. A block with an infinity
 *  or a NaN gets the scale 255, which is NaN.
 */
#define pto_tquant_mx(dst, a, ...) PTO_TQUANT_MX_(dst, a, __VA_ARGS__, PTO_MX_OCP, 0)

#define PTO_TQUANT_MX_(dst, a, scales, ...)                                                        \
    PTO_QUANTISE_BLOCKS_("pto_tquant_mx", dst, MX_, scales, E8M0_, a, __VA_ARGS__)

#endif
