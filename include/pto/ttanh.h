#ifndef PTO_TTANH_H_
#define PTO_TTANH_H_

#include "core.h"
#include "kernel/elementwise/family/tanh.h"
#include "ops/elementwise.h"

/** pto_ttanh(&dst, &a): take the hyperbolic tangent.
 *
 *      dst[r][c] = tanh(a[r][c])
 *
 *  Floats. Within 4 ULP. Both share dtype and valid region.
 */
#define pto_ttanh(dst, a) PTO_UNARY_("pto_ttanh", FLOAT_, pto_map_tanh_, 0, dst, a)

#endif
