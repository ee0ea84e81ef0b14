/* The square root and its reciprocal. */
#ifndef PTO_KERNEL_ELEMENTWISE_FAMILY_SQRT_H_
#define PTO_KERNEL_ELEMENTWISE_FAMILY_SQRT_H_

#include "../../../ops/elementwise.h"
#include "../../../simd/sqrt.h"

enum { PTO_OP_SQRT_, PTO_OP_RSQRT_ };

#define PTO_BODY_ "../../kernel/math/rsqrt.inc"
#include "../../../core/instantiate/each_real.h"

#define PTO_FAMILY_ pto_map_sqrt_
#define PTO_BODY_ "../../kernel/elementwise/loop.inc"
#include "../../../core/instantiate/each_float.h"
#undef PTO_FAMILY_

#endif
