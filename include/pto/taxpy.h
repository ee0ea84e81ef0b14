#ifndef PTO_TAXPY_H_
#define PTO_TAXPY_H_

#include "core.h"
#include "kernel/elementwise/family/arithmetic.h"
#include "ops/elementwise.h"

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
        PTO_ASSERT_VECTOR_OR_FRAGMENT2_("pto_taxpy", dst, a);                                      \
        PTO_ASSERT_SAME_SHAPE2_("pto_taxpy", dst, a);                                              \
        PTO_ASSERT_SCALAR_("pto_taxpy", a, s);                                                     \
        pto_plan_ pto_op_ = PTO_START_PLAN_("pto_taxpy", dst);                                     \
        PTO_RUN_PLAN_(                                                                             \
            pto_op_,                                                                               \
            pto_bind_first_as_(&pto_op_, PTO_OPERAND_(a), (int)PTO_DTYPE_(a)) &&                   \
                pto_bind_scalar_(&pto_op_, &pto_op_.y, PTO_SCALAR_(a, s)) &&                       \
                pto_bind_result_(&pto_op_, &pto_op_.z),                                            \
            PTO_BY_FLOAT_(pto_map_arithmetic_, PTO_DTYPE_(dst), (PTO_OP_FMA_, &pto_op_)));         \
    } while (0)

#endif
