#ifndef PTO_TCOLEXPAND_H_
#define PTO_TCOLEXPAND_H_

#include "core.h"
#include "ops/colexpand.h"

/** pto_tcolexpand(&dst, &src[, rows]): copy the first row of src into every row of dst.
 *
 *      dst[r][c] = src[0][c]
 *
 *  Any dtype; both share dtype and valid width, and are row-major vector tiles. A dynamic dst
 *  needs `rows`, and becomes rows x src's columns. dst may be src.
 */
#define pto_tcolexpand(dst, ...)                                                                   \
    PTO_TCOLEXPAND_("pto_tcolexpand", PTO_COLEXPAND_DEFAULT_, PTO_TCOLEXPAND_DEFAULT,              \
                    PTO_COUNT_(__VA_ARGS__), dst, __VA_ARGS__, 0, 0)

/** The same, by one of PTO_TCOLEXPAND_VARIANTS. */
#define pto_tcolexpand_with(variant, dst, ...)                                                     \
    PTO_TCOLEXPAND_("pto_tcolexpand_with", PTO_COLEXPAND_FORCED_, variant,                         \
                    PTO_COUNT_(__VA_ARGS__), dst, __VA_ARGS__, 0, 0)

#endif
