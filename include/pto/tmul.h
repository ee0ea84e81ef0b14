#ifndef PTO_TMUL_H_
#define PTO_TMUL_H_

#include "core.h"
#include "kernel/elementwise/family/arithmetic.h"
#include "ops/elementwise.h"

/** pto_tmul(&dst, &a, &b): multiply, element by element.
 *
 *      dst[r][c] = a[r][c] * b[r][c]
 *
 *  Any dtype. Integers wrap. All share dtype and valid region.
 */
#define pto_tmul(dst, a, b)                                                                        \
    PTO_BINARY_("pto_tmul", ANY_, pto_map_arithmetic_, PTO_OP_MUL_, dst, a, b)

#endif
