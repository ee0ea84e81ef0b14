#ifndef PTO_TLRELU_H_
#define PTO_TLRELU_H_

#include "core.h"
#include "kernel/elementwise/family/arithmetic.h"
#include "ops/elementwise.h"

/** pto_tlrelu(&dst, &a, s): as pto_tprelu, with a scalar.
 *
 *      dst[r][c] = a[r][c] > 0 ? a[r][c] : a[r][c] * s
 *
 *  Floats. Both share dtype and valid region.
 */
#define pto_tlrelu(dst, a, s)                                                                      \
    PTO_WITH_SCALAR_("pto_tlrelu", FLOAT_, pto_map_arithmetic_, PTO_OP_PRELU_, dst, a, s)

#endif
