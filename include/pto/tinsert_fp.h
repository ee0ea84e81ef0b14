#ifndef PTO_TINSERT_FP_H_
#define PTO_TINSERT_FP_H_

#include "core.h"
#include "ops/rescale.h"

/** pto_tinsert_fp(&dst, &a, &fp, row, col): copy into a part, scaled and narrowed.
 *
 *      dst[row + r][col + c] = a[r][c] * fp[0][c]
 *
 *  As pto_tinsert, with the dtypes, the layouts and the rounding of pto_tmov_fp.
 */
#define pto_tinsert_fp(dst, a, fp, row, col)                                                       \
    do {                                                                                           \
        PTO_ASSERT_RESCALE_TILE_("pto_tinsert_fp", dst, a, fp, a);                                 \
        PTO_ASSERT_FITS_IN_("pto_tinsert_fp", a, dst);                                             \
        PTO_ASSERT_INTEGER_ARGUMENT_("pto_tinsert_fp", "row or column", (row) + (col));            \
        PTO_RUN_(pto_tinsert_fp_(PTO_SITE_("pto_tinsert_fp"), PTO_TYPED_(dst), PTO_TYPED_(a),      \
                                 PTO_OPERAND_(fp),                                                 \
                                 pto_position_at_((int64_t)(row), (int64_t)(col))));               \
    } while (0)

#endif
