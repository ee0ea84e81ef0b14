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
        PTO_ASSERT_WRITABLE_("pto_taxpy", dst);                                                    \
        PTO_ASSERT_POINTER_("pto_taxpy", a);                                                       \
        PTO_ASSERT_SAME_OR_WIDER_("pto_taxpy", dst, a);                                            \
        PTO_ASSERT_FLOAT_("pto_taxpy", dst, a);                                                    \
        PTO_ASSERT_VECTOR2_("pto_taxpy", dst, a);                                                  \
        PTO_ASSERT_SAME_SHAPE2_("pto_taxpy", dst, a);                                              \
        PTO_ASSERT_SCALAR_("pto_taxpy", a, s);                                                     \
        PTO_MAP_("pto_taxpy", (FLOAT_, pto_map_arithmetic_, PTO_OP_FMA_), dst,                     \
                 pto_bind_first_as_(&pto_op_, PTO_OPERAND_(a), (int)PTO_DTYPE_(a)) &&              \
                     PTO_FIX_(y, PTO_SCALAR_(a, s)) && PTO_KEEP_(z));                              \
    } while (0)

#endif
