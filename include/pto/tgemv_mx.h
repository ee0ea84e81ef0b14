#ifndef PTO_TGEMV_MX_H_
#define PTO_TGEMV_MX_H_

#include "core.h"
#include "ops/matmul_mx.h"

/** pto_tgemv_mx(&dst, &a, &sa, &b, &sb): multiply an MX row by an MX matrix.
 *
 *      dst[0][c] = sum over k of a[0][k] * sa[0][k / 32] * b[k][c] * sb[k / 32][c]
 *
 *  As pto_tmatmul_mx, with M = 1.
 */
#define pto_tgemv_mx(dst, a, sa, b, sb)                                                            \
    PTO_MULTIPLY_MX_("pto_tgemv_mx", KN_, PTO_MX_ONE_ROW_, dst, a, sa, b, sb, pto_left_out_())

/** pto_tgemv_mx_acc(&dst, &acc, &a, &sa, &b, &sb): multiply an MX row by an MX matrix, and add.
 *
 *      dst[0][c] = acc[0][c] + the product
 *
 *  As pto_tmatmul_mx_acc, with M = 1.
 */
#define pto_tgemv_mx_acc(dst, acc, a, sa, b, sb)                                                   \
    PTO_MULTIPLY_ADD_MX_("pto_tgemv_mx_acc", KN_, PTO_MX_ONE_ROW_ | PTO_MX_ACC_, dst, a, sa, b,    \
                         sb, acc)

/** pto_tgemv_mx_bias(&dst, &a, &sa, &b, &sb, &bias): the same, with a bias.
 *
 *      dst[0][c] = bias[0][c] + the product
 *
 *  As pto_tmatmul_mx_bias, with M = 1.
 */
#define pto_tgemv_mx_bias(dst, a, sa, b, sb, bias)                                                 \
    PTO_MULTIPLY_ADD_MX_("pto_tgemv_mx_bias", KN_, PTO_MX_ONE_ROW_ | PTO_MX_BIAS_, dst, a, sa, b,  \
                         sb, bias)

#endif
