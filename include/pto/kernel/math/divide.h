/* Division. No vector unit divides integers, so those go through floats where that is exact. */
#ifndef PTO_KERNEL_MATH_DIVIDE_H_
#define PTO_KERNEL_MATH_DIVIDE_H_

#include "arithmetic.h"

#if !PTO_ONE_LANE_
#define PTO_BODY_ "../../kernel/math/divide_as_floats.inc"
#include "../../core/instantiate/each_real.h"
#endif

#define PTO_BODY_ "../../kernel/math/divide.inc"
#include "../../core/instantiate/each_compute.h"

#endif
