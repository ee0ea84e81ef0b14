#ifndef PTO_TEXPANDS_H_
#define PTO_TEXPANDS_H_

#include "core.h"
#include "ops/select.h"

/** pto_texpands(&dst, s[, rows, cols]): fill a tile with a scalar.
 *
 *      dst[r][c] = s
 *
 *  Any dtype. A dynamic dst needs `rows` and `cols`; any other keeps its region.
 */
#define pto_texpands(dst, ...)                                                                     \
    PTO_TEXPANDS_("pto_texpands", PTO_COUNT_(__VA_ARGS__) - 1, dst, __VA_ARGS__, 0, 0, 0)

#define PTO_TEXPANDS_(op, given, dst, s, rows, cols, ...)                                          \
    do {                                                                                           \
        PTO_ASSERT_WRITABLE_(op, dst);                                                             \
        PTO_ASSERT_VECTOR1_(op, dst);                                                              \
        PTO_ASSERT_SCALAR_(op, dst, s);                                                            \
        PTO_ASSERT_EXTENTS_(op, dst, given, rows, cols);                                           \
        PTO_SELECT_(op, dst, PTO_TAKE_Y_, PTO_SIZED_(given, rows, cols) && PTO_STORE_(y, dst, s)); \
    } while (0)

#endif
