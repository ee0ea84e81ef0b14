/* Reductions on a CPU. */
#ifndef PTO_KERNEL_CPU_REDUCE_H_
#define PTO_KERNEL_CPU_REDUCE_H_

#include "../backend.h"
#include "../math/fold.h"

/* This many rows are reduced together, and share the shuffles across lanes. */
#define PTO_ROWS_TOGETHER_ 8

PTO_WARNINGS_OFF_
#define PTO_BODY_ "../../kernel/cpu/reduce/reduce.inc"
#include "../../core/instantiate/each_dtype.h"
PTO_WARNINGS_ON_

#endif
