#ifndef PTO_TCOLPROD_H_
#define PTO_TCOLPROD_H_

#include "core.h"
#include "ops/reduce.h"

/** pto_tcolprod(&dst, &a): take the product of each column.
 *
 *      dst[0][c] = product over r of a[r][c]
 *
 *  Any dtype. The order is open, integers wrap, and a must not be empty. f16 and bf16 are reduced
 *  in f32, and dst may be f32; otherwise it has a's dtype. dst takes the region 1 x a's columns,
 *  and may not overlap a.
 */
#define pto_tcolprod(dst, a) PTO_REDUCE_("pto_tcolprod", cols_, PTO_PRODUCT_OF_, dst, a)

#endif
