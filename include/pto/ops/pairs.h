/* Shapes where a column may hold two values. */
#ifndef PTO_OPS_PAIRS_H_
#define PTO_OPS_PAIRS_H_

#include "../core/check/footprint.h"
#include "../core/check/static.h"

#define PTO_HAS_PAIRS_(t) PTO_IS_PAIR_ID_(PTO_DTYPE_(t))

/* The values that a row of t can hold. */
#define PTO_VALUES_(t) (PTO_TAG_(t, cols_) << PTO_HAS_PAIRS_(t))

/* As PTO_CAN_MATCH_, for two extents that are given as numbers. */
#define PTO_CAN_EQUAL_(a, a_extent, b, b_extent)                                                   \
    (PTO_IS_FIXED_(a) * (a_extent) < (b_extent) + 1 &&                                             \
     PTO_IS_FIXED_(b) * (b_extent) < (a_extent) + 1)

/* That dst can take the values of src. */
#define PTO_ASSERT_SAME_VALUES_(op, dst, src)                                                      \
    PTO_ASSERT_SAME_SHAPE_(op, #dst " and " #src,                                                  \
                           PTO_HAS_PAIRS_(dst) != PTO_HAS_PAIRS_(src) ||                           \
                               PTO_SHAPES_MATCH_(dst, src));                                       \
    PTO_ASSERT_(PTO_HAS_PAIRS_(dst) == PTO_HAS_PAIRS_(src) ||                                      \
                    (PTO_CAN_MATCH_(dst, rows_, src, rows_) &&                                     \
                     PTO_CAN_EQUAL_(dst, PTO_VALUES_(dst), src, PTO_VALUES_(src))),                \
                op ": " #dst " and " #src " differ in shape; a column of a 4-bit dtype holds two " \
                   "values, so give it half the columns, and pad an odd count with pto_tfillpad")

/* Gives dst, of dtype `to`, the region that holds rows x values. */
PTO_INLINE_ bool pto_prepare_values_(pto_site_ site, pto_operand_ *dst, int to, int64_t rows,
                                     int64_t values)
{
    PTO_REQUIRE_(site, !PTO_IS_PAIR_ID_(to) || values % 2 == 0,
                 "a row has %ld values, but 4-bit values go in pairs; pad it with pto_tfillpad",
                 values);
    return pto_prepare_dst_(site, dst, rows, PTO_IS_PAIR_ID_(to) ? values / 2 : values);
}

#endif
