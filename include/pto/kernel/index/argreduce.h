/* Argmax and argmin: one pass finds the extreme, and a second the first index that has it. */
#ifndef PTO_KERNEL_INDEX_ARGREDUCE_H_
#define PTO_KERNEL_INDEX_ARGREDUCE_H_

#include "../math/fold.h"
#include "indices.h"

PTO_WARNINGS_OFF_
#define PTO_BODY_ "../../kernel/index/argreduce.inc"
#include "../../core/instantiate/each_dtype.h"
PTO_WARNINGS_ON_

#endif
