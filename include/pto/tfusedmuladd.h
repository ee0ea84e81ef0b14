#ifndef PTO_TFUSEDMULADD_H_
#define PTO_TFUSEDMULADD_H_

#include "core.h"
#include "kernel/elementwise/family/arithmetic.h"
#include "ops/elementwise.h"

/** pto_tfusedmuladd(&dst, &a, &b): scale dst, and add to it.
 *
 *      dst[r][c] = a[r][c] * dst[r][c] + b[r][c]
 *
 *  Floats. The product may be left unrounded. All share dtype and valid region; dst is read, so it
 *  must have one.
 */
#define pto_tfusedmuladd(dst, a, b)                                                                \
    PTO_UPDATE_("pto_tfusedmuladd", FLOAT_, pto_map_arithmetic_, PTO_OP_FMA_, y, z, dst, a, b)

#endif
