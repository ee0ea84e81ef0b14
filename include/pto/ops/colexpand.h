/* Col-expand: its checks, and the choice between the default, a tuned and a forced variant. */
#ifndef PTO_OPS_COLEXPAND_H_
#define PTO_OPS_COLEXPAND_H_

#include "../core/check/footprint.h"
#include "../core/check/static.h"
#include "../core/tuning.h"
#include "../kernel/backend.h"
#include PTO_COLEXPAND_KERNELS_

/* `count` is the number of arguments from src on. `fill` is one of the two macros below. */
#define PTO_TCOLEXPAND_(op, fill, variant, count, dst, src, rows, ...)                             \
    do {                                                                                           \
        PTO_ASSERT_POINTWISE1_TYPES_(op, dst, src);                                                \
        PTO_ASSERT_CAN_BROADCAST_(op, src, rows_, "row");                                          \
        PTO_ASSERT_SAME_COLS_(op, dst, src);                                                       \
        PTO_ASSERT_((count) > 1 || !(PTO_KIND_(dst) & PTO_DYNAMIC),                                \
                    op ": " #dst " is dynamic, and " #src " does not imply its rows; "             \
                       "pass the row count as the last argument");                                 \
        PTO_ASSERT_((count) <= 2 && PTO_IS_INTEGER_(rows),                                         \
                    op ": what follows " #src " is no row count; pass one integer");               \
        pto_operand_ pto_dst_ = PTO_OPERAND_(dst), pto_src_ = PTO_OPERAND_(src);                   \
        const pto_site_ pto_here_ = PTO_SITE_(op);                                                 \
        const bool pto_ok_ =                                                                       \
            pto_check_colexpand_(pto_here_, &pto_dst_, &pto_src_, (count) > 1, (int64_t)(rows)) && \
            (!((PTO_KIND_(dst) | PTO_KIND_(src)) & PTO_VIEW_KIND_) ||                              \
             pto_check_same_or_disjoint_(pto_here_, &pto_dst_, &pto_src_));                        \
        PTO_RUN_(pto_finish_(&pto_dst_,                                                            \
                             pto_ok_ && (fill(pto_here_, variant, dst, &pto_dst_, &pto_src_))));   \
    } while (0)

#define PTO_COLEXPAND_FORCED_(site, variant, t, dst, src)                                          \
    PTO_BY_WIDTH_(pto_tcolexpand_with_, PTO_SIZE_(t), (site, variant, dst, src))
#define PTO_COLEXPAND_DEFAULT_(site, untuned, t, dst, src)                                         \
    PTO_IF_TUNED_(untuned, t,                                                                      \
                  PTO_COLEXPAND_FORCED_(site, PTO_TUNED_FOR_(untuned, t), t, dst, src),            \
                  PTO_COLEXPAND_BY_SHAPE_(t, dst, src))

PTO_INLINE_ bool pto_check_colexpand_(pto_site_ site, pto_operand_ *dst, pto_operand_ *src,
                                      bool has_rows, int64_t rows)
{
    if (!pto_read_region_(site, src) || !pto_read_dst_region_(site, dst) ||
        !pto_resize_dst_(site, dst, has_rows ? rows : dst->rows, src->cols))
        return false;
    PTO_REQUIRE_(site, src->rows > 0 || pto_is_empty_(dst),
                 "the source is empty (%ldx%ld), so it has no row to fill %ldx%ld with", src->rows,
                 src->cols, dst->rows, dst->cols);
    return true;
}

#define PTO_BODY_ "../../ops/colexpand.inc"
#include "../core/instantiate/each_width.h"

#endif
