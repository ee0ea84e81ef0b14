#ifndef PTO_TMIN_H_
#define PTO_TMIN_H_

#include "core.h"
#include "kernel/elementwise/family/arithmetic.h"
#include "ops/elementwise.h"

/** pto_tmin(&dst, &a, &b): take the smaller, element by element.
 *
 *      dst[r][c] = min(a[r][c], b[r][c])
 *
 *  Any dtype. NaN propagates; of -0 and +0 either may win. All share dtype and valid region.
 */
#define pto_tmin(dst, a, b)                                                                        \
    PTO_BINARY_("pto_tmin", ANY_, pto_map_arithmetic_, PTO_OP_MIN_, dst, a, b)

#endif
