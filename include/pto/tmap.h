#ifndef PTO_TMAP_H_
#define PTO_TMAP_H_

#include "core.h"
#include "ops/map.h"

/** pto_tmap(&dst, (x, &a), ..., expression): evaluate an expression in one pass.
 *
 *      dst[r][c] = expression, where x = a[r][c] and so on
 *
 *  One to six named sources, of any dtypes but f64, are widened to f32. dst is f32, f16 or bf16,
 *  and the result is rounded once. A source with a capacity of one row or one column is repeated
 *  along that axis; the others share a valid region. dst may be exactly a source that is not
 *  repeated. [Maps](maps.md) says what the expression may hold.
 */
#define pto_tmap(dst, ...)                                                                         \
    PTO_MAP_(("pto_tmap", PTO_MAP_ELEMENTS_, PTO_SUM_OF_, true, true), dst, __VA_ARGS__)

/** pto_trowsum_map(&dst, (x, &a), ..., expression): reduce each row of an expression.
 *
 *      dst[r][0] = sum over c of the expression
 *
 *  As pto_tmap, but dst takes one column and may overlap no source. The order is open, and an empty
 *  sum is 0.
 */
#define pto_trowsum_map(dst, ...)                                                                  \
    PTO_MAP_(("pto_trowsum_map", PTO_MAP_FOLD_ROWS_, PTO_SUM_OF_, true, false), dst, __VA_ARGS__)

/** pto_trowmax_map(&dst, (x, &a), ..., expression): reduce each row of an expression.
 *
 *      dst[r][0] = largest over c of the expression
 *
 *  As pto_tmap, but dst takes one column and may overlap no source. NaN propagates, and the sources
 *  must not be empty.
 */
#define pto_trowmax_map(dst, ...)                                                                  \
    PTO_MAP_(("pto_trowmax_map", PTO_MAP_FOLD_ROWS_, PTO_MAX_OF_, true, false), dst, __VA_ARGS__)

/** pto_tcolsum_map(&dst, (x, &a), ..., expression): reduce each column of an expression.
 *
 *      dst[0][c] = sum over r of the expression
 *
 *  As pto_tmap, but dst takes one row and may overlap no source. The order is open, and an empty
 *  sum is 0.
 */
#define pto_tcolsum_map(dst, ...)                                                                  \
    PTO_MAP_(("pto_tcolsum_map", PTO_MAP_FOLD_COLS_, PTO_SUM_OF_, false, true), dst, __VA_ARGS__)

/** pto_tcolmax_map(&dst, (x, &a), ..., expression): reduce each column of an expression.
 *
 *      dst[0][c] = largest over r of the expression
 *
 *  As pto_tmap, but dst takes one row and may overlap no source. NaN propagates, and the sources
 *  must not be empty.
 */
#define pto_tcolmax_map(dst, ...)                                                                  \
    PTO_MAP_(("pto_tcolmax_map", PTO_MAP_FOLD_COLS_, PTO_MAX_OF_, false, true), dst, __VA_ARGS__)

#endif
