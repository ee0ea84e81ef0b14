#ifndef PTO_TCONCAT_H_
#define PTO_TCONCAT_H_

#include "core.h"
#include "ops/concat.h"

/** pto_tconcat(&dst, &a, &b): put two tiles side by side.
 *
 *      row r of dst = row r of a, then row r of b
 *
 *  Any dtype. All share dtype and valid rows; dst takes the sum of the columns, and may not overlap
 *  a source.
 */
#define pto_tconcat(dst, a, b)                                                                     \
    do {                                                                                           \
        PTO_ASSERT_CONCAT_("pto_tconcat", dst, a, b);                                              \
        PTO_RUN_(pto_tconcat_(PTO_SITE_("pto_tconcat"), PTO_OPERAND_(dst), PTO_OPERAND_(a),        \
                              PTO_OPERAND_(b)));                                                   \
    } while (0)

/** pto_tconcat_idx(&dst, &a, &b, &xa, &xb): the same, with lengths for each row.
 *
 *      row r of dst = xa[r][0] elements of a, then xb[r][0] of b, then zeros
 *
 *  As pto_tconcat. xa and xb are columns of i32, u32 or i64, and no length may exceed its source's
 *  valid columns.
 */
#define pto_tconcat_idx(dst, a, b, xa, xb)                                                         \
    do {                                                                                           \
        PTO_ASSERT_CONCAT_("pto_tconcat_idx", dst, a, b);                                          \
        PTO_ASSERT_INDEX_SOURCE_("pto_tconcat_idx", xa);                                           \
        PTO_ASSERT_INDEX_SOURCE_("pto_tconcat_idx", xb);                                           \
        PTO_RUN_(pto_tconcat_idx_(                                                                 \
            PTO_SITE_("pto_tconcat_idx"), PTO_OPERAND_(dst), PTO_OPERAND_(a), PTO_OPERAND_(b),     \
            PTO_INDEX_TILE_(xa, PTO_RANGE_CHECK), PTO_INDEX_TILE_(xb, PTO_RANGE_CHECK)));          \
    } while (0)

#endif
