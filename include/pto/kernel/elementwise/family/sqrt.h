/* The elementwise square root, and its reciprocal. */
#ifndef PTO_KERNEL_ELEMENTWISE_FAMILY_SQRT_H_
#define PTO_KERNEL_ELEMENTWISE_FAMILY_SQRT_H_

#include "../../math/rsqrt.h"
#include "../loop.h"

enum { PTO_OP_SQRT_, PTO_OP_RSQRT_ };

#define PTO_FAMILY_ pto_map_sqrt_
#define PTO_FORMULA_(op, x, y, z)                                                                  \
    ((op) == PTO_OP_SQRT_ ? pto_compute_(sqrt)(x) : pto_compute_(rsqrt)(x))
#define PTO_LONG_FORMULA_ 0
#define PTO_BODY_ "../../kernel/elementwise/loop.inc"
#include "../../../core/instantiate/each_float.h"
#undef PTO_LONG_FORMULA_
#undef PTO_FORMULA_
#undef PTO_FAMILY_

#endif
