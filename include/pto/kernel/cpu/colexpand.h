/* Col-expand on a CPU, and the choice of its variant. The choice is made in macros, so that the
 * compiler drops the other variants before it inlines them. */
#ifndef PTO_KERNEL_CPU_COLEXPAND_H_
#define PTO_KERNEL_CPU_COLEXPAND_H_

#include "../../core/variant.h"
#include "copy/repeat_row.h"

/* A flat vector costs a permute or an unaligned load, which pays if it is stored more than once,
 * or if going row by row would leave many partial or overlapped stores. */
#define PTO_FLAT_PAYS_(rows, bytes)                                                                \
    ((bytes) % PTO_VEC_BYTES_ != 0 &&                                                              \
     (PTO_FLAT_UNROLLS_(rows, bytes)                                                               \
          ? PTO_FLAT_RECURS_(rows, bytes) || !PTO_HAS_MASKS_ || PTO_DOUBLE_PUMPED_ ||              \
                8 * (-(bytes) & (PTO_VEC_BYTES_ - 1)) > (bytes)                                    \
          : PTO_FLAT_RECURS_(rows, bytes) && (bytes) / PTO_VEC_BYTES_ >= 4))
#define PTO_FLAT_RECURS_(rows, bytes)                                                              \
    ((rows) * (bytes) / PTO_VEC_BYTES_ >= 2 * PTO_FLAT_PERIOD_(bytes))

/* Past one strip or the first-level cache, a short loop in address order suits the prefetcher best.
 */
#define PTO_ROWS_PAY_(rows, bytes)                                                                 \
    (!PTO_FOR_SPEED_ || (bytes) / PTO_VEC_BYTES_ > PTO_HELD_VECTORS_ ||                            \
     (!PTO_DOUBLE_PUMPED_ && (rows) * (bytes) > PTO_L1_BYTES_ && (bytes) / PTO_VEC_BYTES_ > 4))

#define PTO_DEFAULT_COLEXPAND_(kind, rows, bytes, size)                                            \
    (PTO_FOR_SPEED_ && !((kind)&PTO_VIEW_KIND_) && PTO_FAST_SHUFFLE2_(size) &&                     \
             PTO_FLAT_PAYS_(rows, bytes)                                                           \
         ? PTO_TCOLEXPAND_FLAT                                                                     \
     : PTO_ROWS_PAY_(rows, bytes) ? PTO_TCOLEXPAND_NO_POST_UPDATE                                  \
                                  : PTO_TCOLEXPAND_WIDE_STRIP)

/* `t` is the user's destination, for its type. dst and src point at the operands. */
#define PTO_COLEXPAND_BY_SHAPE_(t, dst, src)                                                       \
    PTO_COLEXPAND_AS_(PTO_DEFAULT_COLEXPAND_(PTO_KIND_(t), (int64_t)PTO_ROWS(t),                   \
                                             (int64_t)(PTO_TAG_(t, cols_) * PTO_SIZE_(t)),         \
                                             PTO_SIZE_(t)),                                        \
                      PTO_SIZE_(t), (dst, src))
#define PTO_COLEXPAND_AS_(variant, size, arguments)                                                \
    ((variant) == PTO_TCOLEXPAND_FLAT ? PTO_BY_WIDTH_(pto_colexpand_flat_, size, arguments)        \
     : (variant) == PTO_TCOLEXPAND_WIDE_STRIP                                                      \
         ? PTO_BY_WIDTH_(pto_colexpand_wide_, size, arguments)                                     \
         : PTO_BY_WIDTH_(pto_colexpand_rows_, size, arguments))

#define PTO_BODY_ "../../kernel/cpu/copy/colexpand.inc"
#include "../../core/instantiate/each_width.h"

#endif
