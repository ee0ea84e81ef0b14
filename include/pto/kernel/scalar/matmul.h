/* Matrix products with one lane, for OpenCL and for CPUs without vectors. */
#ifndef PTO_KERNEL_SCALAR_MATMUL_H_
#define PTO_KERNEL_SCALAR_MATMUL_H_

#include "matmul_scaled.h"

#define PTO_BODY_ "../../kernel/scalar/matmul.inc"
#include "../../core/instantiate/each_factor.h"

#endif
