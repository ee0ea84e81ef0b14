#ifndef PTO_TSHRS_H_
#define PTO_TSHRS_H_

#include "core.h"
#include "kernel/elementwise/family/bitwise.h"
#include "ops/elementwise.h"

/** pto_tshrs(&dst, &a, s): as pto_tshr, with a scalar.
 *
 *      dst[r][c] = a[r][c] >> s
 *
 *  Integers. Signed shifts are arithmetic. A count that is negative, or the width or more, gives 0,
 *  or -1 for a negative element. Both share dtype and valid region.
 */
#define pto_tshrs(dst, a, s)                                                                       \
    PTO_WITH_SCALAR_("pto_tshrs", INTEGER_, pto_map_bitwise_, PTO_OP_SHR_, dst, a, s)

#endif
