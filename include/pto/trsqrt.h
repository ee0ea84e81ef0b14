#ifndef PTO_TRSQRT_H_
#define PTO_TRSQRT_H_

#include "core.h"
#include "kernel/elementwise/family/sqrt.h"
#include "ops/elementwise.h"

/** pto_trsqrt(&dst, &a): take the reciprocal square root.
 *
 *      dst[r][c] = 1 / sqrt(a[r][c])
 *
 *  Floats. Within 2 ULP. Both share dtype and valid region.
 */
#define pto_trsqrt(dst, a) PTO_UNARY_("pto_trsqrt", FLOAT_, pto_map_sqrt_, PTO_OP_RSQRT_, dst, a)

#endif
