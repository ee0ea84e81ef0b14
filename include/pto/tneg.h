#ifndef PTO_TNEG_H_
#define PTO_TNEG_H_

#include "core.h"
#include "kernel/elementwise/family/arithmetic.h"
#include "ops/elementwise.h"

/** pto_tneg(&dst, &a): negate.
 *
 *      dst[r][c] = -a[r][c]
 *
 *  Any dtype. Integers wrap. Both share dtype and valid region.
 */
#define pto_tneg(dst, a) PTO_UNARY_("pto_tneg", ANY_, pto_map_arithmetic_, PTO_OP_NEG_, dst, a)

#endif
