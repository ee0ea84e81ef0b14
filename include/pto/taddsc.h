#ifndef PTO_TADDSC_H_
#define PTO_TADDSC_H_

#include "core.h"
#include "kernel/elementwise/family/arithmetic.h"
#include "ops/elementwise.h"

/** pto_taddsc(&dst, &a, s, &b): add a scalar, then add a tile.
 *
 *      dst[r][c] = (a[r][c] + s) + b[r][c]
 *
 *  Any dtype. Integers wrap. All share dtype and valid region.
 */
#define pto_taddsc(dst, a, s, b)                                                                   \
    PTO_SCALAR_BETWEEN_("pto_taddsc", ANY_, pto_map_arithmetic_, PTO_OP_ADDC_, dst, a, s, b)

#endif
