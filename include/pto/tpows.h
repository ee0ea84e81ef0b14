#ifndef PTO_TPOWS_H_
#define PTO_TPOWS_H_

#include "core.h"
#include "kernel/elementwise/family/pow.h"
#include "ops/elementwise.h"

/** pto_tpows(&dst, &a, s): as pto_tpow, with a scalar.
 *
 *      dst[r][c] = a[r][c] to the power s
 *
 *  Any dtype. Floats have the special cases of C's pow. Integers are exact and wrap; a negative
 *  exponent gives 0, unless the base is 1 or -1. Both share dtype and valid region.
 */
#define pto_tpows(dst, a, s) PTO_WITH_SCALAR_("pto_tpows", ANY_, pto_map_pow_, 0, dst, a, s)

#endif
