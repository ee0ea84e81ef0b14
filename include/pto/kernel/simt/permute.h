/* Permutes of tensors, by a work-group. */
#ifndef PTO_KERNEL_SIMT_PERMUTE_H_
#define PTO_KERNEL_SIMT_PERMUTE_H_

#include "../permutation.h"
#include "copy.h"

#define PTO_BODY_ "../../kernel/simt/transpose/permute.inc"
#include "../../core/instantiate/each_width.h"

#endif
