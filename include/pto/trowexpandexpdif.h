#ifndef PTO_TROWEXPANDEXPDIF_H_
#define PTO_TROWEXPANDEXPDIF_H_

#include "core.h"
#include "kernel/elementwise/family/expdif.h"
#include "ops/broadcast.h"

/** pto_trowexpandexpdif(&dst, &a, &b): exponentiate a difference, with one value for each row.
 *
 *      dst[r][c] = e^(a[r][c] - b[r][0])
 *
 *  Floats. It is 0 where the first is -infinity, so masked rows make no NaN. All share dtype and
 *  rows. b has one valid column and dst takes a's region; or a is the column, and dst takes b's.
 */
#define pto_trowexpandexpdif(dst, a, b)                                                            \
    PTO_ROW_EXPAND_("pto_trowexpandexpdif", FLOAT_, pto_map_expdif_, 0, dst, a, b)

#endif
