/* Ops of a few instructions. */
#ifndef PTO_KERNEL_ELEMENTWISE_FAMILY_ARITHMETIC_H_
#define PTO_KERNEL_ELEMENTWISE_FAMILY_ARITHMETIC_H_

#include "../../../ops/elementwise.h"
#include "../../math/arithmetic.h"

enum {
    PTO_OP_ADD_,
    PTO_OP_SUB_,
    PTO_OP_MUL_,
    PTO_OP_MIN_,
    PTO_OP_MAX_,
    PTO_OP_MIN_SCALAR_, /* the same, but faster where y stays the same along a row */
    PTO_OP_MAX_SCALAR_,
    PTO_OP_ADDC_,
    PTO_OP_SUBC_,
    PTO_OP_NEG_,
    PTO_OP_ABS_,
    PTO_OP_RELU_,
    PTO_OP_SUBRELU_,
    PTO_OP_PRELU_,
    PTO_OP_FMA_,
    PTO_OP_FMA_RELU_
};

#define PTO_BODY_ "../../kernel/elementwise/family/arithmetic.inc"
#include "../../../core/instantiate/each_compute.h"

#define PTO_FAMILY_ pto_map_arithmetic_
#define PTO_BODY_ "../../kernel/elementwise/loop.inc"
#include "../../../core/instantiate/each_dtype.h"
#undef PTO_FAMILY_

#endif
