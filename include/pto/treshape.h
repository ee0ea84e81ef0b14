#ifndef PTO_TRESHAPE_H_
#define PTO_TRESHAPE_H_

#include "core.h"
#include "ops/reshape.h"

/** pto_treshape(&dst, &a[, rows, cols]): copy the bytes of a tile into another shape or dtype.
 *
 *      the bytes of dst's valid region, row by row = those of a's
 *
 *  Any two dtypes. The regions must have as many bytes, and may not overlap. A dynamic dst needs
 *  `rows` and `cols`; any other keeps its region.
 */
#define pto_treshape(dst, ...)                                                                     \
    PTO_TRESHAPE_("pto_treshape", PTO_COUNT_(__VA_ARGS__) - 1, dst, __VA_ARGS__, 0, 0, 0)

#define PTO_TRESHAPE_(op, given, dst, a, rows, cols, ...)                                          \
    do {                                                                                           \
        PTO_ASSERT_WRITABLE_(op, dst);                                                             \
        PTO_ASSERT_POINTER_(op, a);                                                                \
        PTO_ASSERT_VECTOR2_(op, dst, a);                                                           \
        PTO_ASSERT_(                                                                               \
            PTO_HAS_ROOM_(dst, a) && PTO_HAS_ROOM_(a, dst),                                        \
            op ": " #dst " and " #a                                                                \
               " differ in size; give fixed tiles as many bytes, and the others room for them");   \
        PTO_ASSERT_EXTENTS_(op, dst, given, rows, cols);                                           \
        PTO_RUN_(pto_treshape_(PTO_SITE_(op), PTO_OPERAND_(dst), PTO_OPERAND_(a), (given) > 0,     \
                               (int64_t)(rows), (int64_t)(cols)));                                 \
    } while (0)
#define PTO_BYTES_OF_(t) (PTO_TAG_(t, rows_) * PTO_TAG_(t, cols_) * PTO_SIZE_(t))
#define PTO_HAS_ROOM_(t, other) (PTO_IS_FIXED_(other) * PTO_BYTES_OF_(other) < PTO_BYTES_OF_(t) + 1)

#endif
