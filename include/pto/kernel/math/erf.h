/* The error function of float lanes. */
#ifndef PTO_KERNEL_MATH_ERF_H_
#define PTO_KERNEL_MATH_ERF_H_

#include "exp.h"

#define PTO_BODY_ "../../kernel/math/erf.inc"
#include "../../core/instantiate/each_real.h"

#endif
