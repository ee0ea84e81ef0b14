#ifndef PTO_KERNEL_CPU_PERMUTE_H_
#define PTO_KERNEL_CPU_PERMUTE_H_

#include "../permutation.h"
#include "copy.h"

#if PTO_SIMT_
#define PTO_BODY_ "../../kernel/simt/transpose/permute.inc"
#include "../../core/instantiate/each_width.h"
#else
#include "transpose/streaming.h"

/* Under OpenMP. Enough that starting a task, with no box prefetched, costs little. */
#define PTO_BLOCKS_PER_TASK_ 16L

#define PTO_BODY_ "../../kernel/cpu/transpose/permute.inc"
#include "../../core/instantiate/each_width.h"
#endif

#endif
