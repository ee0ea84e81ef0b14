#ifndef PTO_TCOLSUM_H_
#define PTO_TCOLSUM_H_

#include "core.h"
#include "ops/reduce.h"

/** pto_tcolsum(&dst, &a): take the sum of each column.
 *
 *      dst[0][c] = sum over r of a[r][c]
 *
 *  Any dtype. The order is open, integers wrap, and an empty sum is 0. f16 and bf16 are reduced in
 *  f32, and dst may be f32; otherwise it has a's dtype. dst takes the region 1 x a's columns, and
 *  may not overlap a.
 */
#define pto_tcolsum(dst, a) PTO_REDUCE_("pto_tcolsum", cols_, PTO_SUM_OF_, dst, a)

#endif
