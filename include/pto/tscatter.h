#ifndef PTO_TSCATTER_H_
#define PTO_TSCATTER_H_

#include "core.h"
#include "ops/gather.h"
#include "ops/gather_mask.h"

/** pto_tscatter(&dst, &a, &x): scatter elements into a tile.
 *
 *      dst[x[r][c] / PTO_COLS(&dst)][x[r][c] % PTO_COLS(&dst)] = a[r][c]
 *
 *  Any dtype, which dst and a share; x is i32, u32 or i64, with a's region. An index counts over
 *  dst's capacity, and must land in its valid region. Of equal indices the last wins. The rest of
 *  dst and its region stay, and it may not overlap a source.
 */
#define pto_tscatter(dst, a, x)                                                                    \
    PTO_GATHER_OR_SCATTER_("pto_tscatter", pto_tscatter_, a, dst, a, x, PTO_RANGE_CHECK)

/** pto_tscatter_mode(&dst, &a, &x, range): the same, for indices that may be out of range.
 *
 *      as pto_tscatter, or nothing
 *
 *  range is PTO_RANGE_CHECK, PTO_RANGE_CLAMP or PTO_RANGE_WRAP (both into dst's capacity, and the
 *  result must then be in the valid region), or PTO_RANGE_SKIP (drop whatever is outside that).
 */
#define pto_tscatter_mode(dst, a, x, range)                                                        \
    PTO_GATHER_OR_SCATTER_("pto_tscatter_mode", pto_tscatter_, a, dst, a, x, range)

/** pto_tscatter_mask(&dst, &a, pattern): spread columns or rows out, between zeros.
 *
 *      dst[r][first + k * period] = a[r][k]
 *
 *  Any dtype, which both share. pattern is as for pto_tgather_mask. dst takes `period` (1, 2 or 4)
 *  times as many, and may not overlap a.
 */
#define pto_tscatter_mask(dst, a, pattern)                                                         \
    PTO_GATHER_MASK_("pto_tscatter_mask", pto_tscatter_mask_, dst, a, pattern)

#endif
