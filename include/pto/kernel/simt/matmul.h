/* Matrix products by a work-group: each worker sums whole elements of the result. */
#ifndef PTO_KERNEL_SIMT_MATMUL_H_
#define PTO_KERNEL_SIMT_MATMUL_H_

#include "../scalar/matmul.h"

#endif
