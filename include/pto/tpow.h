#ifndef PTO_TPOW_H_
#define PTO_TPOW_H_

#include "core.h"
#include "kernel/elementwise/family/pow.h"
#include "ops/elementwise.h"

/** pto_tpow(&dst, &a, &b): raise to a power, element by element.
 *
 *      dst[r][c] = a[r][c] to the power b[r][c]
 *
 *  Any dtype. Floats have the special cases of C's pow. Integers are exact and wrap; a negative
 *  exponent gives 0, unless the base is 1 or -1. All share dtype and valid region.
 */
#define pto_tpow(dst, a, b) PTO_BINARY_("pto_tpow", ANY_, pto_map_pow_, 0, dst, a, b)

#endif
