#ifndef PTO_TPARTARGMAX_H_
#define PTO_TPARTARGMAX_H_

#include "core.h"
#include "ops/partial.h"

/** pto_tpartargmax(&dst, &a, &b, &x, &xa, &xb): as pto_tpartmax, and carry indices along.
 *
 *      dst[r][c], x[r][c] = b[r][c], xb[r][c] if that is larger or a is not valid there,
 *                           and otherwise a[r][c], xa[r][c]
 *
 *  Any dtype for the values, and any one integer dtype for the indices. Each tile of indices has
 *  its values' region. NaN wins, and ties go to a. dst may be a or b, and x may be xa or xb.
 */
#define pto_tpartargmax(dst, a, b, x, xa, xb)                                                      \
    PTO_PARTIAL_ARG_("pto_tpartargmax", true, dst, a, b, x, xa, xb)

#endif
