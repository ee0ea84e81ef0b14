#ifndef PTO_TMATMUL_H_
#define PTO_TMATMUL_H_

#include "core.h"
#include "ops/matmul.h"

/** pto_tmatmul(&dst, &a, &b): multiply two matrices.
 *
 *      dst[r][c] = sum over k of a[r][k] * b[k][c]
 *
 *  a is M x K and b is K x N, in any layouts; dst takes M x N, is row-major, and may not overlap
 *  them. An i8 b gives i32; f16, bf16 and f32 give f32; f64 gives f64. a has b's dtype, or is u8
 *  with i8, or f32 with f16 or bf16, and is not rounded. The order of the sum is open, and K = 0
 *  gives 0.
 */
#define pto_tmatmul(dst, a, b)                                                                     \
    do {                                                                                           \
        PTO_ASSERT_FACTORS_("pto_tmatmul", dst, a, b, rows_, cols_);                               \
        PTO_MULTIPLY_("pto_tmatmul", PTO_BY_MATRIX_, dst, a, b);                                   \
    } while (0)

/** The same, by one of PTO_TMATMUL_VARIANTS. */
#define pto_tmatmul_with(variant, dst, a, b)                                                       \
    do {                                                                                           \
        PTO_ASSERT_FACTORS_("pto_tmatmul_with", dst, a, b, rows_, cols_);                          \
        PTO_MULTIPLY_WITH_("pto_tmatmul_with", variant, PTO_BY_MATRIX_, dst, a, b,                 \
                           PTO_BIND_NOTHING_, dst);                                                \
    } while (0)

/** pto_tmatmul_nt(&dst, &a, &b): multiply by a transpose.
 *
 *      dst[r][c] = sum over k of a[r][k] * b[c][k]
 *
 *  As pto_tmatmul, but b is N x K.
 */
#define pto_tmatmul_nt(dst, a, b)                                                                  \
    do {                                                                                           \
        PTO_ASSERT_FACTORS_("pto_tmatmul_nt", dst, a, b, cols_, rows_);                            \
        PTO_MULTIPLY_("pto_tmatmul_nt", PTO_BY_TRANSPOSE_, dst, a, b);                             \
    } while (0)

/** pto_tmatmul_nt_acc(&dst, &acc, &a, &b): multiply by a transpose, and add.
 *
 *      dst[r][c] = acc[r][c] + sum over k of a[r][k] * b[c][k]
 *
 *  As pto_tmatmul_nt. `acc` has dst's dtype and region, and dst may be it.
 */
#define pto_tmatmul_nt_acc(dst, acc, a, b)                                                         \
    do {                                                                                           \
        PTO_ASSERT_FACTORS_("pto_tmatmul_nt_acc", dst, a, b, cols_, rows_);                        \
        PTO_ASSERT_ADDEND_("pto_tmatmul_nt_acc", dst, acc);                                        \
        PTO_MULTIPLY_ADD_("pto_tmatmul_nt_acc", PTO_BY_TRANSPOSE_, dst, a, b, pto_bind_addend_,    \
                          acc);                                                                    \
    } while (0)

#endif
