/* The reciprocal square root of float lanes. */
#ifndef PTO_KERNEL_MATH_RSQRT_H_
#define PTO_KERNEL_MATH_RSQRT_H_

#include "../../simd/sqrt.h"

#define PTO_BODY_ "../../kernel/math/rsqrt.inc"
#include "../../core/instantiate/each_real.h"

#endif
