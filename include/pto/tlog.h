#ifndef PTO_TLOG_H_
#define PTO_TLOG_H_

#include "core.h"
#include "kernel/elementwise/family/log.h"
#include "ops/elementwise.h"

/** pto_tlog(&dst, &a): take the natural logarithm.
 *
 *      dst[r][c] = ln(a[r][c])
 *
 *  Any dtype. For floats it is within 2 ULP; that of 0 is -infinity, and of a negative number NaN.
 *  For integers it rounds down, and is 0 below 1. Both share dtype and valid region.
 */
#define pto_tlog(dst, a) PTO_UNARY_("pto_tlog", ANY_, pto_map_log_, 0, dst, a)

#endif
