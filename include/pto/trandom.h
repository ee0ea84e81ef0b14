#ifndef PTO_TRANDOM_H_
#define PTO_TRANDOM_H_

#include "core.h"
#include "ops/random.h"

/** pto_trandom(&dst, key, counter, rounds[, rows, cols]): fill a tile with random bits.
 *
 *      valid element n, row by row = word n % 4 of Philox4x32(key, counter + n / 4)
 *
 *  dst is i32 or u32. key is 2 uint32_t and counter 4, the lowest word first; on a GPU they are
 *  private arrays, the same in every worker. rounds is 7 or 10. The op changes neither, so add a
 *  quarter of the elements, rounded up, to the counter for fresh bits. A dynamic dst needs `rows`
 *  and `cols`; any other keeps its region.
 */
#define pto_trandom(dst, key, counter, ...)                                                        \
    PTO_TRANDOM_("pto_trandom", PTO_COUNT_(__VA_ARGS__) - 1, dst, key, counter, __VA_ARGS__, 0, 0, \
                 0)

#endif
