#ifndef PTO_TSUBS_H_
#define PTO_TSUBS_H_

#include "core.h"
#include "kernel/elementwise/family/arithmetic.h"
#include "ops/elementwise.h"

/** pto_tsubs(&dst, &a, s): as pto_tsub, with a scalar.
 *
 *      dst[r][c] = a[r][c] - s
 *
 *  Any dtype. Integers wrap. Both share dtype and valid region.
 */
#define pto_tsubs(dst, a, s)                                                                       \
    PTO_WITH_SCALAR_("pto_tsubs", ANY_, pto_map_arithmetic_, PTO_OP_SUB_, dst, a, s)

#endif
