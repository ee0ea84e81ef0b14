#ifndef PTO_TSQRT_H_
#define PTO_TSQRT_H_

#include "core.h"
#include "kernel/elementwise/family/sqrt.h"
#include "ops/elementwise.h"

/** pto_tsqrt(&dst, &a): take the square root.
 *
 *      dst[r][c] = sqrt(a[r][c])
 *
 *  Floats. Correctly rounded. Both share dtype and valid region.
 */
#define pto_tsqrt(dst, a) PTO_UNARY_("pto_tsqrt", FLOAT_, pto_map_sqrt_, PTO_OP_SQRT_, dst, a)

#endif
