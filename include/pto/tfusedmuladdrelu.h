#ifndef PTO_TFUSEDMULADDRELU_H_
#define PTO_TFUSEDMULADDRELU_H_

#include "core.h"
#include "kernel/elementwise/family/arithmetic.h"
#include "ops/elementwise.h"

/** pto_tfusedmuladdrelu(&dst, &a, &b): as pto_tfusedmuladd, and replace negative results by 0.
 *
 *      dst[r][c] = max(a[r][c] * dst[r][c] + b[r][c], 0)
 *
 *  Floats. The product may be left unrounded. All share dtype and valid region; dst is read, so it
 *  must have one.
 */
#define pto_tfusedmuladdrelu(dst, a, b)                                                            \
    PTO_UPDATE_("pto_tfusedmuladdrelu", FLOAT_, pto_map_arithmetic_, PTO_OP_FMA_RELU_, y, z, dst,  \
                a, b)

#endif
