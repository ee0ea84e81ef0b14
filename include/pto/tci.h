#ifndef PTO_TCI_H_
#define PTO_TCI_H_

#include "core.h"
#include "ops/select.h"

/** pto_tci(&dst, s, descending[, rows, cols]): count along a row.
 *
 *      dst[0][c] = descending ? s - c : s + c
 *
 *  Integers, which wrap. dst has one valid row. A dynamic dst needs `rows` and `cols`, or `cols`
 *  alone; any other keeps its region.
 */
#define pto_tci(dst, s, ...)                                                                       \
    PTO_TCI_("pto_tci", PTO_COUNT_(__VA_ARGS__) - 1, dst, s, __VA_ARGS__, 0, 0, 0)

#define PTO_TCI_(op, given, dst, s, descending, first, second, ...)                                \
    do {                                                                                           \
        PTO_ASSERT_WRITABLE_(op, dst);                                                             \
        PTO_ASSERT_INTEGER_(op, dst, dst);                                                         \
        PTO_ASSERT_VECTOR1_(op, dst);                                                              \
        PTO_ASSERT_SCALAR_(op, dst, s);                                                            \
        PTO_ASSERT_(PTO_CAN_HAVE_(dst, rows_, 1),                                                  \
                    op ": " #dst                                                                   \
                       " has more than one row; fill one row, and repeat it with pto_tcolexpand"); \
        PTO_ASSERT_EXTENTS_(op, dst, (given) + ((given) == 1), first, second);                     \
        const int64_t pto_first_ = (int64_t)(first);                                               \
        pto_plan_ pto_op_ = PTO_START_PLAN_(op, dst);                                              \
        pto_select_rule_ pto_rule_ = {PTO_COUNT_UP_, 0, 0};                                        \
        PTO_RUN_SELECT_(pto_op_, pto_rule_, dst,                                                   \
                        pto_bind_extents_(&pto_op_, (given) > 0, (given) == 1 ? 1 : pto_first_,    \
                                          (given) == 1 ? pto_first_ : (int64_t)(second)) &&        \
                            pto_bind_scalar_(&pto_op_, &pto_op_.y, PTO_STORED_SCALAR_(dst, s)) &&  \
                            pto_plan_count_(&pto_op_, &pto_rule_, descending));                    \
    } while (0)

#endif
