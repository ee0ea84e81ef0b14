/* Elementwise ops on the bits of integers. */
#ifndef PTO_KERNEL_ELEMENTWISE_FAMILY_BITWISE_H_
#define PTO_KERNEL_ELEMENTWISE_FAMILY_BITWISE_H_

#include "../loop.h"

enum pto_bitwise_op_ {
    PTO_OP_AND_,
    PTO_OP_OR_,
    PTO_OP_XOR_,
    PTO_OP_NOT_,
    PTO_OP_SHL_,
    PTO_OP_SHR_
};

#define PTO_BODY_ "../../kernel/elementwise/family/bitwise.inc"
#include "../../../core/instantiate/each_integer.h"

#define PTO_FAMILY_ pto_map_bitwise_
#define PTO_FORMULA_(op, x, y, z) pto_compute_(bitwise_op)((enum pto_bitwise_op_)(op), x, y)
#define PTO_LONG_FORMULA_ 0
#define PTO_BODY_ "../../kernel/elementwise/loop.inc"
#include "../../../core/instantiate/each_integer.h"
#undef PTO_LONG_FORMULA_
#undef PTO_FORMULA_
#undef PTO_FAMILY_

#endif
