/* Arg-reductions by a work-group. */
#ifndef PTO_KERNEL_SIMT_ARGREDUCE_H_
#define PTO_KERNEL_SIMT_ARGREDUCE_H_

#include "../index/indices.h"
#include "reduce/team.h"

#define PTO_BODY_ "../../kernel/simt/reduce/argreduce.inc"
#include "../../core/instantiate/each_dtype.h"

#endif
