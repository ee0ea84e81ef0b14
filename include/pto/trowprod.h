#ifndef PTO_TROWPROD_H_
#define PTO_TROWPROD_H_

#include "core.h"
#include "ops/reduce.h"

/** pto_trowprod(&dst, &a): take the product of each row.
 *
 *      dst[r][0] = product over c of a[r][c]
 *
 *  Any dtype. The order is open, integers wrap, and a must not be empty. f16 and bf16 are reduced
 *  in f32, and dst may be f32; otherwise it has a's dtype. dst takes the region a's rows x 1, and
 *  may not overlap a.
 */
#define pto_trowprod(dst, a) PTO_REDUCE_("pto_trowprod", rows_, PTO_PRODUCT_OF_, dst, a)

#endif
