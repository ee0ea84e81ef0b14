#ifndef PTO_TREM_H_
#define PTO_TREM_H_

#include "core.h"
#include "kernel/elementwise/family/remainder.h"
#include "ops/elementwise.h"

/** pto_trem(&dst, &a, &b): take the remainder with the divisor's sign, element by element.
 *
 *      dst[r][c] = a[r][c] - floor(a[r][c] / b[r][c]) * b[r][c]
 *
 *  Any dtype. As numpy.remainder: by 0 it is NaN, or 0 for integers. All share dtype and valid
 *  region.
 */
#define pto_trem(dst, a, b)                                                                        \
    PTO_BINARY_("pto_trem", ANY_, pto_map_remainder_, PTO_OP_REM_, dst, a, b)

#endif
