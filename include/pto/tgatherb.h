#ifndef PTO_TGATHERB_H_
#define PTO_TGATHERB_H_

#include "core.h"
#include "ops/gather_blocks.h"

/** pto_tgatherb(&dst, &a, &x): gather blocks of 32 bytes.
 *
 *      block k of row r of dst = the 32 bytes of a from the offset x[r][k]
 *
 *  Any dtype, which dst and a share; x is i32, u32 or i64. An offset counts bytes over a's
 *  capacity, row by row, and its block must lie in the valid region. dst takes x's rows and 32
 *  bytes for each of its columns, and may not overlap a source.
 */
#define pto_tgatherb(dst, a, x)                                                                    \
    do {                                                                                           \
        PTO_ASSERT_WRITABLE_("pto_tgatherb", dst);                                                 \
        PTO_ASSERT_POINTER_("pto_tgatherb", a);                                                    \
        PTO_ASSERT_INDEX_SOURCE_("pto_tgatherb", x);                                               \
        PTO_ASSERT_SAME_DTYPE2_("pto_tgatherb", dst, a);                                           \
        PTO_ASSERT_VECTOR2_("pto_tgatherb", dst, a);                                               \
        PTO_ASSERT_(                                                                               \
            PTO_CAN_MATCH_(dst, rows_, x, rows_) &&                                                \
                (!PTO_IS_FIXED_(x) ||                                                              \
                 PTO_CAN_HAVE_(dst, cols_,                                                         \
                               PTO_TAG_(x, cols_) * PTO_GATHERED_BYTES_ / PTO_SIZE_(dst))),        \
            "pto_tgatherb"                                                                         \
            ": " #dst " does not fit " #x                                                          \
            "; give it the same rows, and 32 bytes for each column");                              \
        PTO_RUN_(pto_tgatherb_(PTO_SITE_("pto_tgatherb"), PTO_OPERAND_(dst), PTO_OPERAND_(a),      \
                               PTO_INDEX_TILE_(x, PTO_RANGE_CHECK)));                              \
    } while (0)

#endif
