#ifndef PTO_TFMOD_H_
#define PTO_TFMOD_H_

#include "core.h"
#include "kernel/elementwise/family/remainder.h"
#include "ops/elementwise.h"

/** pto_tfmod(&dst, &a, &b): take the remainder with the dividend's sign, element by element.
 *
 *      dst[r][c] = a[r][c] - trunc(a[r][c] / b[r][c]) * b[r][c]
 *
 *  Any dtype. Exact, as C's fmod: by 0 it is NaN, or 0 for integers. All share dtype and valid
 *  region.
 */
#define pto_tfmod(dst, a, b)                                                                       \
    PTO_BINARY_("pto_tfmod", ANY_, pto_map_remainder_, PTO_OP_FMOD_, dst, a, b)

#endif
