#ifndef PTO_TROWEXPAND_H_
#define PTO_TROWEXPAND_H_

#include "core.h"
#include "ops/select.h"

/** pto_trowexpand(&dst, &a[, cols]): copy the first column of a into every column of dst.
 *
 *      dst[r][c] = a[r][0]
 *
 *  Any dtype; both share dtype and valid rows. A dynamic dst needs `cols`, and becomes a's rows x
 *  cols. dst may be a.
 */
#define pto_trowexpand(dst, ...)                                                                   \
    PTO_TROWEXPAND_("pto_trowexpand", PTO_COUNT_(__VA_ARGS__) - 1, dst, __VA_ARGS__, 0, 0)

#define PTO_TROWEXPAND_(op, given, dst, a, cols, ...)                                              \
    do {                                                                                           \
        PTO_ASSERT_POINTWISE1_TYPES_(op, dst, a);                                                  \
        PTO_ASSERT_CAN_BROADCAST_(op, a, cols_, "column");                                         \
        PTO_ASSERT_SAME_ROWS_(op, dst, a);                                                         \
        PTO_ASSERT_((given) > 0 || !(PTO_KIND_(dst) & PTO_DYNAMIC),                                \
                    op ": " #dst " is dynamic, and " #a                                            \
                       " does not imply its columns; pass the column count as the last argument"); \
        PTO_ASSERT_((given) <= 1 && PTO_IS_INTEGER_(cols),                                         \
                    op ": what follows " #a " is no column count; pass one integer");              \
        pto_plan_ pto_op_ = PTO_START_PLAN_(op, dst);                                              \
        pto_select_rule_ pto_rule_ = {PTO_TAKE_Y_, 0, 0};                                          \
        PTO_RUN_SELECT_(                                                                           \
            pto_op_, pto_rule_, dst,                                                               \
            pto_plan_row_copies_(&pto_op_, PTO_OPERAND_(a), (given) > 0, (int64_t)(cols)));        \
    } while (0)

#endif
