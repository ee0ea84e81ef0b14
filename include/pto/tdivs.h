#ifndef PTO_TDIVS_H_
#define PTO_TDIVS_H_

#include "core.h"
#include "kernel/elementwise/family/divide.h"
#include "ops/elementwise.h"

/** pto_tdivs(&dst, &a, s): as pto_tdiv, with a scalar.
 *
 *      dst[r][c] = a[r][c] / s
 *
 *  Any dtype. Floats are correctly rounded. Integers truncate; x / 0 is 0, and MIN / -1 is MIN.
 *  Both share dtype and valid region.
 */
#define pto_tdivs(dst, a, s) PTO_WITH_SCALAR_("pto_tdivs", ANY_, pto_map_divide_, 0, dst, a, s)

/** pto_tdivs_rev(&dst, s, &a): divide a scalar by each element.
 *
 *      dst[r][c] = s / a[r][c]
 *
 *  As pto_tdivs.
 */
#define pto_tdivs_rev(dst, s, a)                                                                   \
    PTO_SCALAR_FIRST_("pto_tdivs_rev", ANY_, pto_map_divide_, 0, dst, a, s)

#endif
