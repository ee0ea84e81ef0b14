#ifndef PTO_TFMODS_H_
#define PTO_TFMODS_H_

#include "core.h"
#include "kernel/elementwise/family/remainder.h"
#include "ops/elementwise.h"

/** pto_tfmods(&dst, &a, s): as pto_tfmod, with a scalar.
 *
 *      dst[r][c] = a[r][c] - trunc(a[r][c] / s) * s
 *
 *  Any dtype. Exact, as C's fmod: by 0 it is NaN, or 0 for integers. Both share dtype and valid
 *  region.
 */
#define pto_tfmods(dst, a, s)                                                                      \
    PTO_WITH_SCALAR_("pto_tfmods", ANY_, pto_map_remainder_, PTO_OP_FMOD_, dst, a, s)

#endif
