#ifndef PTO_TSORT32_H_
#define PTO_TSORT32_H_

#include "core.h"
#include "ops/sort.h"

/** pto_tsort32(&dst, &a, &x): sort each 32 columns of a row, with their indices, the largest first.
 *
 *      records 32k to 32k + 31 of dst's row r = the pairs (a[r][c], x[r][c]) of those c, sorted
 *
 *  f16, bf16 or f32, which dst and a share. A record is 8 bytes: the value, padded with zeros to 4,
 *  and the index. So dst takes twice a's columns for f32 and four times for halves, and
 *  pto_treshape to u32 reaches the indices. x is u32 or i32, with a's region or one row for all.
 *  Ties go to the lower index, as unsigned; -0 ties with +0, and every NaN is above infinity. The
 *  last block may be short. dst may not overlap a source.
 */
#define pto_tsort32(dst, a, x) PTO_TSORT32_("pto_tsort32", dst, a, x)

#endif
