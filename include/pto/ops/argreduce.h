/* Argmax and argmin: their checks and dispatch. */
#ifndef PTO_OPS_ARGREDUCE_H_
#define PTO_OPS_ARGREDUCE_H_

#include "indices.h"
#include "reduce.h"
#include PTO_ARGREDUCE_KERNELS_

#define PTO_ARGREDUCE_(op, axis, fold, x, a)                                                       \
    do {                                                                                           \
        PTO_ASSERT_INDEX_RESULT_(op, x);                                                           \
        PTO_ASSERT_POINTER_(op, a);                                                                \
        PTO_ASSERT_ARITHMETIC_(op, a);                                                             \
        PTO_ASSERT_VECTOR1_(op, a);                                                                \
        PTO_ASSERT_REDUCED_SHAPE_(op, axis, x, a);                                                 \
        pto_operand_ pto_indices_ = PTO_OPERAND_(x), pto_src_ = PTO_OPERAND_(a);                   \
        const pto_results_ pto_nowhere_ = {0, 0, 0};                                               \
        PTO_RUN_(pto_finish_(                                                                      \
            &pto_indices_,                                                                         \
            PTO_CHECK_THEN_(pto_check_reduction_(PTO_SITE_(op), fold, PTO_PER_ROW_IS_##axis,       \
                                                 &pto_indices_, &pto_src_),                        \
                            pto_src_,                                                              \
                            PTO_BY_DTYPE_(pto_argreduce_##axis, PTO_DTYPE_(a),                     \
                                          (fold, pto_nowhere_, pto_indices_, pto_src_)))));        \
    } while (0)

#define PTO_ARGREDUCE_VALUE_(op, axis, fold, dst, x, a)                                            \
    do {                                                                                           \
        PTO_ASSERT_REDUCTION_(op, axis, dst, a);                                                   \
        PTO_ASSERT_NO_FRAGMENT_(op, #dst " and " #a, PTO_KIND_(dst) | PTO_KIND_(a));               \
        PTO_ASSERT_INDEX_RESULT_(op, x);                                                           \
        PTO_ASSERT_REDUCED_SHAPE_(op, axis, x, a);                                                 \
        pto_operand_ pto_dst_ = PTO_OPERAND_(dst), pto_indices_ = PTO_OPERAND_(x),                 \
                     pto_src_ = PTO_OPERAND_(a);                                                   \
        PTO_RUN_(pto_finish_(                                                                      \
            &pto_dst_,                                                                             \
            pto_finish_(                                                                           \
                &pto_indices_,                                                                     \
                PTO_CHECK_THEN_(                                                                   \
                    pto_check_argreduce_(PTO_SITE_(op), PTO_PER_ROW_IS_##axis, &pto_dst_,          \
                                         &pto_indices_, &pto_src_),                                \
                    pto_src_,                                                                      \
                    PTO_BY_DTYPE_(pto_argreduce_##axis, PTO_DTYPE_(a),                             \
                                  (fold, pto_results_in_(&pto_dst_, PTO_PER_ROW_IS_##axis),        \
                                   pto_indices_, pto_src_))))));                                   \
    } while (0)

PTO_INLINE_ bool pto_check_argreduce_(pto_site_ site, bool per_row, pto_operand_ *dst,
                                      pto_operand_ *x, pto_operand_ *src)
{
    return pto_check_reduction_(site, PTO_MAX_OF_, per_row, x, src) &&
           pto_check_reduction_(site, PTO_MAX_OF_, per_row, dst, src) &&
           pto_check_disjoint_(site, dst, x);
}

#endif
