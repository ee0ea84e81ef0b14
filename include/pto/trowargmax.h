#ifndef PTO_TROWARGMAX_H_
#define PTO_TROWARGMAX_H_

#include "core.h"
#include "ops/argreduce.h"

/** pto_trowargmax(&x, &a): find the largest of each row.
 *
 *      x[r][0] = the first c at which a[r][c] is largest
 *
 *  Any dtype; x is i32 or u32. The first NaN wins, and a must not be empty. x takes the region a's
 *  rows x 1, and may not overlap a.
 */
#define pto_trowargmax(x, a) PTO_ARGREDUCE_("pto_trowargmax", rows_, PTO_MAX_OF_, x, a)

/** pto_trowargmax_val(&dst, &x, &a): the same, with the value.
 *
 *      dst[r][0] = largest over c of a[r][c]
 *
 *  x is as for pto_trowargmax, and dst as for pto_trowmax.
 */
#define pto_trowargmax_val(dst, x, a)                                                              \
    PTO_ARGREDUCE_VALUE_("pto_trowargmax_val", rows_, PTO_MAX_OF_, dst, x, a)

#endif
