#ifndef PTO_TCMP_H_
#define PTO_TCMP_H_

#include "core.h"
#include "ops/compare.h"

/** pto_tcmp(&m, &a, &b, mode): compare two tiles into a mask.
 *
 *      bit c % 8 of m[r][c / 8] = a[r][c] mode b[r][c]
 *
 *  Any dtype. mode is PTO_EQ, PTO_NE, PTO_LT, PTO_LE, PTO_GT or PTO_GE; NaN is true only for
 *  PTO_NE. m is u8, and takes the region rows x (columns + 7) / 8, with 0 in the spare bits. It may
 *  not overlap a source. a and b share dtype and valid region.
 */
#define pto_tcmp(m, a, b, mode)                                                                    \
    do {                                                                                           \
        PTO_ASSERT_POINTER_("pto_tcmp", b);                                                        \
        PTO_ASSERT_SAME_DTYPE2_("pto_tcmp", a, b);                                                 \
        PTO_ASSERT_VECTOR2_("pto_tcmp", a, b);                                                     \
        PTO_ASSERT_SAME_SHAPE2_("pto_tcmp", a, b);                                                 \
        PTO_COMPARE_("pto_tcmp", m, a, mode, pto_compare_with_, PTO_OPERAND_(b));                  \
    } while (0)

#endif
