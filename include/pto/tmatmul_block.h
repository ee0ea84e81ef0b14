#ifndef PTO_TMATMUL_BLOCK_H_
#define PTO_TMATMUL_BLOCK_H_

#include "core.h"
#include "ops/matmul_block.h"

/** pto_tmatmul_block(&dst, &a[, &a_scales], &b, &b_scales): multiply by block-scaled weights.
 *
 *      dst[r][c] = sum over k of a[r][k] * a_scales[r][k / 32] * b[c][k] * b_scales[c][k / 32]
 *
 *  b is N x K values of i8 or i4x2, as pto_tquant_block writes them. a is M x K: f32, which takes
 *  no scales and is not rounded, or i8. Both may have any layout. Scales are f16 or f32, and
 *  row-major; the last block may be short. dst is f32, takes M x N, and may overlap none of them.
 */
#define pto_tmatmul_block(dst, ...)                                                                \
    do {                                                                                           \
        PTO_MULTIPLY_BLOCKS_("pto_tmatmul_block", false, PTO_BIND_NOTHING_, dst, dst,              \
                             __VA_ARGS__);                                                         \
    } while (0)

/** pto_tmatmul_block_acc(&dst, &acc, &a[, &a_scales], &b, &b_scales): the same, and add.
 *
 *  As pto_tmatmul_block, plus acc[r][c]. `acc` has dst's dtype and region, and dst may be it.
 */
#define pto_tmatmul_block_acc(dst, acc, ...)                                                       \
    do {                                                                                           \
        PTO_ASSERT_ADDEND_("pto_tmatmul_block_acc", dst, acc);                                     \
        PTO_MULTIPLY_BLOCKS_("pto_tmatmul_block_acc", false, pto_bind_addend_, dst, acc,           \
                             __VA_ARGS__);                                                         \
    } while (0)

/** pto_tgemv_block(&dst, &a[, &a_scales], &b, &b_scales): multiply a row by block-scaled weights.
 *
 *  As pto_tmatmul_block, with M = 1.
 */
#define pto_tgemv_block(dst, ...)                                                                  \
    do {                                                                                           \
        PTO_MULTIPLY_BLOCKS_("pto_tgemv_block", true, PTO_BIND_NOTHING_, dst, dst, __VA_ARGS__);   \
    } while (0)

#endif
