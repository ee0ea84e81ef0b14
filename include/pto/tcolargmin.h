#ifndef PTO_TCOLARGMIN_H_
#define PTO_TCOLARGMIN_H_

#include "core.h"
#include "ops/argreduce.h"

/** pto_tcolargmin(&x, &a): find the smallest of each column.
 *
 *      x[0][c] = the first r at which a[r][c] is smallest
 *
 *  Any dtype; x is i32 or u32. The first NaN wins, and a must not be empty. x takes the region 1 x
 *  a's columns, and may not overlap a.
 */
#define pto_tcolargmin(x, a) PTO_ARGREDUCE_("pto_tcolargmin", cols_, PTO_MIN_OF_, x, a)

/** pto_tcolargmin_val(&dst, &x, &a): the same, with the value.
 *
 *      dst[0][c] = smallest over r of a[r][c]
 *
 *  x is as for pto_tcolargmin, and dst as for pto_tcolmin.
 */
#define pto_tcolargmin_val(dst, x, a)                                                              \
    PTO_ARGREDUCE_VALUE_("pto_tcolargmin_val", cols_, PTO_MIN_OF_, dst, x, a)

#endif
