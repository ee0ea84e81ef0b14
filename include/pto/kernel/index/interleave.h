/* Takes the columns of two tiles in turn, and deals them out again. */
#ifndef PTO_KERNEL_INDEX_INTERLEAVE_H_
#define PTO_KERNEL_INDEX_INTERLEAVE_H_

#include "../../core/operand.h"
#include "../../simd/cross_lane.h"
#include "../backend.h"

/* The first elements of three operands. `both` has two columns for each of `even` and `odd`. */
typedef struct {
    PTO_LOCAL char *both, *even, *odd;
    ptrdiff_t both_stride_bytes, even_stride_bytes, odd_stride_bytes;
} pto_interleaving_;

PTO_WARNINGS_OFF_
#define PTO_BODY_ "../../kernel/index/interleave.inc"
#include "../../core/instantiate/each_width.h"
PTO_WARNINGS_ON_

#endif
