/* The forms of elementwise ops. Each makes the static checks, binds its arguments to the formula's
 * x, y and z, and calls the family's loop for the dtype.
 *
 *   name    the op's name, for messages
 *   types   ANY_, FLOAT_ or INTEGER_
 *   family  the PTO_FAMILY_ of a header in kernel/elementwise/family
 *   op      which of that family's ops it is, or 0 if there is only one
 */
#ifndef PTO_OPS_ELEMENTWISE_H_
#define PTO_OPS_ELEMENTWISE_H_

#include "plan.h"

#define PTO_UNARY_(name, types, family, op, result, a)                                             \
    do {                                                                                           \
        PTO_ASSERT_POINTWISE1_(name, types, result, a);                                            \
        pto_plan_ pto_op_ = PTO_START_PLAN_(name, result);                                         \
        PTO_RUN_PLAN_(pto_op_, pto_bind_first_(&pto_op_, &pto_op_.x, PTO_OPERAND_(a)),             \
                      PTO_BY_##types(family, PTO_DTYPE_(result), (op, &pto_op_)));                 \
    } while (0)

#define PTO_BINARY_(name, types, family, op, result, a, b)                                         \
    do {                                                                                           \
        PTO_ASSERT_POINTWISE2_(name, types, result, a, b);                                         \
        pto_plan_ pto_op_ = PTO_START_PLAN_(name, result);                                         \
        PTO_RUN_PLAN_(pto_op_,                                                                     \
                      pto_bind_first_(&pto_op_, &pto_op_.x, PTO_OPERAND_(a)) &&                    \
                          pto_bind_same_shape_(&pto_op_, &pto_op_.y, PTO_OPERAND_(b)),             \
                      PTO_BY_##types(family, PTO_DTYPE_(result), (op, &pto_op_)));                 \
    } while (0)

#define PTO_TERNARY_(name, types, family, op, result, a, b, c)                                     \
    do {                                                                                           \
        PTO_ASSERT_POINTWISE2_(name, types, result, a, b);                                         \
        PTO_ASSERT_POINTER_(name, c);                                                              \
        PTO_ASSERT_SAME_DTYPE_(name, #result " and " #c,                                           \
                               PTO_DTYPE_(result) == PTO_DTYPE_(c) ||                              \
                                   PTO_DTYPE_(a) == PTO_DTYPE_(c));                                \
        PTO_ASSERT_VECTOR_OR_FRAGMENT1_(name, c);                                                  \
        PTO_ASSERT_SAME_SHAPE_(name, #result " and " #c,                                           \
                               PTO_SHAPES_MATCH_(result, c) || !PTO_SHAPES_MATCH_(result, a));     \
        pto_plan_ pto_op_ = PTO_START_PLAN_(name, result);                                         \
        PTO_RUN_PLAN_(pto_op_,                                                                     \
                      pto_bind_first_(&pto_op_, &pto_op_.x, PTO_OPERAND_(a)) &&                    \
                          pto_bind_same_shape_(&pto_op_, &pto_op_.y, PTO_OPERAND_(b)) &&           \
                          pto_bind_same_shape_(&pto_op_, &pto_op_.z, PTO_OPERAND_(c)),             \
                      PTO_BY_##types(family, PTO_DTYPE_(result), (op, &pto_op_)));                 \
    } while (0)

#define PTO_WITH_SCALAR_(name, types, family, op, result, a, s)                                    \
    do {                                                                                           \
        PTO_ASSERT_POINTWISE1_(name, types, result, a);                                            \
        PTO_ASSERT_SCALAR_(name, a, s);                                                            \
        pto_plan_ pto_op_ = PTO_START_PLAN_(name, result);                                         \
        PTO_RUN_PLAN_(pto_op_,                                                                     \
                      pto_bind_first_(&pto_op_, &pto_op_.x, PTO_OPERAND_(a)) &&                    \
                          pto_bind_scalar_(&pto_op_, &pto_op_.y, PTO_SCALAR_(a, s)),               \
                      PTO_BY_##types(family, PTO_DTYPE_(result), (op, &pto_op_)));                 \
    } while (0)

#define PTO_SCALAR_FIRST_(name, types, family, op, result, a, s)                                   \
    do {                                                                                           \
        PTO_ASSERT_POINTWISE1_(name, types, result, a);                                            \
        PTO_ASSERT_SCALAR_(name, a, s);                                                            \
        pto_plan_ pto_op_ = PTO_START_PLAN_(name, result);                                         \
        PTO_RUN_PLAN_(pto_op_,                                                                     \
                      pto_bind_first_(&pto_op_, &pto_op_.y, PTO_OPERAND_(a)) &&                    \
                          pto_bind_scalar_(&pto_op_, &pto_op_.x, PTO_SCALAR_(a, s)),               \
                      PTO_BY_##types(family, PTO_DTYPE_(result), (op, &pto_op_)));                 \
    } while (0)

#define PTO_SCALAR_BETWEEN_(name, types, family, op, result, a, s, b)                              \
    do {                                                                                           \
        PTO_ASSERT_POINTWISE2_(name, types, result, a, b);                                         \
        PTO_ASSERT_SCALAR_(name, a, s);                                                            \
        pto_plan_ pto_op_ = PTO_START_PLAN_(name, result);                                         \
        PTO_RUN_PLAN_(pto_op_,                                                                     \
                      pto_bind_first_(&pto_op_, &pto_op_.x, PTO_OPERAND_(a)) &&                    \
                          pto_bind_scalar_(&pto_op_, &pto_op_.y, PTO_SCALAR_(a, s)) &&             \
                          pto_bind_same_shape_(&pto_op_, &pto_op_.z, PTO_OPERAND_(b)),             \
                      PTO_BY_##types(family, PTO_DTYPE_(result), (op, &pto_op_)));                 \
    } while (0)

/* The result is a source too. The slots say which of y and z it and b are. */
#define PTO_UPDATE_(name, types, family, op, result_slot, b_slot, result, a, b)                    \
    do {                                                                                           \
        PTO_ASSERT_POINTWISE2_(name, types, result, a, b);                                         \
        pto_plan_ pto_op_ = PTO_START_PLAN_(name, result);                                         \
        PTO_RUN_PLAN_(pto_op_,                                                                     \
                      pto_bind_first_(&pto_op_, &pto_op_.x, PTO_OPERAND_(a)) &&                    \
                          pto_bind_same_shape_(&pto_op_, &pto_op_.b_slot, PTO_OPERAND_(b)) &&      \
                          pto_bind_result_(&pto_op_, &pto_op_.result_slot),                        \
                      PTO_BY_##types(family, PTO_DTYPE_(result), (op, &pto_op_)));                 \
    } while (0)

#endif
