/* GELU of float lanes, in its exact form and its tanh form.
 *
 * Both are computed as relu(x) less a small tail, so that they keep their relative accuracy far
 * below 0, where 1 + erf and 1 + tanh cancel.
 */
#ifndef PTO_KERNEL_MATH_GELU_H_
#define PTO_KERNEL_MATH_GELU_H_

#include "sigmoid.h"

#define PTO_BODY_ "../../kernel/math/gelu.inc"
#include "../../core/instantiate/each_real.h"

#endif
