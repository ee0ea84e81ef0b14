#ifndef PTO_TROWEXPANDSUB_H_
#define PTO_TROWEXPANDSUB_H_

#include "core.h"
#include "kernel/elementwise/family/arithmetic.h"
#include "ops/broadcast.h"

/** pto_trowexpandsub(&dst, &a, &b): subtract, with one value for each row.
 *
 *      dst[r][c] = a[r][c] - b[r][0]
 *
 *  Any dtype. Integers wrap. All share dtype and rows. b has one valid column and dst takes a's
 *  region; or a is the column, and dst takes b's.
 */
#define pto_trowexpandsub(dst, a, b)                                                               \
    PTO_ROW_EXPAND_("pto_trowexpandsub", ANY_, pto_map_arithmetic_, PTO_OP_SUB_, dst, a, b)

#endif
