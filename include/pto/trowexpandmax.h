#ifndef PTO_TROWEXPANDMAX_H_
#define PTO_TROWEXPANDMAX_H_

#include "core.h"
#include "kernel/elementwise/family/arithmetic.h"
#include "ops/broadcast.h"

/** pto_trowexpandmax(&dst, &a, &b): take the larger, with one value for each row.
 *
 *      dst[r][c] = max(a[r][c], b[r][0])
 *
 *  Any dtype. NaN propagates; of -0 and +0 either may win. All share dtype and rows. b has one
 *  valid column and dst takes a's region; or a is the column, and dst takes b's.
 */
#define pto_trowexpandmax(dst, a, b)                                                               \
    PTO_ROW_EXPAND_("pto_trowexpandmax", ANY_, pto_map_arithmetic_, PTO_OP_MAX_SCALAR_, dst, a, b)

#endif
