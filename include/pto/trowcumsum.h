#ifndef PTO_TROWCUMSUM_H_
#define PTO_TROWCUMSUM_H_

#include "core.h"
#include "kernel/cumsum.h"
#include "ops/plan.h"

/** pto_trowcumsum(&dst, &a): take the running sum of each row.
 *
 *      dst[r][c] = sum over k <= c of a[r][k]
 *
 *  Floats. Both share dtype and valid region. f16 and bf16 are summed in f32. The error does not
 *  grow with the width. The order is open, so a result may be a rounding below the one before it
 *  even if no element is negative. It is not a PTO instruction.
 */
#define pto_trowcumsum(dst, a)                                                                     \
    do {                                                                                           \
        PTO_ASSERT_UNARY_("pto_trowcumsum", FLOAT_, dst, a);                                       \
        pto_plan_ pto_op_ = PTO_START_PLAN_("pto_trowcumsum", dst);                                \
        PTO_RUN_PLAN_(pto_op_, pto_bind_first_(&pto_op_, &pto_op_.x, PTO_OPERAND_(a)),             \
                      PTO_BY_FLOAT_(pto_cumsum_, PTO_DTYPE_(dst), (&pto_op_)));                    \
    } while (0)

#endif
