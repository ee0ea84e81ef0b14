#ifndef PTO_TADD_H_
#define PTO_TADD_H_

#include "core.h"
#include "kernel/elementwise/family/arithmetic.h"
#include "ops/elementwise.h"

/** pto_tadd(&dst, &a, &b): add, element by element.
 *
 *      dst[r][c] = a[r][c] + b[r][c]
 *
 *  Any dtype. Integers wrap. All share dtype and valid region.
 */
#define pto_tadd(dst, a, b)                                                                        \
    PTO_BINARY_("pto_tadd", ANY_, pto_map_arithmetic_, PTO_OP_ADD_, dst, a, b)

#endif
