/* The elementwise natural logarithm. */
#ifndef PTO_KERNEL_ELEMENTWISE_FAMILY_LOG_H_
#define PTO_KERNEL_ELEMENTWISE_FAMILY_LOG_H_

#include "../../../simd/cross_lane.h"
#include "../../math/log.h"
#include "../loop.h"

#define PTO_BODY_ "../../kernel/math/log_integers.inc"
#include "../../../core/instantiate/each_integer.h"

#define PTO_FAMILY_ pto_map_log_
#define PTO_FORMULA_(op, x, y, z) pto_compute_(log)(x)
#define PTO_LONG_FORMULA_ 1
#define PTO_BODY_ "../../kernel/elementwise/loop.inc"
#include "../../../core/instantiate/each_dtype.h"
#undef PTO_LONG_FORMULA_
#undef PTO_FORMULA_
#undef PTO_FAMILY_

#endif
