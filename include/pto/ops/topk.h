/* pto_ttopk: its checks and dispatch. */
#ifndef PTO_OPS_TOPK_H_
#define PTO_OPS_TOPK_H_

#include "../core/check/footprint.h"
#include "../core/tuning.h"
#include "../kernel/sort/topk.h"
#include "indices.h"

#define PTO_TUNED_TOPK_(values, src, ...)                                                          \
    PTO_TUNED_WITH_K_(PTO_TTOPK_DEFAULT, PTO_DTYPE_(src), src, PTO_COLS(values))

/* `given` counts the arguments after src. */
#define PTO_TTOPK_(op, variant, given, values, indices, src, k, ...)                               \
    do {                                                                                           \
        PTO_ASSERT_UNARY_TYPES_(op, values, src);                                                  \
        PTO_ASSERT_ARITHMETIC_(op, src);                                                           \
        PTO_ASSERT_INDEX_RESULT_(op, indices);                                                     \
        PTO_ASSERT_SAME_SHAPE2_(op, values, indices);                                              \
        PTO_ASSERT_SAME_ROWS_(op, values, src);                                                    \
        PTO_ASSERT_(!PTO_IS_FIXED_(values) || PTO_COLS(values) <= PTO_COLS(src),                   \
                    op ": " #values " is wider than " #src "; take no more than a row has");       \
        PTO_ASSERT_((given) > 0 || !(PTO_KIND_(values) & PTO_DYNAMIC),                             \
                    op ": " #values " is dynamic, and nothing implies k; pass it last");           \
        PTO_ASSERT_((given) <= 1 && PTO_IS_INTEGER_(k),                                            \
                    op ": the last arguments are no k; pass one integer, or none");                \
        pto_operand_ pto_values_ = PTO_OPERAND_(values), pto_indices_ = PTO_OPERAND_(indices),     \
                     pto_src_ = PTO_OPERAND_(src);                                                 \
        const int pto_how_ = variant;                                                              \
        const bool pto_ok_ =                                                                       \
            pto_check_variant_(PTO_SITE_(op), pto_how_, PTO_TTOPK_DEFAULT, PTO_TTOPK_END_) &&      \
            pto_check_topk_(PTO_SITE_(op), &pto_values_, &pto_indices_, &pto_src_, (given) > 0,    \
                            (int64_t)(k)) &&                                                       \
            PTO_BY_WIDTH_(pto_topk_, PTO_SIZE_(src),                                               \
                          (pto_how_, pto_order_of_((int)PTO_DTYPE_(src), true), &pto_values_,      \
                           &pto_indices_, &pto_src_));                                             \
        PTO_RUN_(pto_finish_(&pto_values_, pto_finish_(&pto_indices_, pto_ok_)));                  \
    } while (0)

PTO_INLINE_ bool pto_check_topk_(pto_site_ site, pto_operand_ *values, pto_operand_ *indices,
                                 pto_operand_ *src, bool given, int64_t k)
{
    if (!pto_read_region_(site, src) || !pto_read_dst_region_(site, values))
        return false;
    k = given ? k : values->cols;
    PTO_REQUIRE_(site, k >= 0 && (k <= src->cols || src->rows == 0),
                 "k is %ld, but must be from 0 to the source's %ld columns", k, src->cols);
    return pto_resize_dst_(site, values, src->rows, k) &&
           pto_prepare_dst_(site, indices, src->rows, k) &&
           pto_check_disjoint_(site, values, src) && pto_check_disjoint_(site, indices, src) &&
           pto_check_disjoint_(site, values, indices);
}

#endif
