#ifndef PTO_TROWEXPANDDIV_H_
#define PTO_TROWEXPANDDIV_H_

#include "core.h"
#include "kernel/elementwise/family/divide.h"
#include "ops/broadcast.h"

/** pto_trowexpanddiv(&dst, &a, &b): divide, with one value for each row.
 *
 *      dst[r][c] = a[r][c] / b[r][0]
 *
 *  Any dtype. Floats are correctly rounded. Integers truncate; x / 0 is 0, and MIN / -1 is MIN. All
 *  share dtype and rows. b has one valid column and dst takes a's region; or a is the column, and
 *  dst takes b's.
 */
#define pto_trowexpanddiv(dst, a, b)                                                               \
    PTO_ROW_EXPAND_("pto_trowexpanddiv", ANY_, pto_map_divide_, 0, dst, a, b)

#endif
