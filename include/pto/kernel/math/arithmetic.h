/* The arithmetic that several families share. Integers go through unsigned lanes, so they wrap. */
#ifndef PTO_KERNEL_MATH_ARITHMETIC_H_
#define PTO_KERNEL_MATH_ARITHMETIC_H_

#include "../../simd/floats.h"

#define PTO_BODY_ "../../kernel/math/arithmetic.inc"
#include "../../core/instantiate/each_compute.h"

#endif
