#ifndef PTO_TORS_H_
#define PTO_TORS_H_

#include "core.h"
#include "kernel/elementwise/family/bitwise.h"
#include "ops/elementwise.h"

/** pto_tors(&dst, &a, s): as pto_tor, with a scalar.
 *
 *      dst[r][c] = a[r][c] | s
 *
 *  Integers. Both share dtype and valid region.
 */
#define pto_tors(dst, a, s)                                                                        \
    PTO_WITH_SCALAR_("pto_tors", INTEGER_, pto_map_bitwise_, PTO_OP_OR_, dst, a, s)

#endif
