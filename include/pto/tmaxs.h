#ifndef PTO_TMAXS_H_
#define PTO_TMAXS_H_

#include "core.h"
#include "kernel/elementwise/family/arithmetic.h"
#include "ops/elementwise.h"

/** pto_tmaxs(&dst, &a, s): as pto_tmax, with a scalar.
 *
 *      dst[r][c] = max(a[r][c], s)
 *
 *  Any dtype. NaN propagates; of -0 and +0 either may win. Both share dtype and valid region.
 */
#define pto_tmaxs(dst, a, s)                                                                       \
    PTO_WITH_SCALAR_("pto_tmaxs", ANY_, pto_map_arithmetic_, PTO_OP_MAX_SCALAR_, dst, a, s)

#endif
