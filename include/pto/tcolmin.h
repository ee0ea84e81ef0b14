#ifndef PTO_TCOLMIN_H_
#define PTO_TCOLMIN_H_

#include "core.h"
#include "ops/reduce.h"

/** pto_tcolmin(&dst, &a): take the smallest of each column.
 *
 *      dst[0][c] = smallest over r of a[r][c]
 *
 *  Any dtype. NaN propagates, and a must not be empty. f16 and bf16 are reduced in f32, and dst may
 *  be f32; otherwise it has a's dtype. dst takes the region 1 x a's columns, and may not overlap a.
 */
#define pto_tcolmin(dst, a) PTO_REDUCE_("pto_tcolmin", cols_, PTO_MIN_OF_, dst, a)

#endif
