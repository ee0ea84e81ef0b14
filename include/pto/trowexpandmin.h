#ifndef PTO_TROWEXPANDMIN_H_
#define PTO_TROWEXPANDMIN_H_

#include "core.h"
#include "kernel/elementwise/family/arithmetic.h"
#include "ops/broadcast.h"

/** pto_trowexpandmin(&dst, &a, &b): take the smaller, with one value for each row.
 *
 *      dst[r][c] = min(a[r][c], b[r][0])
 *
 *  Any dtype. NaN propagates; of -0 and +0 either may win. All share dtype and rows. b has one
 *  valid column and dst takes a's region; or a is the column, and dst takes b's.
 */
#define pto_trowexpandmin(dst, a, b)                                                               \
    PTO_ROW_EXPAND_("pto_trowexpandmin", ANY_, pto_map_arithmetic_, PTO_OP_MIN_SCALAR_, dst, a, b)

#endif
