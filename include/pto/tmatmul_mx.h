#ifndef PTO_TMATMUL_MX_H_
#define PTO_TMATMUL_MX_H_

#include "core.h"
#include "ops/matmul_mx.h"

/** pto_tmatmul_mx(&dst, &a, &sa, &b, &sb): multiply two MX matrices.
 *
 *      dst[r][c] = sum over k of a[r][k] * sa[r][k / 32] * b[k][c] * sb[k / 32][c]
 *
 *  a holds M x K values and b K x N, each e4m3, e5m2 or e2m1x2. sa and sb are E8M0 scales in u8,
 * and the last block may be short. dst is f32, and overlaps none of them. All are row-major. The
 * result is that of dequantising both to f32 and calling pto_tmatmul.
 */
#define pto_tmatmul_mx(dst, a, sa, b, sb)                                                          \
    PTO_MULTIPLY_MX_("pto_tmatmul_mx", KN_, 0, dst, a, sa, b, sb, pto_left_out_())

/** pto_tmatmul_mx_acc(&dst, &acc, &a, &sa, &b, &sb): multiply two MX matrices, and add.
 *
 *      dst[r][c] = acc[r][c] + the product
 *
 *  As pto_tmatmul_mx. `acc` has dst's dtype and region, and dst may be it.
 */
#define pto_tmatmul_mx_acc(dst, acc, a, sa, b, sb)                                                 \
    PTO_MULTIPLY_ADD_MX_("pto_tmatmul_mx_acc", KN_, PTO_MX_ACC_, dst, a, sa, b, sb, acc)

/** pto_tmatmul_mx_bias(&dst, &a, &sa, &b, &sb, &bias): multiply two MX matrices, and add a row.
 *
 *      dst[r][c] = bias[0][c] + the product
 *
 *  As pto_tmatmul_mx. bias has dst's dtype and columns, and may not overlap it.
 */
#define pto_tmatmul_mx_bias(dst, a, sa, b, sb, bias)                                               \
    PTO_MULTIPLY_ADD_MX_("pto_tmatmul_mx_bias", KN_, PTO_MX_BIAS_, dst, a, sa, b, sb, bias)

/** pto_tmatmul_mx_nt(&dst, &a, &sa, &b, &sb): multiply by the transpose of an MX matrix.
 *
 *      dst[r][c] = sum over k of a[r][k] * sa[r][k / 32] * b[c][k] * sb[c][k / 32]
 *
 *  As pto_tmatmul_mx, but b holds N x K values, so both factors are as pto_tquant_mx makes them.
 */
#define pto_tmatmul_mx_nt(dst, a, sa, b, sb)                                                       \
    PTO_MULTIPLY_MX_("pto_tmatmul_mx_nt", NK_, 0, dst, a, sa, b, sb, pto_left_out_())

/** pto_tmatmul_mx_nt_acc(&dst, &acc, &a, &sa, &b, &sb): multiply by a transpose, and add.
 *
 *      dst[r][c] = acc[r][c] + the product
 *
 *  As pto_tmatmul_mx_nt. `acc` has dst's dtype and region, and dst may be it.
 */
#define pto_tmatmul_mx_nt_acc(dst, acc, a, sa, b, sb)                                              \
    PTO_MULTIPLY_ADD_MX_("pto_tmatmul_mx_nt_acc", NK_, PTO_MX_ACC_, dst, a, sa, b, sb, acc)

#endif
