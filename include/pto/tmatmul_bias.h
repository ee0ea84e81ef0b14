#ifndef PTO_TMATMUL_BIAS_H_
#define PTO_TMATMUL_BIAS_H_

#include "core.h"
#include "ops/matmul.h"

/** pto_tmatmul_bias(&dst, &a, &b, &bias): multiply two matrices, and add a row.
 *
 *      dst[r][c] = bias[0][c] + sum over k of a[r][k] * b[k][c]
 *
 *  As pto_tmatmul. bias has dst's dtype and columns, is row-major, and may not overlap dst.
 */
#define pto_tmatmul_bias(dst, a, b, bias)                                                          \
    do {                                                                                           \
        PTO_ASSERT_FACTORS_("pto_tmatmul_bias", dst, a, b, rows_, cols_);                          \
        PTO_ASSERT_BIAS_ROW_("pto_tmatmul_bias", dst, bias);                                       \
        PTO_MULTIPLY_ADD_("pto_tmatmul_bias", PTO_BY_MATRIX_, dst, a, b, pto_bind_bias_, bias);    \
    } while (0)

#endif
