#ifndef PTO_TSHLS_H_
#define PTO_TSHLS_H_

#include "core.h"
#include "kernel/elementwise/family/bitwise.h"
#include "ops/elementwise.h"

/** pto_tshls(&dst, &a, s): as pto_tshl, with a scalar.
 *
 *      dst[r][c] = a[r][c] << s
 *
 *  Integers. A count that is negative, or the width or more, gives 0. Both share dtype and valid
 *  region.
 */
#define pto_tshls(dst, a, s)                                                                       \
    PTO_WITH_SCALAR_("pto_tshls", INTEGER_, pto_map_bitwise_, PTO_OP_SHL_, dst, a, s)

#endif
