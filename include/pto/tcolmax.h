#ifndef PTO_TCOLMAX_H_
#define PTO_TCOLMAX_H_

#include "core.h"
#include "ops/reduce.h"

/** pto_tcolmax(&dst, &a): take the largest of each column.
 *
 *      dst[0][c] = largest over r of a[r][c]
 *
 *  Any dtype. NaN propagates, and a must not be empty. f16 and bf16 are reduced in f32, and dst may
 *  be f32; otherwise it has a's dtype. dst takes the region 1 x a's columns, and may not overlap a.
 */
#define pto_tcolmax(dst, a) PTO_REDUCE_("pto_tcolmax", cols_, PTO_MAX_OF_, dst, a)

#endif
