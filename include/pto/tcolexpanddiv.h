#ifndef PTO_TCOLEXPANDDIV_H_
#define PTO_TCOLEXPANDDIV_H_

#include "core.h"
#include "kernel/elementwise/family/divide.h"
#include "ops/broadcast.h"

/** pto_tcolexpanddiv(&dst, &a, &b): divide, with one value for each column.
 *
 *      dst[r][c] = a[r][c] / b[0][c]
 *
 *  Any dtype. Floats are correctly rounded. Integers truncate; x / 0 is 0, and MIN / -1 is MIN. All
 *  share dtype and columns, and dst takes a's region. If only a has a capacity of one row, a is the
 *  row and dst takes b's.
 */
#define pto_tcolexpanddiv(dst, a, b)                                                               \
    PTO_COL_EXPAND_("pto_tcolexpanddiv", ANY_, pto_map_divide_, 0, dst, a, b)

#endif
