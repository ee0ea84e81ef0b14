/* Elementwise remainders. */
#ifndef PTO_KERNEL_ELEMENTWISE_FAMILY_REMAINDER_H_
#define PTO_KERNEL_ELEMENTWISE_FAMILY_REMAINDER_H_

#include "../../math/remainder.h"
#include "../loop.h"

#define PTO_FAMILY_ pto_map_remainder_
#define PTO_FORMULA_(op, x, y, z) pto_compute_(remainder)(op, x, y)
#define PTO_LONG_FORMULA_ 1
#define PTO_BODY_ "../../kernel/elementwise/loop.inc"
#include "../../../core/instantiate/each_dtype.h"
#undef PTO_LONG_FORMULA_
#undef PTO_FORMULA_
#undef PTO_FAMILY_

#endif
