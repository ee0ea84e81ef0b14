/* Matrix products with one lane, for a GPU's workers and for CPUs without vectors. */
#ifndef PTO_KERNEL_SCALAR_MATMUL_H_
#define PTO_KERNEL_SCALAR_MATMUL_H_

#include "../backend.h"
#include "../product.h"

#define PTO_BODY_ "../../kernel/scalar/matmul.inc"
#include "../../core/instantiate/each_factor.h"

#endif
