#ifndef PTO_TCOLEXPAND_H_
#define PTO_TCOLEXPAND_H_

#include "core.h"
#include "core/tuning.h"
#include "ops/colexpand.h"

/** pto_tcolexpand(&dst, &src[, rows]): copy the first row of src into every row of dst.
 *
 *      dst[r][c] = src[0][c]
 *
 *  Any dtype; both share dtype and valid width, and are row-major vector tiles. A dynamic dst
 *  needs `rows`, and becomes rows x src's columns. dst may be src.
 */
#define pto_tcolexpand(dst, ...)                                                                   \
    PTO_TCOLEXPAND_(                                                                               \
        "pto_tcolexpand",                                                                          \
        PTO_IF_TUNED_(PTO_TCOLEXPAND_DEFAULT, dst,                                                 \
                      PTO_COLEXPAND_WITH_(PTO_TUNED_FOR_(PTO_TCOLEXPAND_DEFAULT, dst), dst),       \
                      PTO_COLEXPAND_BY_SHAPE_(dst)),                                               \
        PTO_COUNT_(__VA_ARGS__), dst, __VA_ARGS__, 0, 0)

/** The same, by one of PTO_TCOLEXPAND_VARIANTS. */
#define pto_tcolexpand_with(variant, dst, ...)                                                     \
    PTO_TCOLEXPAND_("pto_tcolexpand_with", PTO_COLEXPAND_WITH_(variant, dst),                      \
                    PTO_COUNT_(__VA_ARGS__), dst, __VA_ARGS__, 0, 0)

#define PTO_TCOLEXPAND_(op, fill, count, dst, src, rows, ...)                                      \
    do {                                                                                           \
        PTO_ASSERT_WRITABLE_(op, dst);                                                             \
        PTO_ASSERT_POINTER_(op, src);                                                              \
        PTO_ASSERT_SAME_DTYPE2_(op, dst, src);                                                     \
        PTO_ASSERT_VECTOR2_(op, dst, src);                                                         \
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
        PTO_RUN_(pto_finish_(&pto_dst_, pto_ok_ && (fill)));                                       \
    } while (0)

#endif
