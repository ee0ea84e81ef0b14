#ifndef PTO_TOR_H_
#define PTO_TOR_H_

#include "core.h"
#include "kernel/elementwise/family/bitwise.h"
#include "ops/elementwise.h"

/** pto_tor(&dst, &a, &b): take the bitwise or, element by element.
 *
 *      dst[r][c] = a[r][c] | b[r][c]
 *
 *  Integers. All share dtype and valid region.
 */
#define pto_tor(dst, a, b) PTO_BINARY_("pto_tor", INTEGER_, pto_map_bitwise_, PTO_OP_OR_, dst, a, b)

#endif
