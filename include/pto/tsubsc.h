#ifndef PTO_TSUBSC_H_
#define PTO_TSUBSC_H_

#include "core.h"
#include "kernel/elementwise/family/arithmetic.h"
#include "ops/elementwise.h"

/** pto_tsubsc(&dst, &a, s, &b): subtract a scalar, then add a tile.
 *
 *      dst[r][c] = (a[r][c] - s) + b[r][c]
 *
 *  Any dtype. Integers wrap. All share dtype and valid region.
 */
#define pto_tsubsc(dst, a, s, b)                                                                   \
    PTO_SCALAR_BETWEEN_("pto_tsubsc", ANY_, pto_map_arithmetic_, PTO_OP_SUBC_, dst, a, s, b)

#endif
