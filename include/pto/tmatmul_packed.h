#ifndef PTO_TMATMUL_PACKED_H_
#define PTO_TMATMUL_PACKED_H_

#include "core.h"
#include "ops/matmul_packed.h"

/** pto_tmatmul_packed(&dst, &a, &b, &bias): multiply by i8 weights that were laid out beforehand.
 *
 *      dst[r][c] = bias[0][c] + sum over k of a[r][k] * b[c / 16][k / 4 * 64 + c % 16 * 4 + k % 4]
 *
 *  a is M x K of u8, and bias 1 x N of i32. b is ceil(N / 16) x (ceil(K / 4) * 64) of i8, with a
 * row stride that is a multiple of 64; its padding may hold anything. All are row-major. dst is
 * i32, takes M x N, and may overlap none of them. The sums are exact, and wrap.
 */
#define pto_tmatmul_packed(dst, a, b, bias)                                                        \
    PTO_MULTIPLY_PACKED_("pto_tmatmul_packed", false, dst, a, b, bias)

/** pto_tmatmul_packed_i7(&dst, &a, &b, &bias): the same, for weights from -64 to 64.
 *
 *  It is faster on an x86 CPU without VNNI. The range is not checked: a larger weight makes the
 *  values in its column of dst unspecified.
 */
#define pto_tmatmul_packed_i7(dst, a, b, bias)                                                     \
    PTO_MULTIPLY_PACKED_("pto_tmatmul_packed_i7", true, dst, a, b, bias)

#endif
