#ifndef PTO_TMINS_H_
#define PTO_TMINS_H_

#include "core.h"
#include "kernel/elementwise/family/arithmetic.h"
#include "ops/elementwise.h"

/** pto_tmins(&dst, &a, s): as pto_tmin, with a scalar.
 *
 *      dst[r][c] = min(a[r][c], s)
 *
 *  Any dtype. NaN propagates; of -0 and +0 either may win. Both share dtype and valid region.
 */
#define pto_tmins(dst, a, s)                                                                       \
    PTO_WITH_SCALAR_("pto_tmins", ANY_, pto_map_arithmetic_, PTO_OP_MIN_SCALAR_, dst, a, s)

#endif
