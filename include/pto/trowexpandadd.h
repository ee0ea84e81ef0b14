#ifndef PTO_TROWEXPANDADD_H_
#define PTO_TROWEXPANDADD_H_

#include "core.h"
#include "kernel/elementwise/family/arithmetic.h"
#include "ops/broadcast.h"

/** pto_trowexpandadd(&dst, &a, &b): add, with one value for each row.
 *
 *      dst[r][c] = a[r][c] + b[r][0]
 *
 *  Any dtype. Integers wrap. All share dtype and rows. b has one valid column and dst takes a's
 *  region; or a is the column, and dst takes b's.
 */
#define pto_trowexpandadd(dst, a, b)                                                               \
    PTO_ROW_EXPAND_("pto_trowexpandadd", ANY_, pto_map_arithmetic_, PTO_OP_ADD_, dst, a, b)

#endif
