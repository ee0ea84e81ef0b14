#ifndef PTO_TCOS_H_
#define PTO_TCOS_H_

#include "core.h"
#include "kernel/elementwise/family/cos.h"
#include "ops/elementwise.h"

/** pto_tcos(&dst, &a): take the cosine, of radians.
 *
 *      dst[r][c] = cos(a[r][c])
 *
 *  Floats. Within 4 ULP at any angle, but slower past 2^20, or 2^40 in f64. Both share dtype and
 * valid region.
 */
#define pto_tcos(dst, a) PTO_UNARY_("pto_tcos", FLOAT_, pto_map_cos_, 0, dst, a)

#endif
