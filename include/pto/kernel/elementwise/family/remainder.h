/* Remainders, with the sign of the dividend or of the divisor. */
#ifndef PTO_KERNEL_ELEMENTWISE_FAMILY_REMAINDER_H_
#define PTO_KERNEL_ELEMENTWISE_FAMILY_REMAINDER_H_

#include "../../../ops/elementwise.h"
#include "../../../simd/cross_lane.h"
#include "../../math/divide.h"

enum { PTO_OP_FMOD_, PTO_OP_REM_ };

#define PTO_BODY_ "../../kernel/math/remainder.inc"
#include "../../../core/instantiate/each_compute.h"

#define PTO_FAMILY_ pto_map_remainder_
#define PTO_LONG_FORMULA_
#define PTO_BODY_ "../../kernel/elementwise/loop.inc"
#include "../../../core/instantiate/each_dtype.h"
#undef PTO_LONG_FORMULA_
#undef PTO_FAMILY_

#endif
