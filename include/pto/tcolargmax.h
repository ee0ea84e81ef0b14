#ifndef PTO_TCOLARGMAX_H_
#define PTO_TCOLARGMAX_H_

#include "core.h"
#include "ops/argreduce.h"

/** pto_tcolargmax(&x, &a): find the largest of each column.
 *
 *      x[0][c] = the first r at which a[r][c] is largest
 *
 *  Any dtype; x is i32 or u32. The first NaN wins, and a must not be empty. x takes the region 1 x
 *  a's columns, and may not overlap a.
 */
#define pto_tcolargmax(x, a) PTO_ARGREDUCE_("pto_tcolargmax", cols_, PTO_MAX_OF_, x, a)

/** pto_tcolargmax_val(&dst, &x, &a): the same, with the value.
 *
 *      dst[0][c] = largest over r of a[r][c]
 *
 *  x is as for pto_tcolargmax, and dst as for pto_tcolmax.
 */
#define pto_tcolargmax_val(dst, x, a)                                                              \
    PTO_ARGREDUCE_VALUE_("pto_tcolargmax_val", cols_, PTO_MAX_OF_, dst, x, a)

#endif
