/* Matrix products by a work-group: on tensor cores where CUDA has them for the dtype, and otherwise
 * with a block of sums in each worker's registers. */
#ifndef PTO_KERNEL_SIMT_MATMUL_H_
#define PTO_KERNEL_SIMT_MATMUL_H_

#include "../scalar/matmul_scaled.h"
#include "matmul/factor.h"

#if PTO_CUDA_ && __CUDA_ARCH__ >= 800
#include "matmul/box_in_place.h"
#include "matmul/shared_sums.h"
#endif

#define PTO_BLOCK_SIDE_ 4

#define PTO_BODY_ "../../kernel/simt/matmul/multiply.inc"
#include "../../core/instantiate/each_factor.h"

#endif
