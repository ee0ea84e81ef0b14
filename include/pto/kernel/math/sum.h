/* Sums whose error does not grow with their length.
 *
 * A loop adds PTO_SUM_BLOCK_ terms plainly, and hands each such block to a compensated sum
 * (Kahan's). The error is then that of one block, at a few more additions per block.
 */
#ifndef PTO_KERNEL_MATH_SUM_H_
#define PTO_KERNEL_MATH_SUM_H_

#include "../../simd/floats.h"

#define PTO_SUM_BLOCK_ 128

#define PTO_BODY_ "../../kernel/math/sum.inc"
#include "../../core/instantiate/each_real.h"

#endif
