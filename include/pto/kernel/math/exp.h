/* The exponential of float lanes. The polynomials in this folder are minimax fits. */
#ifndef PTO_KERNEL_MATH_EXP_H_
#define PTO_KERNEL_MATH_EXP_H_

#include "../../simd/floats.h"

/* The high part has so few digits that its product with any exponent is exact. */
#define PTO_LN2_HIGH_ PTO_SPLAT_(PTO_BY_PRECISION_(0.693145751953125F, 0.6931471805598903))
#define PTO_LN2_LOW_ PTO_SPLAT_(PTO_BY_PRECISION_(1.42860682e-06F, 5.497923018708371e-14))

#define PTO_LOG2E_ PTO_SPLAT_(PTO_BY_PRECISION_(1.44269504F, 1.4426950408889634))

/* scaled_exp multiplies its result by 2^PTO_EXP_SCALE_, and gives 0 at PTO_EXP_FLOOR_. */
#define PTO_EXP_SCALE_ PTO_LANE_BITS_
#define PTO_EXP_FLOOR_ PTO_SPLAT_(PTO_BY_PRECISION_(-110.2F, -753.45))

#define PTO_SQRT_HALF_ PTO_SPLAT_(PTO_BY_PRECISION_(0.707106781F, 0.7071067811865476))

/* One step of Horner's rule. */
#define PTO_HORNER_(sum, at, coefficient) sum = pto_dtype_(fma)(sum, at, PTO_SPLAT_(coefficient))

/* constant + slope * at, the first level of Estrin's scheme. */
#define PTO_LINEAR_(at, constant, slope)                                                           \
    pto_dtype_(fma)(at, PTO_SPLAT_(slope), PTO_SPLAT_(constant))

#define PTO_BODY_ "../../kernel/math/exp.inc"
#include "../../core/instantiate/each_real.h"

#endif
