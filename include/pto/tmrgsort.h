#ifndef PTO_TMRGSORT_H_
#define PTO_TMRGSORT_H_

#include "core.h"
#include "ops/sort.h"

/** pto_tmrgsort(&dst, &a, run): merge each four sorted runs of a row into one.
 *
 *      4 * run columns of dst = the records in those columns of a, the largest first
 *
 *  The dtypes, records and order are pto_tsort32's, but ties keep their order. `run` counts
 * columns, so pto_tsort32 makes runs of 64 for f32 and 128 for halves. The last runs may be short
 * or missing. A run that is not sorted fails a check. dst takes a's region, and may not overlap it.
 */
#define pto_tmrgsort(dst, a, run)                                                                  \
    do {                                                                                           \
        PTO_ASSERT_UNARY_TYPES_("pto_tmrgsort", dst, a);                                           \
        PTO_ASSERT_RECORDS_("pto_tmrgsort", dst, a);                                               \
        PTO_ASSERT_SAME_SHAPE2_("pto_tmrgsort", dst, a);                                           \
        PTO_ASSERT_INTEGER_ARGUMENT_("pto_tmrgsort", "length of a run", run);                      \
        PTO_RUN_(pto_tmrgsort_(PTO_SITE_("pto_tmrgsort"), (int)PTO_DTYPE_(a), PTO_OPERAND_(dst),   \
                               PTO_OPERAND_(a), (int64_t)(run)));                                  \
    } while (0)

/** pto_tmrgsort2(&dst, &counts, &a, &b, stop): merge two sorted lists of records.
 *
 *      dst = the records of a and b, the largest first
 *      counts[0][k] = how many records were taken from list k
 *
 *  As pto_tmrgsort, and ties go to the earlier list. Each list is one row of any length, and dst
 *  takes the sum of their columns. If `stop`, the merge ends when any list does, so that the caller
 *  can refill it, and the rest of dst is zeros. counts is 1 x 2, and i32 or u32. Neither result may
 *  overlap another operand.
 */
#define pto_tmrgsort2(dst, counts, a, b, stop)                                                     \
    PTO_MERGE_LISTS_("pto_tmrgsort2", 2, #dst ", " #a " and " #b, dst, counts, a, b, b, b, stop)

/** pto_tmrgsort3(&dst, &counts, &a, &b, &c, stop): merge three.
 *
 *      dst = the records of a, b and c, the largest first
 *
 *  As pto_tmrgsort2, but counts is 1 x 3.
 */
#define pto_tmrgsort3(dst, counts, a, b, c, stop)                                                  \
    PTO_MERGE_LISTS_("pto_tmrgsort3", 3, #dst ", " #a ", " #b " and " #c, dst, counts, a, b, c, c, \
                     stop)

/** pto_tmrgsort4(&dst, &counts, &a, &b, &c, &d, stop): merge four.
 *
 *      dst = the records of a, b, c and d, the largest first
 *
 *  As pto_tmrgsort2, but counts is 1 x 4.
 */
#define pto_tmrgsort4(dst, counts, a, b, c, d, stop)                                               \
    PTO_MERGE_LISTS_("pto_tmrgsort4", 4, #dst ", " #a ", " #b ", " #c " and " #d, dst, counts, a,  \
                     b, c, d, stop)

#endif
