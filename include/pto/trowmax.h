#ifndef PTO_TROWMAX_H_
#define PTO_TROWMAX_H_

#include "core.h"
#include "ops/reduce.h"

/** pto_trowmax(&dst, &a): take the largest of each row.
 *
 *      dst[r][0] = largest over c of a[r][c]
 *
 *  Any dtype. NaN propagates, and a must not be empty. f16 and bf16 are reduced in f32, and dst may
 *  be f32; otherwise it has a's dtype. dst takes the region a's rows x 1, and may not overlap a.
 */
#define pto_trowmax(dst, a) PTO_REDUCE_("pto_trowmax", rows_, PTO_MAX_OF_, dst, a)

#endif
