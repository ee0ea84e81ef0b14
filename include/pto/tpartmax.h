#ifndef PTO_TPARTMAX_H_
#define PTO_TPARTMAX_H_

#include "core.h"
#include "ops/partial.h"

/** pto_tpartmax(&dst, &a, &b): take the larger where both sources are valid, and copy the rest.
 *
 *      dst[r][c] = max(a[r][c], b[r][c]), or that of the two which is valid there
 *
 *  As pto_tpartadd. NaN propagates.
 */
#define pto_tpartmax(dst, a, b) PTO_PARTIAL_("pto_tpartmax", PTO_OP_MAX_, dst, a, b)

#endif
