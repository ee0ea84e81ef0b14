#ifndef PTO_TABS_H_
#define PTO_TABS_H_

#include "core.h"
#include "kernel/elementwise/family/arithmetic.h"
#include "ops/elementwise.h"

/** pto_tabs(&dst, &a): take the absolute value.
 *
 *      dst[r][c] = |a[r][c]|
 *
 *  Any dtype. That of MIN is MIN. Both share dtype and valid region.
 */
#define pto_tabs(dst, a) PTO_UNARY_("pto_tabs", ANY_, pto_map_arithmetic_, PTO_OP_ABS_, dst, a)

#endif
