#ifndef PTO_TEXP_H_
#define PTO_TEXP_H_

#include "core.h"
#include "kernel/elementwise/family/exp.h"
#include "ops/elementwise.h"

/** pto_texp(&dst, &a): exponentiate.
 *
 *      dst[r][c] = e^a[r][c]
 *
 *  Floats. Within 2 ULP. Both share dtype and valid region.
 */
#define pto_texp(dst, a) PTO_UNARY_("pto_texp", FLOAT_, pto_map_exp_, 0, dst, a)

#endif
