#ifndef PTO_TPRELU_H_
#define PTO_TPRELU_H_

#include "core.h"
#include "kernel/elementwise/family/arithmetic.h"
#include "ops/elementwise.h"

/** pto_tprelu(&dst, &a, &b): scale the elements that are not positive.
 *
 *      dst[r][c] = a[r][c] > 0 ? a[r][c] : a[r][c] * b[r][c]
 *
 *  Floats. All share dtype and valid region.
 */
#define pto_tprelu(dst, a, b)                                                                      \
    PTO_BINARY_("pto_tprelu", FLOAT_, pto_map_arithmetic_, PTO_OP_PRELU_, dst, a, b)

#endif
