/* The natural logarithm of float lanes. */
#ifndef PTO_KERNEL_MATH_LOG_H_
#define PTO_KERNEL_MATH_LOG_H_

#include "exp.h"

#define PTO_BODY_ "../../kernel/math/log.inc"
#include "../../core/instantiate/each_real.h"

#endif
