/* pto_tpairreducesum: its checks and dispatch. */
#ifndef PTO_OPS_PAIR_SUM_H_
#define PTO_OPS_PAIR_SUM_H_

#include "../kernel/index/pair_sum.h"
#include "plan.h"

#define PTO_TPAIRREDUCESUM_(op, dst, a)                                                            \
    do {                                                                                           \
        PTO_ASSERT_UNARY_(op, FLOAT_, dst, a);                                                     \
        pto_operand_ pto_dst_ = PTO_OPERAND_(dst), pto_src_ = PTO_OPERAND_(a);                     \
        PTO_RUN_(pto_finish_(                                                                      \
            &pto_dst_, pto_check_pair_sum_(PTO_SITE_(op), &pto_dst_, &pto_src_) &&                 \
                           PTO_BY_FLOAT_(pto_sum_pairs_, PTO_DTYPE_(a), (&pto_dst_, &pto_src_)))); \
    } while (0)

PTO_INLINE_ bool pto_check_pair_sum_(pto_site_ site, pto_operand_ *dst, pto_operand_ *src)
{
    return pto_read_region_(site, src) && pto_prepare_dst_(site, dst, src->rows, src->cols) &&
           pto_check_disjoint_(site, dst, src);
}

#endif
