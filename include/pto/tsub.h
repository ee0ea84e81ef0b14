#ifndef PTO_TSUB_H_
#define PTO_TSUB_H_

#include "core.h"
#include "kernel/elementwise/family/arithmetic.h"
#include "ops/elementwise.h"

/** pto_tsub(&dst, &a, &b): subtract, element by element.
 *
 *      dst[r][c] = a[r][c] - b[r][c]
 *
 *  Any dtype. Integers wrap. All share dtype and valid region.
 */
#define pto_tsub(dst, a, b)                                                                        \
    PTO_BINARY_("pto_tsub", ANY_, pto_map_arithmetic_, PTO_OP_SUB_, dst, a, b)

#endif
