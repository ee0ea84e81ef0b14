/* Elementwise ops of a few instructions. */
#ifndef PTO_KERNEL_ELEMENTWISE_FAMILY_ARITHMETIC_H_
#define PTO_KERNEL_ELEMENTWISE_FAMILY_ARITHMETIC_H_

#include "../../math/arithmetic.h"
#include "../loop.h"

enum pto_arithmetic_op_ {
    PTO_OP_ADD_,
    PTO_OP_SUB_,
    PTO_OP_MUL_,
    PTO_OP_MIN_,
    PTO_OP_MAX_,
    PTO_OP_MIN_SCALAR_, /* the same, but faster if y is constant along a row */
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
#define PTO_FORMULA_(op, x, y, z)                                                                  \
    pto_compute_(arithmetic_op)((enum pto_arithmetic_op_)(op), x, y, z)
#define PTO_LONG_FORMULA_ 0
#define PTO_BODY_ "../../kernel/elementwise/loop.inc"
#include "../../../core/instantiate/each_dtype.h"
#undef PTO_LONG_FORMULA_
#undef PTO_FORMULA_
#undef PTO_FAMILY_

#endif
