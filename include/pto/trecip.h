#ifndef PTO_TRECIP_H_
#define PTO_TRECIP_H_

#include "core.h"
#include "kernel/elementwise/family/divide.h"

/** pto_trecip(&dst, &a): take the reciprocal.
 *
 *      dst[r][c] = 1 / a[r][c]
 *
 *  Floats. Correctly rounded. For integers use pto_tdivs_rev. Both share dtype and valid region.
 */
#define pto_trecip(dst, a)                                                                         \
    do {                                                                                           \
        PTO_ASSERT_UNARY_("pto_trecip", FLOAT_, dst, a);                                           \
        PTO_MAP_("pto_trecip", (FLOAT_, pto_map_divide_, 0), dst,                                  \
                 PTO_LEAD_(y, a) && PTO_FIX_(x, PTO_SCALAR_(a, 1)));                               \
    } while (0)

#endif
