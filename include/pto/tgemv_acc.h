#ifndef PTO_TGEMV_ACC_H_
#define PTO_TGEMV_ACC_H_

#include "core.h"
#include "ops/matmul.h"

/** pto_tgemv_acc(&dst, &acc, &a, &b): multiply a row by a matrix, and add.
 *
 *      dst[0][c] = acc[0][c] + sum over k of a[0][k] * b[k][c]
 *
 *  As pto_tmatmul_acc, with M = 1.
 */
#define pto_tgemv_acc(dst, acc, a, b)                                                              \
    do {                                                                                           \
        PTO_ASSERT_FACTORS_("pto_tgemv_acc", dst, a, b, rows_, cols_);                             \
        PTO_ASSERT_ONE_ROW_("pto_tgemv_acc", a);                                                   \
        PTO_ASSERT_ADDEND_("pto_tgemv_acc", dst, acc);                                             \
        PTO_MULTIPLY_ADD_("pto_tgemv_acc", PTO_ROW_BY_MATRIX_, dst, a, b, pto_bind_addend_, acc);  \
    } while (0)

#endif
