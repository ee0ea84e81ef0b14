#ifndef PTO_TCOLEXPANDMIN_H_
#define PTO_TCOLEXPANDMIN_H_

#include "core.h"
#include "kernel/elementwise/family/arithmetic.h"
#include "ops/broadcast.h"

/** pto_tcolexpandmin(&dst, &a, &b): take the smaller, with one value for each column.
 *
 *      dst[r][c] = min(a[r][c], b[0][c])
 *
 *  Any dtype. NaN propagates; of -0 and +0 either may win. All share dtype and columns, and dst
 *  takes a's region. If only a has a capacity of one row, a is the row and dst takes b's.
 */
#define pto_tcolexpandmin(dst, a, b)                                                               \
    PTO_COL_EXPAND_("pto_tcolexpandmin", ANY_, pto_map_arithmetic_, PTO_OP_MIN_, dst, a, b)

#endif
