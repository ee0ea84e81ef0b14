/* Powers. */
#ifndef PTO_KERNEL_ELEMENTWISE_FAMILY_POW_H_
#define PTO_KERNEL_ELEMENTWISE_FAMILY_POW_H_

#include "../../../ops/elementwise.h"
#include "../../../simd/cross_lane.h"
#include "../../math/arithmetic.h"
#include "../../math/exp.h"

#define PTO_BODY_ "../../kernel/math/precise_log.inc"
#include "../../../core/instantiate/each_real.h"
#define PTO_BODY_ "../../kernel/math/pow.inc"
#include "../../../core/instantiate/each_compute.h"

#define PTO_FAMILY_ pto_map_pow_
#define PTO_LONG_FORMULA_
#define PTO_BODY_ "../../kernel/elementwise/loop.inc"
#include "../../../core/instantiate/each_dtype.h"
#undef PTO_LONG_FORMULA_
#undef PTO_FAMILY_

#endif
