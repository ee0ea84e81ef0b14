/* Elementwise ops: the forms of their calls.
 *
 * A family is a set of ops with one lane function, pto_<family>_formula_<type>_(op, x, y, z), and
 * the loop in map.inc stamped for it. `what` is (types, family, op). */
#ifndef PTO_OPS_ELEMENTWISE_H_
#define PTO_OPS_ELEMENTWISE_H_

#include "plan.h"

#define PTO_TYPES_OF_(types, family, op) types
#define PTO_LOOP_OF_(dst, types, family, op) PTO_BY_##types(family, PTO_DTYPE_(dst), (op, &pto_op_))
#define PTO_MAP_(op, what, dst, steps)                                                             \
    PTO_PLAN_AND_RUN_(op, dst, steps, PTO_MAP_LOOP_(dst, PTO_UNWRAP_ what))
#define PTO_MAP_LOOP_(...) PTO_LOOP_OF_(__VA_ARGS__)
#define PTO_UNWRAP_(...) __VA_ARGS__
#define PTO_CHECK_(check, op, what, ...) PTO_CHECK_AS_(check, op, PTO_TYPES_OF_ what, __VA_ARGS__)
#define PTO_CHECK_AS_(check, op, types, ...) check(op, types, __VA_ARGS__)

#define PTO_UNARY_(op, what, dst, a)                                                               \
    do {                                                                                           \
        PTO_CHECK_(PTO_ASSERT_UNARY_, op, what, dst, a);                                           \
        PTO_MAP_(op, what, dst, PTO_LEAD_(x, a));                                                  \
    } while (0)

#define PTO_BINARY_(op, what, dst, a, b)                                                           \
    do {                                                                                           \
        PTO_CHECK_(PTO_ASSERT_BINARY_, op, what, dst, a, b);                                       \
        PTO_MAP_(op, what, dst, PTO_LEAD_(x, a) && PTO_FOLLOW_(y, b));                             \
    } while (0)

#define PTO_TERNARY_(op, what, dst, a, b, c)                                                       \
    do {                                                                                           \
        PTO_CHECK_(PTO_ASSERT_BINARY_, op, what, dst, a, b);                                       \
        PTO_ASSERT_POINTER_(op, c);                                                                \
        PTO_ASSERT_SAME_DTYPE_(op, #dst " and " #c,                                                \
                               PTO_DTYPE_(dst) == PTO_DTYPE_(c) ||                                 \
                                   PTO_DTYPE_(a) == PTO_DTYPE_(c));                                \
        PTO_ASSERT_VECTOR1_(op, c);                                                                \
        PTO_ASSERT_SAME_SHAPE_(op, #dst " and " #c,                                                \
                               PTO_SHAPES_MATCH_(dst, c) || !PTO_SHAPES_MATCH_(dst, a));           \
        PTO_MAP_(op, what, dst, PTO_LEAD_(x, a) && PTO_FOLLOW_(y, b) && PTO_FOLLOW_(z, c));        \
    } while (0)

/* `tile` and `scalar` name the operands of the formula that a and s become. */
#define PTO_SCALAR_AS_(tile, scalar, op, what, dst, a, s)                                          \
    do {                                                                                           \
        PTO_CHECK_(PTO_ASSERT_UNARY_, op, what, dst, a);                                           \
        PTO_ASSERT_SCALAR_(op, a, s);                                                              \
        PTO_MAP_(op, what, dst, PTO_LEAD_(tile, a) && PTO_FIX_(scalar, PTO_SCALAR_(a, s)));        \
    } while (0)
#define PTO_WITH_SCALAR_(...) PTO_SCALAR_AS_(x, y, __VA_ARGS__)
#define PTO_SCALAR_FIRST_(...) PTO_SCALAR_AS_(y, x, __VA_ARGS__)

#define PTO_SCALAR_BETWEEN_(op, what, dst, a, s, b)                                                \
    do {                                                                                           \
        PTO_CHECK_(PTO_ASSERT_BINARY_, op, what, dst, a, b);                                       \
        PTO_ASSERT_SCALAR_(op, a, s);                                                              \
        PTO_MAP_(op, what, dst,                                                                    \
                 PTO_LEAD_(x, a) && PTO_FIX_(y, PTO_SCALAR_(a, s)) && PTO_FOLLOW_(z, b));          \
    } while (0)

/* The destination is a source too: `kept` is its place in the formula, and `other` is b's. */
#define PTO_UPDATE_(kept, other, op, what, dst, a, b)                                              \
    do {                                                                                           \
        PTO_CHECK_(PTO_ASSERT_BINARY_, op, what, dst, a, b);                                       \
        PTO_MAP_(op, what, dst, PTO_LEAD_(x, a) && PTO_FOLLOW_(other, b) && PTO_KEEP_(kept));      \
    } while (0)
#define PTO_KEEP_(slot) pto_bind_same_shape_(&pto_op_, &pto_op_.slot, pto_op_.dst)

/* In map.inc, for the family whose functions start with PTO_FAMILY_. */
#define pto_family_(part) PTO_PASTE_(PTO_PASTE_(PTO_FAMILY_, part), PTO_DT_)
#define pto_formula_                                                                               \
    PTO_PASTE_(PTO_PASTE_(PTO_FAMILY_, formula_), PTO_PASTE_(PTO_COMPUTE_OF_, PTO_DT_))
#define PTO_EVALUATE_(fetch)                                                                       \
    pto_formula_(op, fetch(&job->x, held[0], row, col, count),                                     \
                 fetch(&job->y, held[1], row, col, count),                                         \
                 fetch(&job->z, held[2], row, col, count))

#if !PTO_ONE_LANE_
#define pto_fetch_lower_(...) pto_fetch_bf16_pairs_(false, __VA_ARGS__)
#define pto_fetch_upper_(...) pto_fetch_bf16_pairs_(true, __VA_ARGS__)

PTO_INLINE_ pto_reg_f32_ pto_fetch_bf16_pairs_(bool upper, const pto_source_ *s, pto_reg_f32_ held,
                                               ptrdiff_t row, ptrdiff_t col, ptrdiff_t count)
{
    return s->form == PTO_PER_ELEMENT_
               ? pto_load_bf16_pairs_(upper, s->data + (row * s->row_stride_bytes + col * 2), count)
               : held;
}
#endif

#define PTO_BODY_ "../../kernel/elementwise/sources.inc"
#include "../core/instantiate/each_dtype.h"

#endif
