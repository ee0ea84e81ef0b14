#ifndef PTO_TROWMIN_H_
#define PTO_TROWMIN_H_

#include "core.h"
#include "ops/reduce.h"

/** pto_trowmin(&dst, &a): take the smallest of each row.
 *
 *      dst[r][0] = smallest over c of a[r][c]
 *
 *  Any dtype. NaN propagates, and a must not be empty. f16 and bf16 are reduced in f32, and dst may
 *  be f32; otherwise it has a's dtype. dst takes the region a's rows x 1, and may not overlap a.
 */
#define pto_trowmin(dst, a) PTO_REDUCE_("pto_trowmin", rows_, PTO_MIN_OF_, dst, a)

#endif
