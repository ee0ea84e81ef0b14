#ifndef PTO_TPARTARGMIN_H_
#define PTO_TPARTARGMIN_H_

#include "core.h"
#include "ops/partial.h"

/** pto_tpartargmin(&dst, &a, &b, &x, &xa, &xb): as pto_tpartmin, and carry indices along.
 *
 *      dst[r][c], x[r][c] = b[r][c], xb[r][c] if that is smaller or a is not valid there,
 *                           and otherwise a[r][c], xa[r][c]
 *
 *  The rules are pto_tpartargmax's.
 */
#define pto_tpartargmin(dst, a, b, x, xa, xb)                                                      \
    PTO_PARTIAL_ARG_("pto_tpartargmin", false, dst, a, b, x, xa, xb)

#endif
