#ifndef PTO_TROWSOFTMAX_H_
#define PTO_TROWSOFTMAX_H_

#include "core.h"
#include "ops/softmax.h"

/** pto_trowsoftmax(&dst, &a): take the softmax of each row, in one op.
 *
 *      dst[r][c] = e^(a[r][c] - m) / sum over k of e^(a[r][k] - m), where m is the row's largest
 *
 *  Floats. Both share dtype and valid region. A row that is all -infinity gives zeros, and one with
 *  NaN or +infinity gives NaN. It is not a PTO instruction.
 */
#define pto_trowsoftmax(dst, a)                                                                    \
    do {                                                                                           \
        PTO_ASSERT_UNARY_("pto_trowsoftmax", FLOAT_, dst, a);                                      \
        pto_plan_ pto_op_ = PTO_START_PLAN_("pto_trowsoftmax", dst);                               \
        PTO_RUN_PLAN_WITH_BARRIERS_(pto_op_,                                                       \
                                    pto_bind_first_(&pto_op_, &pto_op_.x, PTO_OPERAND_(a)),        \
                                    PTO_BY_FLOAT_(pto_softmax_, PTO_DTYPE_(dst), (&pto_op_)));     \
    } while (0)

#endif
