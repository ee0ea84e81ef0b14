#ifndef PTO_TADDS_H_
#define PTO_TADDS_H_

#include "core.h"
#include "kernel/elementwise/family/arithmetic.h"
#include "ops/elementwise.h"

/** pto_tadds(&dst, &a, s): as pto_tadd, with a scalar.
 *
 *      dst[r][c] = a[r][c] + s
 *
 *  Any dtype. Integers wrap. Both share dtype and valid region.
 */
#define pto_tadds(dst, a, s)                                                                       \
    PTO_WITH_SCALAR_("pto_tadds", ANY_, pto_map_arithmetic_, PTO_OP_ADD_, dst, a, s)

#endif
