#ifndef PTO_TAXPY_H_
#define PTO_TAXPY_H_

#include "core.h"
#include "kernel/elementwise/family/arithmetic.h"

/** pto_taxpy(&dst, &a, s): add a multiple of a to dst.
 *
 *      dst[r][c] = a[r][c] * s + dst[r][c]
 *
 *  Floats. The product may be left unrounded. Both share dtype, or dst is f32 and a is f16 or bf16.
 *  They share a valid region; dst is read, so it must have one.
 */
#define pto_taxpy(dst, a, s)                                                                       \
    do {                                                                                           \
        PTO_WRITABLE_("pto_taxpy", dst);                                                           \
        PTO_ADDRESS_("pto_taxpy", a);                                                              \
        PTO_SAME_OR_WIDER_("pto_taxpy", dst, a);                                                   \
        PTO_FLOATS_ONLY_("pto_taxpy", dst, a);                                                     \
        PTO_VECTOR2_("pto_taxpy", dst, a);                                                         \
        PTO_SAME_SHAPE2_("pto_taxpy", dst, a);                                                     \
        PTO_SUITS_("pto_taxpy", a, s);                                                             \
        PTO_MAP_("pto_taxpy", (PTO_FLOATS_, pto_arithmetic_, PTO_FMA_), dst,                       \
                 pto_lead_as_(&pto_op_, PTO_OPERAND_(a), (int)PTO_DTYPE_(a)) &&                    \
                     PTO_FIX_(y, PTO_SCALAR_(a, s)) && PTO_KEEP_(z));                              \
    } while (0)

#endif
