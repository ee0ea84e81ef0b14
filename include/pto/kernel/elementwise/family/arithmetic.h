/* Ops of a few instructions. */
#ifndef PTO_KERNEL_ELEMENTWISE_FAMILY_ARITHMETIC_H_
#define PTO_KERNEL_ELEMENTWISE_FAMILY_ARITHMETIC_H_

#include "../../../ops/elementwise.h"
#include "../../math/arithmetic.h"

enum {
    PTO_ADD_,
    PTO_SUB_,
    PTO_MUL_,
    PTO_MIN_,
    PTO_MAX_,
    PTO_MIN_WITH_HELD_, /* the same, but faster where y stays the same along a row */
    PTO_MAX_WITH_HELD_,
    PTO_ADDC_,
    PTO_SUBC_,
    PTO_NEG_,
    PTO_ABS_,
    PTO_RELU_,
    PTO_SUBRELU_,
    PTO_PRELU_,
    PTO_FMA_,
    PTO_FMA_RELU_
};

#define PTO_BODY_ "../../kernel/elementwise/family/arithmetic.inc"
#include "../../../core/instantiate/each_compute.h"

#define PTO_FAMILY_ pto_arithmetic_
#define PTO_BODY_ "../../kernel/elementwise/loop.inc"
#include "../../../core/instantiate/each_dtype.h"
#undef PTO_FAMILY_

#endif
