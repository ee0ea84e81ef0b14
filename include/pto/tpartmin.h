#ifndef PTO_TPARTMIN_H_
#define PTO_TPARTMIN_H_

#include "core.h"
#include "ops/partial.h"

/** pto_tpartmin(&dst, &a, &b): take the smaller where both sources are valid, and copy the rest.
 *
 *      dst[r][c] = min(a[r][c], b[r][c]), or that of the two which is valid there
 *
 *  As pto_tpartadd. NaN propagates.
 */
#define pto_tpartmin(dst, a, b) PTO_PARTIAL_("pto_tpartmin", PTO_OP_MIN_, dst, a, b)

#endif
