#ifndef PTO_TSUBC_H_
#define PTO_TSUBC_H_

#include "core.h"
#include "kernel/elementwise/family/arithmetic.h"
#include "ops/elementwise.h"

/** pto_tsubc(&dst, &a, &b, &c): subtract, then add a third tile.
 *
 *      dst[i][j] = (a[i][j] - b[i][j]) + c[i][j]
 *
 *  Any dtype. Integers wrap. All share dtype and valid region.
 */
#define pto_tsubc(dst, a, b, c)                                                                    \
    PTO_TERNARY_("pto_tsubc", ANY_, pto_map_arithmetic_, PTO_OP_SUBC_, dst, a, b, c)

#endif
