#ifndef PTO_TANDS_H_
#define PTO_TANDS_H_

#include "core.h"
#include "kernel/elementwise/family/bitwise.h"
#include "ops/elementwise.h"

/** pto_tands(&dst, &a, s): as pto_tand, with a scalar.
 *
 *      dst[r][c] = a[r][c] & s
 *
 *  Integers. Both share dtype and valid region.
 */
#define pto_tands(dst, a, s)                                                                       \
    PTO_WITH_SCALAR_("pto_tands", INTEGER_, pto_map_bitwise_, PTO_OP_AND_, dst, a, s)

#endif
