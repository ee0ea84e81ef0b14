#ifndef PTO_TINSERT_H_
#define PTO_TINSERT_H_

#include "core.h"
#include "ops/extract.h"

/** pto_tinsert(&dst, &a, row, col): copy a tile into a part of another.
 *
 *      dst[row + r][col + c] = a[r][c]
 *
 *  Any dtype, which both share, and any locations and layouts. The part must lie in dst's valid
 *  region, which stays as it is, and outside a.
 */
#define pto_tinsert(dst, a, row, col)                                                              \
    do {                                                                                           \
        PTO_ASSERT_WRITABLE_("pto_tinsert", dst);                                                  \
        PTO_ASSERT_POINTER_("pto_tinsert", a);                                                     \
        PTO_ASSERT_SAME_DTYPE2_("pto_tinsert", dst, a);                                            \
        PTO_ASSERT_NO_FRAGMENT_("pto_tinsert", #dst " and " #a, PTO_KIND_(dst) | PTO_KIND_(a));    \
        PTO_ASSERT_FITS_IN_("pto_tinsert", a, dst);                                                \
        PTO_ASSERT_INTEGER_ARGUMENT_("pto_tinsert", "row or column", (row) + (col));               \
        PTO_RUN_(PTO_BY_WIDTH_(pto_tinsert_, PTO_SIZE_(dst),                                       \
                               (PTO_SITE_("pto_tinsert"), PTO_OPERAND_(dst), PTO_OPERAND_(a),      \
                                pto_position_at_((int64_t)(row), (int64_t)(col)))));               \
    } while (0)

#endif
