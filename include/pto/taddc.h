#ifndef PTO_TADDC_H_
#define PTO_TADDC_H_

#include "core.h"
#include "kernel/elementwise/family/arithmetic.h"
#include "ops/elementwise.h"

/** pto_taddc(&dst, &a, &b, &c): add, then add a third tile.
 *
 *      dst[i][j] = (a[i][j] + b[i][j]) + c[i][j]
 *
 *  Any dtype. Integers wrap. All share dtype and valid region.
 */
#define pto_taddc(dst, a, b, c)                                                                    \
    PTO_TERNARY_("pto_taddc", ANY_, pto_map_arithmetic_, PTO_OP_ADDC_, dst, a, b, c)

#endif
