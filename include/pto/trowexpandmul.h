#ifndef PTO_TROWEXPANDMUL_H_
#define PTO_TROWEXPANDMUL_H_

#include "core.h"
#include "kernel/elementwise/family/arithmetic.h"
#include "ops/broadcast.h"

/** pto_trowexpandmul(&dst, &a, &b): multiply, with one value for each row.
 *
 *      dst[r][c] = a[r][c] * b[r][0]
 *
 *  Any dtype. Integers wrap. All share dtype and rows. b has one valid column and dst takes a's
 *  region; or a is the column, and dst takes b's.
 */
#define pto_trowexpandmul(dst, a, b)                                                               \
    PTO_ROW_EXPAND_("pto_trowexpandmul", ANY_, pto_map_arithmetic_, PTO_OP_MUL_, dst, a, b)

#endif
