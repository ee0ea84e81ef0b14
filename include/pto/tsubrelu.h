#ifndef PTO_TSUBRELU_H_
#define PTO_TSUBRELU_H_

#include "core.h"
#include "kernel/elementwise/family/arithmetic.h"
#include "ops/elementwise.h"

/** pto_tsubrelu(&dst, &a, &b): subtract, and replace negative results by 0.
 *
 *      dst[r][c] = max(a[r][c] - b[r][c], 0)
 *
 *  Floats. NaN propagates. All share dtype and valid region.
 */
#define pto_tsubrelu(dst, a, b)                                                                    \
    PTO_BINARY_("pto_tsubrelu", FLOAT_, pto_map_arithmetic_, PTO_OP_SUBRELU_, dst, a, b)

#endif
