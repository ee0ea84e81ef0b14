#ifndef PTO_TDEINTERLEAVE_H_
#define PTO_TDEINTERLEAVE_H_

#include "core.h"
#include "ops/interleave.h"

/** pto_tdeinterleave(&d1, &d0, &a1, &a0): undo pto_tinterleave.
 *
 *      row r of d0 = the even columns of a0's, then of a1's
 *      row r of d1 = the odd ones
 *
 *  The rules are pto_tinterleave's.
 */
#define pto_tdeinterleave(d1, d0, a1, a0)                                                          \
    PTO_INTERLEAVE_("pto_tdeinterleave", false, d1, d0, a1, a0)

/** pto_tdeinterleave_one(&d1, &d0, &a): split one tile into its odd and its even columns.
 *
 *      d1[r][k] = a[r][2k + 1]
 *      d0[r][k] = a[r][2k]
 *
 *  As pto_tdeinterleave, but the results take half of a's columns.
 */
#define pto_tdeinterleave_one(d1, d0, a) PTO_DEINTERLEAVE_ONE_("pto_tdeinterleave_one", d1, d0, a)

#endif
