#ifndef PTO_TROWARGMIN_H_
#define PTO_TROWARGMIN_H_

#include "core.h"
#include "ops/argreduce.h"

/** pto_trowargmin(&x, &a): find the smallest of each row.
 *
 *      x[r][0] = the first c at which a[r][c] is smallest
 *
 *  Any dtype; x is i32 or u32. The first NaN wins, and a must not be empty. x takes the region a's
 *  rows x 1, and may not overlap a.
 */
#define pto_trowargmin(x, a) PTO_ARGREDUCE_("pto_trowargmin", rows_, PTO_MIN_OF_, x, a)

/** pto_trowargmin_val(&dst, &x, &a): the same, with the value.
 *
 *      dst[r][0] = smallest over c of a[r][c]
 *
 *  x is as for pto_trowargmin, and dst as for pto_trowmin.
 */
#define pto_trowargmin_val(dst, x, a)                                                              \
    PTO_ARGREDUCE_VALUE_("pto_trowargmin_val", rows_, PTO_MIN_OF_, dst, x, a)

#endif
