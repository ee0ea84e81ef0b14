#ifndef PTO_TEXTRACT_H_
#define PTO_TEXTRACT_H_

#include "core.h"
#include "ops/extract.h"

/** pto_textract(&dst, &a, row, col[, rows, cols]): copy a part of a tile.
 *
 *      dst[r][c] = a[row + r][col + c]
 *
 *  Any dtype, which both share, and any locations and layouts. The part must lie in a's valid
 *  region, and outside dst. A dynamic dst needs `rows` and `cols`; any other keeps its region.
 */
#define pto_textract(dst, a, row, ...)                                                             \
    PTO_TEXTRACT_("pto_textract", PTO_COUNT_(__VA_ARGS__) - 1, dst, a, row, __VA_ARGS__, 0, 0, 0)

#define PTO_TEXTRACT_(op, given, dst, a, row, col, rows, cols, ...)                                \
    do {                                                                                           \
        PTO_ASSERT_WRITABLE_(op, dst);                                                             \
        PTO_ASSERT_POINTER_(op, a);                                                                \
        PTO_ASSERT_SAME_DTYPE2_(op, dst, a);                                                       \
        PTO_ASSERT_NO_FRAGMENT_(op, #dst " and " #a, PTO_KIND_(dst) | PTO_KIND_(a));               \
        PTO_ASSERT_FITS_IN_(op, dst, a);                                                           \
        PTO_ASSERT_INTEGER_ARGUMENT_(op, "row or column", (row) + (col));                          \
        PTO_ASSERT_EXTENTS_(op, dst, given, rows, cols);                                           \
        PTO_RUN_(PTO_BY_WIDTH_(pto_textract_, PTO_SIZE_(dst),                                      \
                               (PTO_SITE_(op), PTO_OPERAND_(dst), PTO_OPERAND_(a),                 \
                                pto_position_at_((int64_t)(row), (int64_t)(col)), (given) > 0,     \
                                (int64_t)(rows), (int64_t)(cols))));                               \
    } while (0)

#endif
