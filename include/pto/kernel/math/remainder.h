/* Remainders of lanes. */
#ifndef PTO_KERNEL_MATH_REMAINDER_H_
#define PTO_KERNEL_MATH_REMAINDER_H_

#include "../../simd/cross_lane.h"
#include "divide.h"

enum { PTO_OP_FMOD_ /* with the sign of x */, PTO_OP_REM_ /* with the sign of y */ };

#define PTO_BODY_ "../../kernel/math/remainder.inc"
#include "../../core/instantiate/each_compute.h"

#endif
