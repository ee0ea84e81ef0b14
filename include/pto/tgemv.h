#ifndef PTO_TGEMV_H_
#define PTO_TGEMV_H_

#include "core.h"
#include "ops/matmul.h"

/** pto_tgemv(&dst, &a, &b): multiply a row by a matrix.
 *
 *      dst[0][c] = sum over k of a[0][k] * b[k][c]
 *
 *  As pto_tmatmul, with M = 1.
 */
#define pto_tgemv(dst, a, b)                                                                       \
    do {                                                                                           \
        PTO_ASSERT_FACTORS_("pto_tgemv", dst, a, b, rows_, cols_);                                 \
        PTO_ASSERT_ONE_ROW_("pto_tgemv", a);                                                       \
        PTO_MULTIPLY_("pto_tgemv", PTO_ROW_BY_MATRIX_, dst, a, b);                                 \
    } while (0)

/** pto_tgemv_nt(&dst, &a, &b): multiply a row by a transpose.
 *
 *      dst[0][c] = sum over k of a[0][k] * b[c][k]
 *
 *  As pto_tmatmul_nt, with M = 1. b is N x K, as checkpoints store weights.
 */
#define pto_tgemv_nt(dst, a, b)                                                                    \
    do {                                                                                           \
        PTO_ASSERT_FACTORS_("pto_tgemv_nt", dst, a, b, cols_, rows_);                              \
        PTO_ASSERT_ONE_ROW_("pto_tgemv_nt", a);                                                    \
        PTO_MULTIPLY_("pto_tgemv_nt", PTO_ROW_BY_TRANSPOSE_, dst, a, b);                           \
    } while (0)

#endif
