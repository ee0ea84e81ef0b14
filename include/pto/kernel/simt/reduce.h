/* Reductions by a work-group. */
#ifndef PTO_KERNEL_SIMT_REDUCE_H_
#define PTO_KERNEL_SIMT_REDUCE_H_

#include "reduce/team.h"

#define PTO_BODY_ "../../kernel/simt/reduce/reduce.inc"
#include "../../core/instantiate/each_dtype.h"

#endif
