/* Reductions along rows or columns: their checks and dispatch. */
#ifndef PTO_OPS_REDUCE_H_
#define PTO_OPS_REDUCE_H_

#include "../core/check/footprint.h"
#include "../core/check/static.h"
#include "../kernel/backend.h"
#include PTO_REDUCE_KERNELS_

/* `axis` is rows_ or cols_: each row, or each column, gives one result. */
#define PTO_PER_ROW_IS_rows_ true
#define PTO_PER_ROW_IS_cols_ false

#define PTO_ASSERT_REDUCTION_(op, axis, dst, a)                                                    \
    PTO_ASSERT_WRITABLE_(op, dst);                                                                 \
    PTO_ASSERT_POINTER_(op, a);                                                                    \
    PTO_ASSERT_SAME_OR_WIDER_(op, dst, a);                                                         \
    PTO_ASSERT_ARITHMETIC_(op, a);                                                                 \
    PTO_ASSERT_VECTOR_OR_FRAGMENT2_(op, dst, a);                                                   \
    PTO_ASSERT_REDUCED_SHAPE_(op, axis, dst, a)

#define PTO_REDUCE_(op, axis, fold, dst, a)                                                        \
    do {                                                                                           \
        PTO_ASSERT_REDUCTION_(op, axis, dst, a);                                                   \
        PTO_ASSERT_NO_FRAGMENT_(op, #dst " and " #a,                                               \
                                PTO_PER_ROW_IS_##axis ? 0 : PTO_KIND_(dst) | PTO_KIND_(a));        \
        pto_operand_ pto_dst_ = PTO_OPERAND_(dst), pto_src_ = PTO_OPERAND_(a);                     \
        PTO_RUN_(pto_finish_(                                                                      \
            &pto_dst_,                                                                             \
            PTO_CHECK_THEN_(                                                                       \
                pto_check_reduction_(PTO_SITE_(op), fold, PTO_PER_ROW_IS_##axis, &pto_dst_,        \
                                     &pto_src_),                                                   \
                pto_src_,                                                                          \
                PTO_BY_DTYPE_(pto_reduce_##axis, PTO_DTYPE_(a), (fold, &pto_dst_, &pto_src_)))));  \
    } while (0)

PTO_INLINE_ bool pto_check_reduction_(pto_site_ site, int fold, bool per_row, pto_operand_ *dst,
                                      pto_operand_ *src)
{
    if (!pto_read_region_(site, src) ||
        !pto_prepare_dst_(site, dst, per_row ? src->rows : 1, per_row ? 1 : src->cols))
        return false;
    PTO_REQUIRE_(site, fold == PTO_SUM_OF_ || !pto_is_empty_(src) || pto_is_empty_(dst),
                 "the source is empty (%ldx%ld), and only a sum of nothing has a value", src->rows,
                 src->cols);
    return pto_check_disjoint_(site, dst, src);
}

#endif
