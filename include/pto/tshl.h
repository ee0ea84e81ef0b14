#ifndef PTO_TSHL_H_
#define PTO_TSHL_H_

#include "core.h"
#include "kernel/elementwise/family/bitwise.h"
#include "ops/elementwise.h"

/** pto_tshl(&dst, &a, &b): shift left, element by element.
 *
 *      dst[r][c] = a[r][c] << b[r][c]
 *
 *  Integers. A count that is negative, or the width or more, gives 0. All share dtype and valid
 *  region.
 */
#define pto_tshl(dst, a, b)                                                                        \
    PTO_BINARY_("pto_tshl", INTEGER_, pto_map_bitwise_, PTO_OP_SHL_, dst, a, b)

#endif
