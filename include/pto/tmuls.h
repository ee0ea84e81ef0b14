#ifndef PTO_TMULS_H_
#define PTO_TMULS_H_

#include "core.h"
#include "kernel/elementwise/family/arithmetic.h"
#include "ops/elementwise.h"

/** pto_tmuls(&dst, &a, s): as pto_tmul, with a scalar.
 *
 *      dst[r][c] = a[r][c] * s
 *
 *  Any dtype. Integers wrap. Both share dtype and valid region.
 */
#define pto_tmuls(dst, a, s)                                                                       \
    PTO_WITH_SCALAR_("pto_tmuls", ANY_, pto_map_arithmetic_, PTO_OP_MUL_, dst, a, s)

#endif
