#ifndef PTO_TSIGMOID_H_
#define PTO_TSIGMOID_H_

#include "core.h"
#include "kernel/elementwise/family/sigmoid.h"
#include "ops/elementwise.h"

/** pto_tsigmoid(&dst, &a): apply the logistic function.
 *
 *      dst[r][c] = 1 / (1 + e^-a[r][c])
 *
 *  Floats. Within 4 ULP. Both share dtype and valid region.
 */
#define pto_tsigmoid(dst, a) PTO_UNARY_("pto_tsigmoid", FLOAT_, pto_map_sigmoid_, 0, dst, a)

#endif
