#ifndef PTO_TAND_H_
#define PTO_TAND_H_

#include "core.h"
#include "kernel/elementwise/family/bitwise.h"
#include "ops/elementwise.h"

/** pto_tand(&dst, &a, &b): take the bitwise and, element by element.
 *
 *      dst[r][c] = a[r][c] & b[r][c]
 *
 *  Integers. All share dtype and valid region.
 */
#define pto_tand(dst, a, b)                                                                        \
    PTO_BINARY_("pto_tand", INTEGER_, pto_map_bitwise_, PTO_OP_AND_, dst, a, b)

#endif
