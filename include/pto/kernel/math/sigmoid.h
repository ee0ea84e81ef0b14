/* tanh, the logistic sigmoid and SiLU of float lanes. */
#ifndef PTO_KERNEL_MATH_SIGMOID_H_
#define PTO_KERNEL_MATH_SIGMOID_H_

#include "exp.h"

#define PTO_BODY_ "../../kernel/math/sigmoid.inc"
#include "../../core/instantiate/each_real.h"

#endif
