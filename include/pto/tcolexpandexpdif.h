#ifndef PTO_TCOLEXPANDEXPDIF_H_
#define PTO_TCOLEXPANDEXPDIF_H_

#include "core.h"
#include "kernel/elementwise/family/expdif.h"
#include "ops/broadcast.h"

/** pto_tcolexpandexpdif(&dst, &a, &b): exponentiate a difference, with one value for each column.
 *
 *      dst[r][c] = e^(a[r][c] - b[0][c])
 *
 *  Floats. It is 0 where the first is -infinity, so masked rows make no NaN. All share dtype and
 *  columns, and dst takes a's region. If only a has a capacity of one row, a is the row and dst
 *  takes b's.
 */
#define pto_tcolexpandexpdif(dst, a, b)                                                            \
    PTO_COL_EXPAND_("pto_tcolexpandexpdif", FLOAT_, pto_map_expdif_, 0, dst, a, b)

#endif
