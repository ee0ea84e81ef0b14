#ifndef PTO_TREMS_H_
#define PTO_TREMS_H_

#include "core.h"
#include "kernel/elementwise/family/remainder.h"
#include "ops/elementwise.h"

/** pto_trems(&dst, &a, s): as pto_trem, with a scalar.
 *
 *      dst[r][c] = a[r][c] - floor(a[r][c] / s) * s
 *
 *  Any dtype. As numpy.remainder: by 0 it is NaN, or 0 for integers. Both share dtype and valid
 *  region.
 */
#define pto_trems(dst, a, s)                                                                       \
    PTO_WITH_SCALAR_("pto_trems", ANY_, pto_map_remainder_, PTO_OP_REM_, dst, a, s)

#endif
