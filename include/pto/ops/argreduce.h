/* Arg-reductions: the extreme is found first, and then the first place that has it. */
#ifndef PTO_OPS_ARGREDUCE_H_
#define PTO_OPS_ARGREDUCE_H_

#include "reduce.h"

#define PTO_LOCATE_(op, axis, fold, x, a)                                                          \
    do {                                                                                           \
        PTO_TAKES_INDICES_(op, x);                                                                 \
        PTO_ADDRESS_(op, a);                                                                       \
        PTO_VECTOR1_(op, a);                                                                       \
        PTO_REDUCES_(op, axis, x, a);                                                              \
        pto_operand_ pto_places_ = PTO_OPERAND_(x), pto_src_ = PTO_OPERAND_(a);                    \
        const pto_results_ pto_nowhere_ = {0, 0, 0};                                               \
        PTO_RUN_(pto_finish_(&pto_places_,                                                         \
                             pto_check_reduction_(PTO_SITE_(op), fold, PTO_PER_ROW_IS_##axis,      \
                                                  &pto_places_, &pto_src_) &&                      \
                                 PTO_BY_DTYPE_(pto_locate_in_##axis, PTO_DTYPE_(a),                \
                                               (fold, pto_nowhere_, pto_places_, pto_src_))));     \
    } while (0)

#define PTO_LOCATE_VALUE_(op, axis, fold, dst, x, a)                                               \
    do {                                                                                           \
        PTO_TAKES_VALUES_(op, axis, dst, a);                                                       \
        PTO_TAKES_INDICES_(op, x);                                                                 \
        PTO_REDUCES_(op, axis, x, a);                                                              \
        pto_operand_ pto_dst_ = PTO_OPERAND_(dst), pto_places_ = PTO_OPERAND_(x),                  \
                     pto_src_ = PTO_OPERAND_(a);                                                   \
        PTO_RUN_(pto_finish_(                                                                      \
            &pto_dst_,                                                                             \
            pto_finish_(                                                                           \
                &pto_places_,                                                                      \
                pto_check_location_(PTO_SITE_(op), PTO_PER_ROW_IS_##axis, &pto_dst_, &pto_places_, \
                                    &pto_src_) &&                                                  \
                    PTO_BY_DTYPE_(pto_locate_in_##axis, PTO_DTYPE_(a),                             \
                                  (fold, pto_results_in_(&pto_dst_, PTO_PER_ROW_IS_##axis),        \
                                   pto_places_, pto_src_)))));                                     \
    } while (0)

PTO_INLINE_ bool pto_check_location_(pto_site_ site, bool per_row, pto_operand_ *dst,
                                     pto_operand_ *x, pto_operand_ *src)
{
    return pto_check_reduction_(site, PTO_MAX_OF_, per_row, x, src) &&
           pto_check_reduction_(site, PTO_MAX_OF_, per_row, dst, src) &&
           pto_check_apart_(site, dst, x);
}

PTO_QUIET_BEGIN_
#define PTO_BODY_ "../../kernel/index/argreduce.inc"
#include "../core/instantiate/each_dtype.h"
PTO_QUIET_END_

#endif
