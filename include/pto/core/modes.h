/* The named arguments of ops. Each set has a range of its own, so that one is refused for another.
 */
#ifndef PTO_CORE_MODES_H_
#define PTO_CORE_MODES_H_

#include "check/fail.h"

/** Comparisons. */
enum { PTO_EQ = 0x1000, PTO_NE, PTO_LT, PTO_LE, PTO_GT, PTO_GE };

/** How pto_tcvt rounds. */
enum {
    PTO_CAST_NONE = 0x1100,
    PTO_CAST_RINT,
    PTO_CAST_ROUND,
    PTO_CAST_FLOOR,
    PTO_CAST_CEIL,
    PTO_CAST_TRUNC,
    PTO_CAST_ODD
};

/** How pto_tquant_mx chooses a block's scale. */
enum { PTO_MX_OCP = 0x1180, PTO_MX_NV };

/** What a gather or a scatter does with an index that is out of range. */
enum { PTO_RANGE_CHECK = 0x1200, PTO_RANGE_CLAMP, PTO_RANGE_WRAP, PTO_RANGE_ZERO, PTO_RANGE_SKIP };

/** How a stored value combines with the one that is in memory. */
enum { PTO_SET = 0x1300, PTO_ADD, PTO_MAX, PTO_MIN };

/** Which of each four columns pto_tgather_mask keeps, the lowest on the right; or rows, with
 *  `| PTO_BY_ROWS`. */
enum {
    PTO_P0001 = 0x1401,
    PTO_P0010 = 0x1402,
    PTO_P0100 = 0x1404,
    PTO_P1000 = 0x1408,
    PTO_P0101 = 0x1405,
    PTO_P1010 = 0x140a,
    PTO_P1111 = 0x140f,
    PTO_BY_ROWS = 0x10
};

PTO_INLINE_ bool pto_check_comparison_(pto_site_ site, int mode)
{
    PTO_REQUIRE_(site, mode >= PTO_EQ && mode <= PTO_GE,
                 "that is no comparison; pass PTO_EQ, PTO_NE, PTO_LT, PTO_LE, PTO_GT or PTO_GE");
    return true;
}

#endif
