/* The lane functions of softmax. */
#ifndef PTO_KERNEL_MATH_SOFTMAX_H_
#define PTO_KERNEL_MATH_SOFTMAX_H_

#include "exp.h"

#define PTO_BODY_ "../../kernel/math/softmax.inc"
#include "../../core/instantiate/each_real.h"

#endif
