/* Matrix products by a work-group. CUDA uses tensor cores where it has them for the dtype, and
 * otherwise a block of sums in each worker's registers. OpenCL gives each element to one worker, as
 * PoCL takes minutes to compile a kernel with several blocked products. */
#ifndef PTO_KERNEL_SIMT_MATMUL_H_
#define PTO_KERNEL_SIMT_MATMUL_H_

#include "../../core/target.h"

#if !PTO_CUDA_
#include "../scalar/matmul.h"
#else

#include "../scalar/matmul_scaled.h"
#include "matmul/factor.h"

#if __CUDA_ARCH__ >= 800
#include "matmul/box_in_place.h"
#include "matmul/shared_sums.h"
#endif

#define PTO_BLOCK_SIDE_ 4

#define PTO_BODY_ "../../kernel/simt/matmul/multiply.inc"
#include "../../core/instantiate/each_factor.h"

#endif

#endif
