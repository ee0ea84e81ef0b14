#ifndef PTO_TRECIP_H_
#define PTO_TRECIP_H_

#include "core.h"
#include "kernel/elementwise/family/divide.h"
#include "ops/elementwise.h"

/** pto_trecip(&dst, &a): take the reciprocal.
 *
 *      dst[r][c] = 1 / a[r][c]
 *
 *  Floats. Correctly rounded. For integers use pto_tdivs_rev. Both share dtype and valid region.
 */
#define pto_trecip(dst, a) PTO_SCALAR_FIRST_("pto_trecip", FLOAT_, pto_map_divide_, 0, dst, a, 1)

#endif
