/* Writes into a tensor that may combine with what is there. */
#ifndef PTO_KERNEL_INDEX_SCATTER_REDUCE_H_
#define PTO_KERNEL_INDEX_SCATTER_REDUCE_H_

#include "../backend.h"
#include "../math/arithmetic.h"
#include "table.h"

PTO_WARNINGS_OFF_
#define PTO_BODY_ "../../kernel/index/scatter_reduce.inc"
#include "../../core/instantiate/each_dtype.h"
PTO_WARNINGS_ON_

#endif
