#ifndef PTO_TEXTRACT_FP_H_
#define PTO_TEXTRACT_FP_H_

#include "core.h"
#include "ops/rescale.h"

/** pto_textract_fp(&dst, &a, &fp, row, col[, rows, cols]): copy a part, scaled and narrowed.
 *
 *      dst[r][c] = a[row + r][col + c] * fp[0][c]
 *
 *  As pto_textract, with the dtypes, the layouts and the rounding of pto_tmov_fp.
 */
#define pto_textract_fp(dst, a, fp, row, ...)                                                      \
    PTO_TEXTRACT_FP_("pto_textract_fp", PTO_COUNT_(__VA_ARGS__) - 1, dst, a, fp, row, __VA_ARGS__, \
                     0, 0, 0)

#define PTO_TEXTRACT_FP_(op, given, dst, a, fp, row, col, rows, cols, ...)                         \
    do {                                                                                           \
        PTO_ASSERT_RESCALE_TILE_(op, dst, a, fp, dst);                                             \
        PTO_ASSERT_FITS_IN_(op, dst, a);                                                           \
        PTO_ASSERT_INTEGER_ARGUMENT_(op, "row or column", (row) + (col));                          \
        PTO_ASSERT_EXTENTS_(op, dst, given, rows, cols);                                           \
        PTO_RUN_(pto_textract_fp_(PTO_SITE_(op), PTO_TYPED_(dst), PTO_TYPED_(a), PTO_OPERAND_(fp), \
                                  pto_position_at_((int64_t)(row), (int64_t)(col)), (given) > 0,   \
                                  (int64_t)(rows), (int64_t)(cols)));                              \
    } while (0)

#endif
