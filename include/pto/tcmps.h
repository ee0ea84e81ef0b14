#ifndef PTO_TCMPS_H_
#define PTO_TCMPS_H_

#include "core.h"
#include "ops/compare.h"

/** pto_tcmps(&m, &a, s, mode): compare a tile with a scalar into a mask.
 *
 *      bit c % 8 of m[r][c / 8] = a[r][c] mode s
 *
 *  Any dtype. mode is PTO_EQ, PTO_NE, PTO_LT, PTO_LE, PTO_GT or PTO_GE; NaN is true only for
 *  PTO_NE. m is u8, and takes the region rows x (columns + 7) / 8, with 0 in the spare bits. It may
 *  not overlap a source. For f16 and bf16, s stays an f32, so no element equals 0.1.
 */
#define pto_tcmps(m, a, s, mode)                                                                   \
    do {                                                                                           \
        PTO_ASSERT_SCALAR_("pto_tcmps", a, s);                                                     \
        PTO_ASSERT_VECTOR1_("pto_tcmps", a);                                                       \
        PTO_COMPARE_("pto_tcmps", m, a, mode, pto_compare_with_scalar_, PTO_SCALAR_(a, s));        \
    } while (0)

#endif
