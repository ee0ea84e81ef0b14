#ifndef PTO_TNOT_H_
#define PTO_TNOT_H_

#include "core.h"
#include "kernel/elementwise/family/bitwise.h"
#include "ops/elementwise.h"

/** pto_tnot(&dst, &a): flip every bit.
 *
 *      dst[r][c] = ~a[r][c]
 *
 *  Integers. Both share dtype and valid region.
 */
#define pto_tnot(dst, a) PTO_UNARY_("pto_tnot", INTEGER_, pto_map_bitwise_, PTO_OP_NOT_, dst, a)

#endif
