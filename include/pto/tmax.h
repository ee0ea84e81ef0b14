#ifndef PTO_TMAX_H_
#define PTO_TMAX_H_

#include "core.h"
#include "kernel/elementwise/family/arithmetic.h"
#include "ops/elementwise.h"

/** pto_tmax(&dst, &a, &b): take the larger, element by element.
 *
 *      dst[r][c] = max(a[r][c], b[r][c])
 *
 *  Any dtype. NaN propagates; of -0 and +0 either may win. All share dtype and valid region.
 */
#define pto_tmax(dst, a, b)                                                                        \
    PTO_BINARY_("pto_tmax", ANY_, pto_map_arithmetic_, PTO_OP_MAX_, dst, a, b)

#endif
