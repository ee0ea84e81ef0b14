#ifndef PTO_TRELU_H_
#define PTO_TRELU_H_

#include "core.h"
#include "kernel/elementwise/family/arithmetic.h"
#include "ops/elementwise.h"

/** pto_trelu(&dst, &a): replace negative elements by 0.
 *
 *      dst[r][c] = max(a[r][c], 0)
 *
 *  Any dtype. NaN propagates. Both share dtype and valid region.
 */
#define pto_trelu(dst, a) PTO_UNARY_("pto_trelu", ANY_, pto_map_arithmetic_, PTO_OP_RELU_, dst, a)

#endif
