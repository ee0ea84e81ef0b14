/* Matrix products on a CPU. */
#ifndef PTO_KERNEL_CPU_MATMUL_H_
#define PTO_KERNEL_CPU_MATMUL_H_

#include "../../simd/lanes.h"

#if PTO_ONE_LANE_
#include "../scalar/matmul.h"
#else
#include "matmul/choose.h"
#endif

#endif
