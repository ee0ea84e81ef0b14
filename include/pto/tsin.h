#ifndef PTO_TSIN_H_
#define PTO_TSIN_H_

#include "core.h"
#include "kernel/elementwise/family/sin.h"
#include "ops/elementwise.h"

/** pto_tsin(&dst, &a): take the sine, of radians.
 *
 *      dst[r][c] = sin(a[r][c])
 *
 *  Floats. Within 4 ULP at any angle, but slower past 2^20, or 2^40 in f64. Both share dtype and
 * valid region.
 */
#define pto_tsin(dst, a) PTO_UNARY_("pto_tsin", FLOAT_, pto_map_sin_, 0, dst, a)

#endif
