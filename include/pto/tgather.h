#ifndef PTO_TGATHER_H_
#define PTO_TGATHER_H_

#include "core.h"
#include "ops/compare.h"
#include "ops/gather.h"
#include "ops/gather_mask.h"

/** pto_tgather(&dst, &a, &x): gather elements of a tile.
 *
 *      dst[r][c] = a[x[r][c] / PTO_COLS(&a)][x[r][c] % PTO_COLS(&a)]
 *
 *  Any dtype, which dst and a share; x is i32, u32 or i64. An index counts over a's capacity, and
 *  must land in its valid region. dst takes x's region, and may not overlap a source.
 */
#define pto_tgather(dst, a, x)                                                                     \
    PTO_GATHER_OR_SCATTER_("pto_tgather", pto_tgather_, dst, dst, a, x, PTO_RANGE_CHECK)

/** pto_tgather_mode(&dst, &a, &x, range): the same, for indices that may be out of range.
 *
 *      dst[r][c] = as pto_tgather, or 0
 *
 *  range is PTO_RANGE_CHECK, PTO_RANGE_CLAMP or PTO_RANGE_WRAP (both into a's capacity, and the
 *  result must then be in the valid region), or PTO_RANGE_ZERO (0 for whatever is outside that).
 */
#define pto_tgather_mode(dst, a, x, range)                                                         \
    PTO_GATHER_OR_SCATTER_("pto_tgather_mode", pto_tgather_, dst, dst, a, x, range)

/** pto_tgather_mask(&dst, &a, pattern): keep some columns, or rows.
 *
 *      dst[r][k] = a[r][first + k * period]
 *
 *  Any dtype, which both share. pattern is PTO_P0101 (the even ones), PTO_P1010 (the odd),
 *  PTO_P0001, PTO_P0010, PTO_P0100, PTO_P1000 (each fourth, from 0, 1, 2 or 3) or PTO_P1111 (all);
 *  add `| PTO_BY_ROWS` for rows. dst takes as many as are kept, and may not overlap a.
 */
#define pto_tgather_mask(dst, a, pattern)                                                          \
    PTO_GATHER_MASK_("pto_tgather_mask", pto_tgather_mask_, dst, a, pattern)

/** pto_tgather_cmp(&x, &counts, &a, s, mode): list the columns that pass a comparison.
 *
 *      row r of x = each c for which a[r][c] mode s, ascending, and then -1
 *      counts[r][0] = how many those are
 *
 *  Any dtype; x and counts are i32 or u32. mode is as for pto_tcmp. x takes a's region and counts
 *  a's rows x 1. None may overlap.
 */
#define pto_tgather_cmp(x, counts, a, s, mode)                                                     \
    do {                                                                                           \
        PTO_ASSERT_INDEX_RESULT_("pto_tgather_cmp", x);                                            \
        PTO_ASSERT_INDEX_RESULT_("pto_tgather_cmp", counts);                                       \
        PTO_ASSERT_POINTER_("pto_tgather_cmp", a);                                                 \
        PTO_ASSERT_ARITHMETIC_("pto_tgather_cmp", a);                                              \
        PTO_ASSERT_VECTOR1_("pto_tgather_cmp", a);                                                 \
        PTO_ASSERT_SAME_SHAPE2_("pto_tgather_cmp", x, a);                                          \
        PTO_ASSERT_REDUCED_SHAPE_("pto_tgather_cmp", rows_, counts, a);                            \
        PTO_ASSERT_SCALAR_("pto_tgather_cmp", a, s);                                               \
        PTO_ASSERT_INTEGER_ARGUMENT_("pto_tgather_cmp", "comparison", mode);                       \
        pto_operand_ pto_indices_ = PTO_OPERAND_(x), pto_counts_ = PTO_OPERAND_(counts);           \
        pto_plan_ pto_op_ = PTO_START_PLAN_("pto_tgather_cmp", a);                                 \
        const int pto_mode_ = (int)(mode);                                                         \
        PTO_RUN_(pto_finish_(                                                                      \
            &pto_counts_,                                                                          \
            pto_finish_(&pto_indices_,                                                             \
                        pto_plan_matches_(&pto_op_, &pto_indices_, &pto_counts_) &&                \
                            pto_bind_scalar_(&pto_op_, &pto_op_.y, PTO_SCALAR_(a, s)) &&           \
                            pto_check_comparison_(pto_op_.site, pto_mode_) &&                      \
                            PTO_BY_DTYPE_(pto_list_matches_, PTO_DTYPE_(a),                        \
                                          (pto_mode_, &pto_op_, &pto_indices_, &pto_counts_)))));  \
    } while (0)

#endif
