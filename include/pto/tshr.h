#ifndef PTO_TSHR_H_
#define PTO_TSHR_H_

#include "core.h"
#include "kernel/elementwise/family/bitwise.h"
#include "ops/elementwise.h"

/** pto_tshr(&dst, &a, &b): shift right, element by element.
 *
 *      dst[r][c] = a[r][c] >> b[r][c]
 *
 *  Integers. Signed shifts are arithmetic. A count that is negative, or the width or more, gives 0,
 *  or -1 for a negative element. All share dtype and valid region.
 */
#define pto_tshr(dst, a, b)                                                                        \
    PTO_BINARY_("pto_tshr", INTEGER_, pto_map_bitwise_, PTO_OP_SHR_, dst, a, b)

#endif
