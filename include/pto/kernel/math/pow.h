/* Powers of lanes. */
#ifndef PTO_KERNEL_MATH_POW_H_
#define PTO_KERNEL_MATH_POW_H_

#include "../../simd/cross_lane.h"
#include "arithmetic.h"
#include "exp.h"

#define PTO_BODY_ "../../kernel/math/precise_log.inc"
#include "../../core/instantiate/each_real.h"
#define PTO_BODY_ "../../kernel/math/pow.inc"
#include "../../core/instantiate/each_compute.h"

#endif
