/* Sums of neighbouring columns. */
#ifndef PTO_KERNEL_INDEX_PAIR_SUM_H_
#define PTO_KERNEL_INDEX_PAIR_SUM_H_

#include "../../core/operand.h"
#include "../../simd/cross_lane.h"
#include "../backend.h"

PTO_WARNINGS_OFF_
#define PTO_BODY_ "../../kernel/index/pair_sum.inc"
#include "../../core/instantiate/each_float.h"
PTO_WARNINGS_ON_

#endif
