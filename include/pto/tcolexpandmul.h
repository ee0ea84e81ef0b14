#ifndef PTO_TCOLEXPANDMUL_H_
#define PTO_TCOLEXPANDMUL_H_

#include "core.h"
#include "kernel/elementwise/family/arithmetic.h"
#include "ops/broadcast.h"

/** pto_tcolexpandmul(&dst, &a, &b): multiply, with one value for each column.
 *
 *      dst[r][c] = a[r][c] * b[0][c]
 *
 *  Any dtype. Integers wrap. All share dtype and columns, and dst takes a's region. If only a has a
 *  capacity of one row, a is the row and dst takes b's.
 */
#define pto_tcolexpandmul(dst, a, b)                                                               \
    PTO_COL_EXPAND_("pto_tcolexpandmul", ANY_, pto_map_arithmetic_, PTO_OP_MUL_, dst, a, b)

#endif
