#ifndef PTO_TMATMUL_ACC_H_
#define PTO_TMATMUL_ACC_H_

#include "core.h"
#include "ops/matmul.h"

/** pto_tmatmul_acc(&dst, &acc, &a, &b): multiply two matrices, and add.
 *
 *      dst[r][c] = acc[r][c] + sum over k of a[r][k] * b[k][c]
 *
 *  As pto_tmatmul. `acc` has dst's dtype and region, and dst may be it.
 */
#define pto_tmatmul_acc(dst, acc, a, b)                                                            \
    do {                                                                                           \
        PTO_ASSERT_FACTORS_("pto_tmatmul_acc", dst, a, b, rows_, cols_);                           \
        PTO_ASSERT_ADDEND_("pto_tmatmul_acc", dst, acc);                                           \
        PTO_MULTIPLY_ADD_("pto_tmatmul_acc", PTO_BY_MATRIX_, dst, a, b, pto_bind_addend_, acc);    \
    } while (0)

#endif
