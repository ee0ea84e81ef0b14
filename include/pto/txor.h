#ifndef PTO_TXOR_H_
#define PTO_TXOR_H_

#include "core.h"
#include "kernel/elementwise/family/bitwise.h"
#include "ops/elementwise.h"

/** pto_txor(&dst, &a, &b): take the bitwise exclusive or, element by element.
 *
 *      dst[r][c] = a[r][c] ^ b[r][c]
 *
 *  Integers. All share dtype and valid region.
 */
#define pto_txor(dst, a, b)                                                                        \
    PTO_BINARY_("pto_txor", INTEGER_, pto_map_bitwise_, PTO_OP_XOR_, dst, a, b)

#endif
