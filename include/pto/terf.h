#ifndef PTO_TERF_H_
#define PTO_TERF_H_

#include "core.h"
#include "kernel/elementwise/family/erf.h"
#include "ops/elementwise.h"

/** pto_terf(&dst, &a): take the error function.
 *
 *      dst[r][c] = erf(a[r][c])
 *
 *  Floats. Within 4 ULP. Both share dtype and valid region.
 */
#define pto_terf(dst, a) PTO_UNARY_("pto_terf", FLOAT_, pto_map_erf_, 0, dst, a)

#endif
