#ifndef PTO_TMULADDDST_H_
#define PTO_TMULADDDST_H_

#include "core.h"
#include "kernel/elementwise/family/arithmetic.h"
#include "ops/elementwise.h"

/** pto_tmuladddst(&dst, &a, &b): add a product to dst.
 *
 *      dst[r][c] = a[r][c] * b[r][c] + dst[r][c]
 *
 *  Floats. The product may be left unrounded. All share dtype and valid region; dst is read, so it
 *  must have one.
 */
#define pto_tmuladddst(dst, a, b)                                                                  \
    PTO_UPDATE_("pto_tmuladddst", FLOAT_, pto_map_arithmetic_, PTO_OP_FMA_, z, y, dst, a, b)

#endif
