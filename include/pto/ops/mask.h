/* The static checks of a mask, which comparisons write and selections read. */
#ifndef PTO_OPS_MASK_H_
#define PTO_OPS_MASK_H_

#include "../core/check/static.h"

#define PTO_ASSERT_MASK_FOR_(op, m, t)                                                             \
    PTO_ASSERT_((int)PTO_DTYPE_(m) == pto_id_u8_,                                                  \
                op ": " #m " is no mask; declare it with the dtype u8");                           \
    PTO_ASSERT_VECTOR1_(op, m);                                                                    \
    PTO_ASSERT_(PTO_CAN_MATCH_(m, rows_, t, rows_) &&                                              \
                    (PTO_IS_FIXED_(t)                                                              \
                         ? PTO_CAN_HAVE_(m, cols_, (PTO_COLS(t) - 1) / 8 + 1)                      \
                         : !PTO_IS_FIXED_(m) || PTO_COLS(m) <= (PTO_COLS(t) - 1) / 8 + 1),         \
                op ": " #m " is not the shape of a mask for " #t                                   \
                   "; give it the same rows, and (columns + 7) / 8 columns")

#endif
