#ifndef PTO_TMOV_FP_H_
#define PTO_TMOV_FP_H_

#include "core.h"
#include "ops/rescale.h"

/** pto_tmov_fp(&dst, &a, &fp): copy an accumulator, scaling each column and narrowing it.
 *
 *      dst[r][c] = a[r][c] * fp[0][c], as pto_tcvt_sat rounds it with PTO_CAST_RINT
 *
 *  a is i32 or f32 and fp one row of f32, both row-major; the product is an f32. dst has any dtype
 *  of 8 to 32 bits, any location and any layout but boxed, and overlaps neither.
 */
#define pto_tmov_fp(dst, a, fp)                                                                    \
    do {                                                                                           \
        PTO_ASSERT_RESCALE_TILE_("pto_tmov_fp", dst, a, fp, a);                                    \
        PTO_ASSERT_SAME_SHAPE2_("pto_tmov_fp", dst, a);                                            \
        PTO_RUN_(pto_tmov_fp_(PTO_SITE_("pto_tmov_fp"), PTO_TYPED_(dst), PTO_TYPED_(a),            \
                              PTO_OPERAND_(fp)));                                                  \
    } while (0)

#endif
