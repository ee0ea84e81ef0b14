#ifndef PTO_TGEMV_BIAS_H_
#define PTO_TGEMV_BIAS_H_

#include "core.h"
#include "ops/matmul.h"

/** pto_tgemv_bias(&dst, &a, &b, &bias): multiply a row by a matrix, and add a row.
 *
 *      dst[0][c] = bias[0][c] + sum over k of a[0][k] * b[k][c]
 *
 *  As pto_tmatmul_bias, with M = 1.
 */
#define pto_tgemv_bias(dst, a, b, bias)                                                            \
    do {                                                                                           \
        PTO_ASSERT_FACTORS_("pto_tgemv_bias", dst, a, b, rows_, cols_);                            \
        PTO_ASSERT_ONE_ROW_("pto_tgemv_bias", a);                                                  \
        PTO_ASSERT_BIAS_ROW_("pto_tgemv_bias", dst, bias);                                         \
        PTO_MULTIPLY_ADD_("pto_tgemv_bias", PTO_ROW_BY_MATRIX_, dst, a, b, pto_bind_bias_, bias);  \
    } while (0)

#endif
