/* Permutes of tensors, on a CPU. */
#ifndef PTO_KERNEL_CPU_PERMUTE_H_
#define PTO_KERNEL_CPU_PERMUTE_H_

#include "../permutation.h"
#include "copy.h"
#include "transpose/streaming.h"

/* Under OpenMP. A task starts with no block prefetched, so it takes enough to hide that. */
#define PTO_BLOCKS_PER_TASK_ 16L

#define PTO_BODY_ "../../kernel/cpu/transpose/permute.inc"
#include "../../core/instantiate/each_width.h"

#endif
