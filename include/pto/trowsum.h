#ifndef PTO_TROWSUM_H_
#define PTO_TROWSUM_H_

#include "core.h"
#include "ops/reduce.h"

/** pto_trowsum(&dst, &a): take the sum of each row.
 *
 *      dst[r][0] = sum over c of a[r][c]
 *
 *  Any dtype. The order is open, integers wrap, and an empty sum is 0. f16 and bf16 are reduced in
 *  f32, and dst may be f32; otherwise it has a's dtype. dst takes the region a's rows x 1, and may
 *  not overlap a.
 */
#define pto_trowsum(dst, a) PTO_REDUCE_("pto_trowsum", rows_, PTO_SUM_OF_, dst, a)

#endif
