#ifndef PTO_TDIV_H_
#define PTO_TDIV_H_

#include "core.h"
#include "kernel/elementwise/family/divide.h"
#include "ops/elementwise.h"

/** pto_tdiv(&dst, &a, &b): divide, element by element.
 *
 *      dst[r][c] = a[r][c] / b[r][c]
 *
 *  Any dtype. Floats are correctly rounded. Integers truncate; x / 0 is 0, and MIN / -1 is MIN. All
 *  share dtype and valid region.
 */
#define pto_tdiv(dst, a, b) PTO_BINARY_("pto_tdiv", ANY_, pto_map_divide_, 0, dst, a, b)

#endif
