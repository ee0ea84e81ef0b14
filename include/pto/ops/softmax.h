/* pto_trowsoftmax has the checks of an elementwise op, and a loop for each back end. */
#ifndef PTO_OPS_SOFTMAX_H_
#define PTO_OPS_SOFTMAX_H_

#include "../core/tuning.h"
#include "plan.h"
#include PTO_SOFTMAX_KERNELS_

#define PTO_SOFTMAX_(op, variant, dst, a)                                                          \
    do {                                                                                           \
        PTO_ASSERT_UNARY_(op, FLOAT_, dst, a);                                                     \
        const int pto_how_ = variant;                                                              \
        pto_plan_ pto_op_ = PTO_START_PLAN_(op, dst);                                              \
        PTO_RUN_PLAN_WITH_BARRIERS_(                                                               \
            pto_op_,                                                                               \
            pto_check_variant_(pto_op_.site, pto_how_, PTO_TROWSOFTMAX_DEFAULT,                    \
                               PTO_TROWSOFTMAX_END_) &&                                            \
                pto_bind_first_(&pto_op_, &pto_op_.x, PTO_OPERAND_(a)),                            \
            PTO_BY_FLOAT_(pto_softmax_, PTO_DTYPE_(dst), (pto_how_, &pto_op_)));                   \
    } while (0)

#endif
