#ifndef PTO_TCOLEXPANDMAX_H_
#define PTO_TCOLEXPANDMAX_H_

#include "core.h"
#include "kernel/elementwise/family/arithmetic.h"
#include "ops/broadcast.h"

/** pto_tcolexpandmax(&dst, &a, &b): take the larger, with one value for each column.
 *
 *      dst[r][c] = max(a[r][c], b[0][c])
 *
 *  Any dtype. NaN propagates; of -0 and +0 either may win. All share dtype and columns, and dst
 *  takes a's region. If only a has a capacity of one row, a is the row and dst takes b's.
 */
#define pto_tcolexpandmax(dst, a, b)                                                               \
    PTO_COL_EXPAND_("pto_tcolexpandmax", ANY_, pto_map_arithmetic_, PTO_OP_MAX_, dst, a, b)

#endif
