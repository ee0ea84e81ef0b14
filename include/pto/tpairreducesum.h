#ifndef PTO_TPAIRREDUCESUM_H_
#define PTO_TPAIRREDUCESUM_H_

#include "core.h"
#include "ops/pair_sum.h"

/** pto_tpairreducesum(&dst, &a): add each two neighbouring columns.
 *
 *      dst[r][k] = a[r][2k] + a[r][2k + 1]
 *
 *  Floats. Both share dtype and valid region, and may not overlap. Columns past a's last count as
 *  0, so the second half of each row of dst is zeros.
 */
#define pto_tpairreducesum(dst, a) PTO_TPAIRREDUCESUM_("pto_tpairreducesum", dst, a)

#endif
