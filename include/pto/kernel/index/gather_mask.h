/* Keeps every second or fourth column or row, or spreads them out again. */
#ifndef PTO_KERNEL_INDEX_GATHER_MASK_H_
#define PTO_KERNEL_INDEX_GATHER_MASK_H_

#include "../../core/operand.h"
#include "../../simd/cross_lane.h"
#include "../backend.h"

/* One of each `period` is kept, from `first`. */
typedef struct {
    int period, first;
    bool by_rows;
} pto_mask_pattern_;

#define PTO_BODY_ "../../kernel/index/gather_mask.inc"
#include "../../core/instantiate/each_width.h"

#endif
