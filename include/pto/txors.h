#ifndef PTO_TXORS_H_
#define PTO_TXORS_H_

#include "core.h"
#include "kernel/elementwise/family/bitwise.h"
#include "ops/elementwise.h"

/** pto_txors(&dst, &a, s): as pto_txor, with a scalar.
 *
 *      dst[r][c] = a[r][c] ^ s
 *
 *  Integers. Both share dtype and valid region.
 */
#define pto_txors(dst, a, s)                                                                       \
    PTO_WITH_SCALAR_("pto_txors", INTEGER_, pto_map_bitwise_, PTO_OP_XOR_, dst, a, s)

#endif
