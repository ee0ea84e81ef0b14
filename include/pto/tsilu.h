#ifndef PTO_TSILU_H_
#define PTO_TSILU_H_

#include "core.h"
#include "kernel/elementwise/family/silu.h"
#include "ops/elementwise.h"

/** pto_tsilu(&dst, &a): apply SiLU, also called swish.
 *
 *      dst[r][c] = x / (1 + e^-x), where x = a[r][c]
 *
 *  Floats. Within 4 ULP. -infinity gives -0. Both share dtype and valid region.
 */
#define pto_tsilu(dst, a) PTO_UNARY_("pto_tsilu", FLOAT_, pto_map_silu_, 0, dst, a)

#endif
